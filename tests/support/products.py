"""Random operands, and the check of a matrix product against NumPy."""

import numpy as np

import sycl_kernels as sk

INEXACT = ["float16", "float32", "float64", "complex64", "complex128"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["bool", *INTEGERS, *INEXACT]


def random(shape, dtype, seed=0):
    """Integers cover their whole range, so that sums wrap. Few booleans are true."""
    rng, dtype = np.random.default_rng([seed, *shape]), np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.1
    if dtype.kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    imaginary = 1j * rng.standard_normal(shape) if dtype.kind == "c" else 0
    return (rng.standard_normal(shape) + imaginary).astype(dtype)


def assert_product(result, a, b, alpha=1, addend=0):
    """`result` is `alpha * (a @ b) + addend`, exactly or with sums in float32 at the least."""
    result = sk.asnumpy(result)
    if result.dtype.kind in "biu":
        expected = a @ b if result.dtype.kind == "b" else alpha * (a @ b) + addend
        np.testing.assert_array_equal(result, expected, strict=True)
        return
    wide = np.promote_types(result.dtype, np.float64)
    expected = alpha * (a.astype(wide) @ b.astype(wide)) + np.asarray(addend, wide)
    assert result.shape == expected.shape
    # Tight enough to fail for TF32, or for sums in float16.
    rounding = np.finfo(np.promote_types(result.dtype, np.float32)).eps
    error = 8 * rounding * (abs(alpha) * a.shape[-1] + 4)
    np.testing.assert_allclose(result, expected, rtol=2 * np.finfo(result.dtype).eps, atol=error)


def check(a, b, view_a=lambda x: x, view_b=lambda x: x):
    """Multiplies the same views of `a` and `b` on the current device and in NumPy."""
    result = view_a(sk.asarray(a)) @ view_b(sk.asarray(b))
    assert result.dtype == np.result_type(a, b)
    assert_product(result, view_a(a), view_b(b))
