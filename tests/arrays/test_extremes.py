"""Elementwise functions at the ends of each type's range."""

import itertools
import operator

import numpy as np
import pytest
from arrays import COMPLEXES, INTEGERS, REALS, assert_same, random

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
SIMPLE_POWERS = [0.5, 2, -1, 1, 0]
UNARY = """abs sign reciprocal square sqrt exp expm1 log log2 log10 log1p sin cos tan
    sinh cosh tanh asin acos atan asinh acosh atanh"""
WITH_SPECIAL_CASES = "exp log sqrt sin cos sinh cosh asin acos atan asinh atanh"


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def assert_same_bits(ours, expected):
    """But for the payloads of NaNs."""
    ours, expected = sk.asnumpy(ours), np.asarray(expected)
    np.testing.assert_array_equal(ours, expected, strict=True)
    for a, b in (ours.real, expected.real), (ours.imag, expected.imag):
        np.testing.assert_array_equal(np.signbit(a) & (a == a), np.signbit(b) & (b == b))


def landmarks(dtype):
    """Where a square, an exponential or a sum of the type leaves its range, with both signs."""
    limits = np.finfo(dtype)
    top, tiny, edge = limits.max, limits.smallest_subnormal, np.log(limits.max)
    small = [0, tiny, 5 * tiny, limits.tiny, np.sqrt(limits.tiny) / 3, limits.eps, 0.3, 0.8, 1, 2]
    exponents = [20, edge - 1, edge + 0.2, edge + 0.8, 1.2 * edge, 2.02 * edge, 3 * edge]
    large = [1 / limits.eps, 0.44 * np.sqrt(top), 1.06 * np.sqrt(top), top / 5, 0.6 * top, top]
    sizes = np.array(small + exponents + large, limits.dtype)
    return np.append(sizes, -sizes)


def any_size(count, dtype, seed):
    """Random bits, so that every exponent is as likely."""
    values = random(count, f"uint{8 * np.dtype(dtype).itemsize}", seed).view(dtype)
    return np.where(np.isfinite(values), values, 1)


def complex_of(real, imag):
    parts = np.stack(np.broadcast_arrays(real, imag), axis=-1)
    return parts.view(np.result_type(parts, "complex64")).ravel()


def extreme_complex(dtype, seed=0):
    marks = landmarks(dtype)
    scattered = any_size(4000, marks.dtype, seed).view(dtype)
    return np.append(complex_of(marks[:, None], marks), scattered)


def assert_accurate(ours, exact, inputs, ulps=8, by_part=True):
    """`exact` has more range and precision. Each part that overflows must do so with its sign."""
    ours = sk.asnumpy(ours)
    limits = np.finfo(ours.dtype)
    good = np.ones(ours.shape, bool)
    for got, wanted in (ours.real, exact.real), (ours.imag, exact.imag):
        margin = ulps * (limits.eps * abs(wanted if by_part else exact) + limits.smallest_subnormal)
        lowest, highest = ((wanted + side * margin).astype(got.dtype) for side in (-1, 1))
        good &= (lowest <= got) & (got <= highest) | (got == wanted) | np.isnan(wanted)
    assert good.all(), [f"{x[~good][:4]}" for x in (*inputs, ours, exact)]


def where_in_range(exact, dtype):
    """NaN, which allows anything, where a product is past the largest float."""
    return np.where(abs(exact) < np.finfo(dtype).max / 1.001, exact, complex(np.nan, np.nan))


def exactly(name, z):
    dtype, z = z.dtype, z.astype(np.clongdouble)
    if name == "square":
        return where_in_range(z * z, dtype)
    if name == "log1p":  # NumPy's adds 1 first
        series = sum(-((-z) ** n) / n for n in range(1, 8))
        return np.where(abs(z) < 1e-3, series, np.log(complex_of(1 + z.real, z.imag)))
    return getattr(np, name)(z)


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_functions_use_the_whole_range(dtype, subtests):
    z = extreme_complex(dtype)
    # One part of these is a difference, which is accurate only beside the modulus.
    cancelling = {"square", "expm1", "log", "log2", "log10", "log1p"}
    for name in UNARY.split():
        host = z[z != 0] if name == "reciprocal" else z
        with subtests.test(name):
            result = getattr(sk, name)(sk.asarray(host))
            assert_accurate(result, exactly(name, host), [host], by_part=name not in cancelling)


@pytest.mark.parametrize("dtype", COMPLEXES)
@pytest.mark.parametrize("operation", [operator.mul, operator.truediv])
def test_complex_arithmetic_uses_the_whole_range(operation, dtype):
    z = extreme_complex(dtype)
    a, b = np.random.default_rng(0).choice(z[z != 0], (2, 50_000))
    a[: z.size - 4] = b[: z.size - 4] = z[z != 0]
    exact = operation(a.astype(np.clongdouble), b)
    if operation is operator.mul:
        exact = where_in_range(exact, dtype)
    assert_accurate(operation(sk.asarray(a), sk.asarray(b)), exact, [a, b], by_part=False)


@pytest.mark.parametrize("dtype", COMPLEXES)
@pytest.mark.parametrize("exponent", [3, 4, 11, -2, -3, -11, 0.25, -1.5, 0.5 + 0.25j])
def test_complex_powers_use_the_whole_range(exponent, dtype):
    z = extreme_complex(dtype)
    z = z[z != 0]
    # exp magnifies the rounding error of a large logarithm.
    ulps = 32 if isinstance(exponent, int) else 4 * np.finfo(dtype).maxexp
    exact = z.astype(np.clongdouble) ** exponent
    if isinstance(exponent, int):
        exact = where_in_range(exact, dtype)
    assert_accurate(sk.asarray(z) ** exponent, exact, [z], ulps, by_part=False)


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_functions_of_infinities_and_nans(dtype, subtests):
    parts = np.array([0, -0.0, 1, -2, np.inf, -np.inf, np.nan], np.finfo(dtype).dtype)
    z = complex_of(parts[:, None], parts)
    for name in WITH_SPECIAL_CASES.split():
        ours, expected = sk.asnumpy(getattr(sk, name)(sk.asarray(z))), getattr(np, name)(z)
        for a, b in (ours.real, expected.real), (ours.imag, expected.imag):
            with subtests.test(name):  # The standard leaves open the sign of a part beside a NaN.
                a, b = (np.where(np.isnan(expected), abs(part), part) for part in (a, b))
                np.testing.assert_allclose(a, b, rtol=1e-6)
    z = z[~np.isnan(z) & np.isinf(z)]
    assert_same(sk.sign(sk.asarray(z)), np.sign(z))


@pytest.mark.parametrize("dtype", REALS[1:])
def test_real_functions_use_the_whole_range(dtype, subtests):
    x = np.append(landmarks(dtype), any_size(4000, dtype, 0))
    for name in UNARY.split():
        with subtests.test(name):
            exact = getattr(np, name)(x.astype(np.longdouble))
            assert_accurate(getattr(sk, name)(sk.asarray(x)), exact, [x])
    a, b = np.random.default_rng(0).choice(np.append(x, x[:46].repeat(100)), (2, 20_000))
    for name in "hypot", "atan2", "pow":
        with subtests.test(name):
            exact = getattr(np, name)(a.astype(np.longdouble), b)
            assert_accurate(getattr(sk, name)(sk.asarray(a), sk.asarray(b)), exact, [a, b])


def bases(dtype):
    squares = np.arange(1, 3000) ** 2
    special = [np.inf, -np.inf, np.nan]
    return np.concat([landmarks(dtype), special, squares, any_size(3000, dtype, 0)]).astype(dtype)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("exponent", SIMPLE_POWERS)
def test_simple_powers_are_exact(exponent, dtype):
    host = bases(dtype)
    x = sk.asarray(host)
    expected = {0.5: np.sqrt(host), 2: host * host, -1: 1 / host, 1: host, 0: np.ones_like(host)}
    expected = expected[exponent]
    assert_same_bits(x**exponent, expected)
    assert_same_bits(sk.pow(x[::-1], host.dtype.type(exponent)), expected[::-1])
    if exponent == 0.5:  # With an array of exponents, the standard's special cases hold.
        expected = np.where(host == -np.inf, np.inf, expected + 0)
    assert_same_bits(x ** sk.full_like(x, exponent), expected)


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_simple_powers_of_complex_numbers(dtype):
    z = sk.asarray(np.append(extreme_complex(dtype), np.array([np.inf, 152881, -4], dtype)))
    equals = [sk.sqrt(z), z * z, sk.reciprocal(z), z, sk.ones_like(z)]
    for exponent, expected in zip(SIMPLE_POWERS, equals, strict=True):
        assert_same_bits(z**exponent, sk.asnumpy(expected))
    assert (z[-2:] ** 0.5).tolist() == [391, 2j]
    host = np.array([2, -2, 4j, -4j], dtype)
    assert_same_bits(sk.asarray(host) ** -1, host**-1)


def test_simple_powers_promote_like_any_other():
    host = np.arange(400, dtype="int16")
    x = sk.asarray(host)
    for exponent in 2, 2.0, 1, True, 0.5, -1.0, np.int64(2), np.float32(0.5):
        assert_same(x**exponent, host**exponent)
    x **= 2
    assert_same(x, host**2)


def raised(x, exponent):
    return x**exponent


@pytest.mark.parametrize("dtype", ["float16", "float64", "complex64"])
def test_fused_powers_have_the_same_bits(prebuilt, dtype):
    fused = sk.fuse(raised)
    prebuilt(f"raised_{dtype}", lambda backends: fused.build((dtype, float), backends))
    x = sk.asarray(bases(dtype) if dtype in REALS else extreme_complex(dtype))
    for exponent in map(float, [*SIMPLE_POWERS, 3, 1.7]):
        assert fused.is_fused(x, exponent)
        assert_same_bits(fused(x, exponent), sk.asnumpy(x**exponent))


def ends_of(dtype):
    if dtype == "bool":
        return [False, True]
    limits = np.iinfo(dtype)
    return [limits.min, limits.min + 1, 0, 1, limits.max // 2 + 1, limits.max - 1, limits.max]


@pytest.mark.parametrize("dtype", ["bool", *INTEGERS])
def test_integers_compare_exactly_with_any_integer(dtype):
    values = ends_of(dtype)
    x = sk.asarray(values, dtype=dtype)
    sizes = [values[-1], 2**63, 2**64, 2**127, 2**200, 10**400]
    numbers = [sign * size + step for size in sizes for sign in (1, -1) for step in (-1, 0, 1)]
    numbers += [np.dtype(t).type(n) for t in ("int8", "int64", "uint64") for n in ends_of(t)]
    for compare, number in itertools.product(COMPARISONS, numbers):
        assert compare(x, number).tolist() == [compare(v, int(number)) for v in values], number
    for number in numbers:
        assert sk.less(number, x).tolist() == [int(number) < v for v in values], number
        assert sk.logical_and(x, number).tolist() == [bool(v and number) for v in values], number
    for compare, other in itertools.product(COMPARISONS, ["int8", "int64", "uint64"]):
        y = sk.asarray(ends_of(other), dtype=other)[:, None]
        assert compare(x, y).tolist() == [[compare(v, w) for v in values] for w in ends_of(other)]


def test_an_integer_is_rounded_to_a_float_once():
    for above in 2**60 + 2**36 + 1, -(2**63) - 2**39 - 1, 2**100 + 2**76 + 1:
        nearest = np.sign(above) * (2 ** (above.bit_length() - 24) * (2**23 + 1))
        assert sk.full(1, above, "float32").item() == nearest
        assert (sk.zeros(1, "complex64") + above).item() == nearest


def test_a_range_with_a_step_below_int64():
    top, step = 2**64 - 1, -(2**63) - 3
    assert sk.arange(top, 0, step, dtype="uint64").tolist() == [top, top + step]


def test_integers_out_of_range_are_refused_by_value():
    with pytest.raises(OverflowError, match=r"-9223372036854775809 .*int64"):
        sk.arange(3) + (-(2**63) - 1)
    for dtype in "int8", "float32", "complex64":
        with pytest.raises(OverflowError, match=f"308 digits.*{dtype}"):
            sk.ones(1, dtype) * 10**400
