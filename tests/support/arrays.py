"""Random inputs, and comparison with NumPy."""

import numpy as np

import sycl_kernels as sk

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
REALS = ["float16", "float32", "float64"]
COMPLEXES = ["complex64", "complex128"]
ORDERED = ["bool", *INTEGERS, *REALS]
DTYPES = [*ORDERED, *COMPLEXES]
ONE_OF_EACH_SIZE = ["int8", "float16", "float32", "int64", "complex128"]


def random(shape, dtype="float32", seed=0):
    """Integers span their whole range."""
    rng, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    values = rng.normal(size=shape)
    return np.asarray(values + 1j * rng.normal(size=shape) if dtype.kind == "c" else values, dtype)


def both(shape, dtype="float32", seed=0):
    host = random(shape, dtype, seed)
    return sk.asarray(host), host


def assert_same(ours, expected):
    assert isinstance(ours, sk.Array)
    np.testing.assert_array_equal(sk.asnumpy(ours), np.asarray(expected), strict=True)


def assert_close(ours, expected, ulps=8, scale=0.0):
    """Exact for integers. `scale` is the size of the terms, where a result comes of cancelling."""
    expected = np.asarray(expected)
    if expected.dtype.kind not in "fc":
        return assert_same(ours, expected)
    limits = np.finfo(expected.dtype)
    tolerance = ulps * float(limits.eps)
    floor = tolerance * scale + ulps * float(limits.smallest_subnormal)
    np.testing.assert_allclose(sk.asnumpy(ours), expected, tolerance, floor, strict=True)
