"""Each call gives NumPy's shape and type, or its kind of error."""

import numpy as np
import pytest
from arrays import assert_same

import sycl_kernels as sk
from sycl_kernels.random import default_rng

# `A` makes an array of the library under test.
CALLS = """
random(); random(3); random((2, 0)); random(()); random([2, 3], 'f'); random(np.int8(2)); random(-1)
random(2.0); random(2, 'float16'); random(2, int); random(3, out=A([1.0, 2]))
random(dtype='f', out=A([1.0])); random(out=A([1])); random((1, 2), out=A([[1.0, 2]]))
standard_normal((2, 3), np.float32); standard_exponential(2, 'f', 'inv'); uniform()
uniform([0, 1], [[2], [3], [4]]); uniform(A([0, 1]), 5, (3, 2)); uniform(2, 1); uniform([0, 3], 2)
uniform(0, inf); uniform(-1e308, 1e308); uniform(A([0, nan]), 1); uniform([0, 1], [2, 3, 4])
uniform([0, 1], 2, 3); uniform([[0, 1]], 2, 2); uniform([], 1); normal(True, np.float32(2))
normal(A(1), A(2)); normal(A([1], 'f')); normal(0, -1); normal(0, -0.0); normal(0, A([1, -0.0]))
normal(0, nan); normal(0, [-nan]); normal(1j); normal(A([1j])); normal(np.ones(2, 'f'), size=(3, 2))
normal([1], size=()); normal([1], size=0); lognormal([1, 2], 3); lognormal(0, -1)
exponential([[1], [2]], (2, 3)); exponential(-1); standard_gamma([1, 2], dtype='f')
standard_gamma(-1); standard_gamma(1, dtype=int); standard_gamma([1, 2], out=A([[0.0, 0]]))
standard_gamma([1, 2], out=A([0.0, 0, 0])); gamma(1, [1, 2]); gamma([[1], [2]], A([1, 2, 3]))
gamma(1, -1); gamma([1, -1]); gamma([], 1); beta([1, 2], [[1], [2]]); beta(0, 1); beta(1, A([1, 0]))
chisquare([1, 2]); chisquare(0); standard_t(A([1, 2]), (3, 2)); standard_t(0); standard_t([1, 2], 3)
poisson(); poisson(A([1, 2], 'i1')); poisson(-1); poisson(nan); poisson(1e19); poisson([1, nan])
binomial(3, 0.5); binomial(3.0, 0.5); binomial(A([3, 4], 'u1'), [[0.1], [0.9]]); binomial(-1, 0.5)
binomial([1, -1], 0.5); binomial(3, 1.1); binomial(3, [0, -0.1]); binomial(3, nan); integers(5)
integers(0); integers(0, endpoint=True); integers(3, 3); integers(3, 2, endpoint=True)
integers(0, 0, 0); integers(1e3); integers(-2**63, 2**63); integers(2**63 + 1)
integers(0, 2, 3, bool); integers(0, 3, dtype=bool); integers(-1, 5, dtype='u1')
integers(256, dtype='u1'); integers(5, dtype=float); integers(256, dtype='u1', endpoint=True)
integers(0, 0, dtype='u8'); integers(np.uint8(255), endpoint=True); integers([1, 2])
integers([[1], [2]], A([5, 6, 7]), dtype='i2'); integers([0, 5], 5)
integers(A([-1, 0]), 5, dtype='u4'); integers([0, 2**63], 2**64, dtype='u8')
integers(0, [2**64 + 1], dtype='u8'); integers(A([True]), 2, dtype=bool); integers([0.0, 1.0], 5)
integers(A([0.0, 1.0]), 5); integers([], 5); integers([1, 2], size=3); integers(A(5))
integers(A([2**63], 'u8')); integers(A([2**63 + 1], 'u8')); integers(nan); integers(inf)
integers(None); choice(5); choice(5, (2, 3)); choice(A(5), 2); choice([1.5, 2.5])
choice(A([[1, 2, 3]], 'i1'), 4, axis=1); choice([[1, 2]]); choice(0); choice(-1); choice([])
choice([], 0); choice(0, (2, 0)); choice(2.5); choice(3, -1); choice(3, 4, False)
choice(3, (1, 3), False); choice(3, 0, False); choice(range(3), 2)
choice(2, p=[1]); choice(2, p=[[0.5, 0.5]]); choice(2, p=[0.5, 0.6]); choice(2, p=[-1, 2])
choice(2, p=[nan, 1]); choice(2, 2, False, [0, 1]); choice(2, p=A([0.5, 0.50001], 'f'))
choice(2, p=[0.5, 0.50001]); choice(2, 0, p=[0, 1]); permutation(3); permutation(-1)
permutation([1.5, 2]); permutation(A([[1, 2]]), 1); permutation([1], 1); permutation([])
permuted([[1, 2]]); permuted(A([[1, 2]]), axis=2); permuted([1, 2], out=A([0, 0, 0]))
permuted(A([[], []]), axis=1); shuffle(A([])); shuffle(A(1)); shuffle(A([1]), 1); shuffle((1, 2))
shuffle(3)
"""


def outcome(rng, call, asarray):
    names = {"rng": rng, "A": asarray, "np": np, "inf": np.inf, "nan": np.nan}
    try:
        result = eval(f"rng.{call}", names)
    except (TypeError, ValueError, OverflowError) as error:
        return type(error)
    result = result if isinstance(result, sk.Array) else np.asarray(result)
    return result.shape, result.dtype


@pytest.mark.parametrize("call", CALLS.strip().replace("\n", "; ").split("; "))
def test_as_numpy(device, call):
    expected = outcome(np.random.default_rng(0), call, np.asarray)
    assert outcome(default_rng(0), call, sk.asarray) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("normal(0, [1, -2])", r"normal: scale must be 0 or more, not -2\.0"),
        ("integers([1, 7], 5)", "integers: low must be less than high, but they are 7 and 5"),
        ("integers(300, dtype='u1')", "integers: high must be from 1 to 256 .* not 300"),
        ("beta([1, 2], 1, 3)", r"beta: .*\(2,\).* do not broadcast to the size \(3,\)"),
        ("choice(3, 4, False)", "choice: cannot draw 4 of 3 elements; pass replace=True"),
    ],
)
def test_errors_name_the_operation_and_the_values(device, call, message):
    with pytest.raises(ValueError, match=message):
        eval(f"rng.{call}", {"rng": default_rng(0)})


def test_uniform_with_arrays_as_bounds(device):
    low, high = np.array([0, 10, 20]), np.array([[21], [50]])
    units = sk.asnumpy(default_rng(1).random((2, 3)))
    assert_same(default_rng(1).uniform(sk.asarray(low), high), low + (high - low) * units)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("part", ["[:8]", "[:7]", "[:1]", "[1:]", "[::-2]", ".reshape(3, 4).T"])
@pytest.mark.parametrize("call", ["random(", "standard_normal(", "standard_gamma(2, "])
def test_out_gets_the_same_values_and_nothing_else_changes(device, call, part, dtype):
    names = {"ours": default_rng(2), "twin": default_rng(2), "dtype": dtype}
    x, expected = sk.zeros(12, dtype), np.zeros(12, dtype)
    out = names["out"] = eval(f"x{part}")
    assert eval(f"ours.{call}out=out)", names) is out
    eval(f"expected{part}")[...] = sk.asnumpy(eval(f"twin.{call}out.shape, dtype)", names))
    assert_same(x, expected)
    assert names["ours"].bytes(4) == names["twin"].bytes(4)


def test_read_only_arrays_are_refused(device):
    rng, x = default_rng(3), sk.broadcast_to(sk.zeros(4), (2, 4))
    for call in lambda: rng.random(out=x), lambda: rng.shuffle(x), lambda: rng.permuted(x, out=x):
        with pytest.raises(ValueError, match="read-only"):
            call()


@pytest.mark.parametrize(
    "call",
    [f"{name}(x)" for name in ("normal", "gamma", "poisson", "integers", "choice", "permuted")],
)
def test_results_keep_their_operands_kind_of_memory(device, call):
    x = sk.asarray([1, 2], usm_type="shared")
    assert eval(f"rng.{call}", {"rng": default_rng(4), "x": x}).usm_type == "shared"
    assert x.tolist() == [1, 2]
