"""alpha, beta and out."""

import numpy as np
import pytest
from products import INEXACT, assert_product, random

import sycl_kernels as sk
from sycl_kernels import _native

SIZES = [(3, 4, 5), (150, 200, 170), (1, 40_000, 2), (6, 0, 7)]


@pytest.mark.parametrize("dtype", [*INEXACT, "int64"], indirect=True)
def test_alpha_and_beta(backend, dtype):
    kind = np.dtype(dtype).kind
    alpha, beta = {"f": (0.5, -2), "c": (0.5 - 1j, 2j), "i": (2**60 + 1, -3)}[kind]
    for m, k, n in SIZES:
        a, b, c = random((m, k), dtype), random((k, n), dtype, 1), random((m, n), dtype, 2)
        out = sk.asarray(c)
        assert sk.blas.gemm(sk.asarray(a), sk.asarray(b), alpha, beta, out) is out
        assert_product(out, a, b, alpha, beta * c)


@pytest.mark.parametrize("dtype", INEXACT, indirect=True)
def test_a_term_times_zero_is_not_read(backend, dtype):
    host, nans = random((50, 50), dtype), np.full((50, 50), np.nan, dtype)
    x = sk.asarray(host)
    assert_product(sk.blas.gemm(x, x, 2, 0, out=sk.asarray(nans)), host, host, 2)
    assert_product(sk.blas.gemm(x, x[0], 2, 0, out=sk.asarray(nans[0])), host, host[0], 2)
    sk.blas.gemm(sk.asarray(nans), sk.asarray(nans), 0, 2, out=x)
    np.testing.assert_array_equal(sk.asnumpy(x), 2 * host)


@pytest.mark.parametrize("beta", [0, 3])
@pytest.mark.parametrize(
    "target",
    [lambda x: x[:170], lambda x: x[170:], lambda x: x[85:255], lambda x: x[:170].T],
    ids=["a", "b", "both", "a.T"],
)
def test_out_may_overlap_the_operands(backend, target, beta):
    host = random((340, 170), "float32")
    x = sk.asarray(host)
    sk.blas.gemm(x[:170], x[170:], beta=beta, out=target(x))
    assert_product(target(x), host[:170], host[170:], addend=beta * target(host))


@pytest.mark.parametrize(
    "target",
    [lambda x: x[1:41, 2:52], lambda x: x[1:51, 2:42].T, lambda x: x[79::-2, ::2]],
    ids=["rows", "columns", "stepped"],
)
def test_only_the_elements_of_out_are_written(backend, target):
    a, b, around = (random(shape, "float32") for shape in [(40, 60), (60, 50), (100, 100)])
    x = sk.asarray(around)
    sk.blas.gemm(sk.asarray(a), sk.asarray(b), beta=1, out=target(x))
    assert_product(target(x), a, b, addend=target(around))
    after = sk.asnumpy(x)
    target(after)[...] = target(around)
    np.testing.assert_array_equal(after, around)


def test_in_place_operator(device):
    host = random((4, 40, 40), "float32")
    x = alias = sk.asarray(host)
    x @= x
    assert_product(alias, host, host)


def test_out_of_a_wider_type(device):
    a, c = random((5, 5), "float32"), random((5, 5), "complex64")
    out = sk.blas.gemm(sk.asarray(a), sk.asarray(a), beta=1j, out=sk.asarray(c))
    assert_product(out, a, a, addend=1j * c)


@pytest.mark.parametrize(
    ("dtype", "arguments", "error", "message"),
    [
        ("float32", {"beta": 1}, ValueError, "give out"),
        ("float32", {"alpha": 1j}, TypeError, "alpha must be real"),
        ("float32", {"alpha": "2"}, TypeError, "alpha must be a number, not str"),
        ("int32", {"alpha": 0.5}, TypeError, "alpha must be an integer"),
        ("int8", {"alpha": 300}, OverflowError, "out of range for int8"),
        ("bool", {"alpha": 2}, TypeError, "0 or 1"),
    ],
)
def test_wrong_coefficients(device, dtype, arguments, error, message):
    x = sk.ones((2, 2), dtype=dtype)
    with pytest.raises(error, match=message):
        sk.blas.gemm(x, x, **arguments)


def test_wrong_out(device):
    x = sk.ones((2, 2), dtype=sk.float32)
    with pytest.raises(ValueError, match=r"\(2, 2\).*\(2, 3\)"):
        sk.matmul(x, x, out=sk.ones((2, 3), dtype=sk.float32))
    with pytest.raises(TypeError, match=r"float32.*int32"):
        sk.matmul(x, x, out=sk.ones((2, 2), dtype=sk.int32))


@pytest.mark.parametrize("accumulate", [False, True])
@pytest.mark.parametrize("size", [(1, 64, 32), (130, 4112, 136), (7, 4097, 9)], ids=str)
def test_int8_products_are_exact(backend, size, accumulate):
    m, k, n = size
    a, b = random((m, k), "int8"), random((n, k), "int8", seed=1)
    a[0], b[0], b[1] = 127, 127, -128
    c = sk.full((m, n), 2**24 + 1, dtype=sk.int32)
    _native.blas.gemm_int8(sk.asarray(a), sk.asarray(b), c, accumulate)
    expected = a.astype(np.float64) @ b.T.astype(np.float64) + accumulate * (2**24 + 1)
    np.testing.assert_array_equal(sk.asnumpy(c), expected)
