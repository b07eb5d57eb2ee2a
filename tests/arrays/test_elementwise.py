import itertools
import operator

import numpy as np
import pytest
from arrays import (
    DTYPES,
    INTEGERS,
    ONE_OF_EACH_SIZE,
    REALS,
    assert_close,
    assert_same,
    both,
    random,
)

import sycl_kernels as sk
from sycl_kernels._native import FUNCTIONS

pytestmark = pytest.mark.usefixtures("device")

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.5, np.inf, -np.inf, np.nan]
ARITY = {name: arity for name, arity, _ in FUNCTIONS if arity < 3}


def edge_values(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        return np.array([*SPECIAL, limits.smallest_subnormal, limits.max, limits.min], dtype)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        values = np.array([0, 1, 2, 7, limits.bits - 1, limits.bits, limits.max, limits.min], dtype)
        return np.append(values, ~values)
    if dtype.kind == "c":
        return np.array([0.5, -0.5, 3, 2j, -0.25j, 1e-4 + 1e-4j, -30 + 1j], dtype)
    return np.array([False, True])


def operands_for(name, dtype):
    edges = edge_values(dtype)
    grid = np.meshgrid(*[edges] * ARITY[name])
    hosts = [np.append(x.ravel(), random(333, dtype, seed)) for seed, x in enumerate(grid)]
    kind = np.dtype(dtype).kind
    if name == "pow" and kind == "i":
        hosts[1] = hosts[1] & np.iinfo(dtype).max
    if name == "floor_divide" and kind == "f":
        # With infinities we follow the standard, which NumPy does not.
        hosts = [np.where(np.isinf(x), 3, x) for x in hosts]
    return hosts


def is_defined(name, dtype):
    """Whether NumPy computes it in that very type, and the standard has it for that kind."""
    kind = np.dtype(dtype).kind
    if kind == "c" and name.startswith(("max", "min", "less", "greater")):
        return False
    if name in ("reciprocal", "signbit") and kind in "biu":
        return False
    if (name, dtype) == ("positive", "bool"):
        return False
    code = np.dtype(dtype).char
    return name == "round" or any(t.startswith(code * ARITY[name]) for t in getattr(np, name).types)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_function_agrees_with_numpy(dtype, subtests):
    for name in (name for name in ARITY if is_defined(name, dtype)):
        hosts = operands_for(name, dtype)
        with subtests.test(name), np.errstate(all="ignore"):
            expected = getattr(np, name)(*hosts) if (name, dtype) != ("round", "bool") else hosts[0]
            if np.dtype(dtype).kind == "c":  # the reference in more precision
                wide = getattr(np, name)(*(x.astype(np.clongdouble) for x in hosts))
                expected = wide.astype(expected.dtype)
            ulps = 256 if name == "pow" and np.dtype(dtype).kind == "c" else 8
            result = getattr(sk, name)(*map(sk.asarray, hosts))
            assert_close(result, expected, ulps, scale=name == "logaddexp")


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(
    "name", ["add", "multiply", "divide", "sqrt", "nextafter", "negative", "ceil"]
)
def test_basic_arithmetic_is_exact_to_the_bit(name, dtype):
    hosts = operands_for(name, dtype)
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(*hosts)
    result = sk.asnumpy(getattr(sk, name)(*map(sk.asarray, hosts)))
    np.testing.assert_array_equal(result, expected)
    signed = ~np.isnan(expected) & (name != "nextafter")
    np.testing.assert_array_equal(np.signbit(result)[signed], np.signbit(expected)[signed])


def test_floor_division_by_infinity_follows_the_standard():
    x, y = sk.asarray([np.inf, 1.0, -1.0]), sk.asarray([2.0, -np.inf, -np.inf])
    assert repr((x // y).tolist()) == "[inf, -0.0, 0.0]"


def test_promotion_is_numpys():
    for a, b in itertools.product(DTYPES, repeat=2):
        assert sk.result_type(a, b) == np.result_type(a, b), (a, b)
    for dtype, scalar in itertools.product(DTYPES, [True, 3, 2.5, 1j, np.float32(2), np.int16(3)]):
        x, host = both(5, dtype)
        assert_close(x * scalar, host * scalar)


@pytest.mark.parametrize("first", ["bool", "uint8", "int16", "int32", "int64", "float32"])
@pytest.mark.parametrize("second", ["int64", "float32", "float64"])
def test_mixed_types(first, second):
    (x, host), (y, other) = both((9, 103), first), both((9, 103), second, seed=1)
    for view in (lambda a: a), (lambda a: a[:, :1]), (lambda a: a[::-1, ::-1]):
        assert_same(view(x) * y, view(host) * other)
        assert_same(view(y) > x, view(other) > host)


@pytest.mark.parametrize("source", DTYPES)
def test_astype(source):
    host = (np.abs(random(101, "float32")) * 30).astype(source)
    for target in DTYPES:
        if host.dtype.kind == "c" and np.dtype(target).kind not in "cb":
            with pytest.raises(TypeError, match="imaginary"):
                sk.astype(sk.asarray(host), target)
        else:
            assert_same(sk.asarray(host)[::-1].astype(target), host[::-1].astype(target))


def test_float64_rounds_to_float16_once():
    host = np.array([1 + 2**-11 + 2**-30, 65519.99999, 1e-8])
    assert_same(sk.asarray(host).astype("float16"), host.astype("float16"))


@pytest.mark.parametrize("compare", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_integers_without_a_common_type_compare_exactly(compare):
    compare = getattr(operator, compare)
    signed = np.array([-1, 0, 2**62, 2**62 + 1, 2**63 - 1])[:, None]
    unsigned = np.array([0, 2**62 + 1, 2**63, 2**64 - 1], "uint64")
    assert_same(compare(sk.asarray(signed), sk.asarray(unsigned)), compare(signed, unsigned))
    for host, scalar in [
        (unsigned, -1),
        (unsigned, 2**64),
        (signed, 2**63),
        (np.uint8([255]), 256),
    ]:
        assert_same(compare(sk.asarray(host), scalar), compare(host, scalar))


VIEWS = {
    "whole": lambda x: x,
    "offset": lambda x: x[:, :, 1:],
    "stepped": lambda x: x[::2, :, ::3],
    "reversed": lambda x: x[::-1, :, ::-1],
    "transposed": lambda x: x.T,
    "swapped": lambda x: x.mT,
    "narrow": lambda x: x[..., :3],
    "empty": lambda x: x[:, :0],
    "scalar": lambda x: x[1, 2, 3, ...],
}


@pytest.mark.parametrize("dtype", ONE_OF_EACH_SIZE)
@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_layouts_and_broadcasting(view, dtype):
    x, host = map(view, both((5, 70, 131), dtype))
    assert_same(x.copy(), host)
    assert_same(3 - x, 3 - host)
    shapes = [tuple(1 if i == axis else n for i, n in enumerate(host.shape)) for axis in range(4)]
    for shape in (*shapes, host.shape[-1:], ()):
        y, other = both(shape, dtype, seed=1)
        assert_same(x + y, host + other)
        assert_same(sk.where(y == y[...], y, x), np.where(other == other, other, host))


def test_more_axes_than_a_kernel_has():
    x, host = both((2, 3, 2, 3, 2, 3, 2, 3), "int32")
    order = (7, 0, 6, 1, 5, 2, 4, 3)
    assert_same(x.transpose(order).copy(), host.transpose(order))


def test_where_and_clip():
    x, host = both((7, 9))
    assert_same(sk.where(x > 0, x, 0), np.where(host > 0, host, 0))
    assert_same(sk.where(x[:, :1] > 0, 1, 2.5), np.where(host[:, :1] > 0, 1, 2.5))
    assert_same(sk.clip(x, -0.5, x[0]), np.clip(host, -0.5, host[0]))
    assert_same(x.clip(max=0), host.clip(max=0))
    assert_same(sk.clip(x), host)
    small, host = both(50, "int8")
    assert_same(sk.clip(small, -1000, 5), np.clip(host, -1000, 5))


def test_a_tiny_number_is_true_beside_any_dtype():
    host = np.array([0, 1], "float16")
    for name in "logical_and", "logical_or", "logical_xor":
        assert_same(getattr(sk, name)(sk.asarray(host), 1e-10), getattr(np, name)(host, True))


def test_real_and_imag_are_views():
    z, host = both((4, 6), "complex64")
    z[::2].imag[...] = 0
    host[::2].imag[...] = 0
    assert_same(z.T.real, host.T.real)
    assert_same(z.imag, host.imag)


@pytest.mark.parametrize(
    "statement",
    ["x[1:] += x[:-1]", "x[:-1] -= x[1:]", "x[::-1] = x", "x += x[5]", "x *= x", "x[:] = x[:1] * 2",
     "m = x.reshape(300, 300); m += m.T", "m = x.reshape(300, 300); m[...] = m.T"],
)  # fmt: skip
def test_overlap(statement):
    x, host = both(90_000, "int32")
    with np.errstate(over="ignore"):
        exec(statement, {"x": x})
        exec(statement, {"x": host})
    assert_same(x, host)


def test_out():
    x, host = both((3, 4))
    out = sk.empty((2, 3, 4), "float64")
    assert sk.multiply(x, 2, out=out) is out
    assert_same(out, np.broadcast_to(host * 2, out.shape).astype("float64"))
    with pytest.raises(ValueError, match=r"\(3, 4\).*\(4,\)"):
        sk.exp(x, out=x[0])
    with pytest.raises(ValueError, match="read-only"):
        sk.exp(x, out=sk.broadcast_to(x[0], (3, 4)))
    whole = sk.ones(3, "int32")
    with pytest.raises(TypeError, match=r"float64.*int32"):
        whole /= 2
    assert_same(whole, np.ones(3, "int32"))


@pytest.mark.parametrize("dtype", INTEGERS[:5:2])
def test_integers_become_floats_where_a_function_needs_them(dtype):
    host = np.arange(1, 9, dtype=dtype)
    assert_close(sk.log(sk.asarray(host)), np.log(host.astype(float)))
    assert_same(sk.asarray(host) / 3, host / 3)


def test_bad_operands():
    x = sk.ones(3, "int8")
    with pytest.raises(ValueError, match=r"add.*\(3,\) and \(4,\)"):
        x + sk.ones(4)
    with pytest.raises(OverflowError, match=r"300.*int8"):
        x + 300
    with pytest.raises(ValueError, match="negative power"):
        x**-1
    with pytest.raises(TypeError, match=r"bitwise_and.*float64"):
        sk.ones(3) & 1
    for host in [np.ones(3), [1, 1, 1]]:
        for call in (lambda y: x + y, lambda y: y + x, lambda y: x == y, sk.exp):
            with pytest.raises(TypeError, match="asarray"):
                call(host)
    with pytest.raises(TypeError, match="must be an array"):
        sk.add(1, 2)
