"""Comparison of Fourier transforms with NumPy's."""

import numpy as np
from arrays import assert_same

import sycl_kernels as sk

ALONG_ONE_AXIS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
ALONG_ANY_AXES = ["fftn", "ifftn", "rfftn", "irfftn"]
ALONG_TWO_AXES = ["fft2", "ifft2", "rfft2", "irfft2"]


def input_type(name, real="float32"):
    return np.dtype(real) if name.startswith(("rfft", "ihfft")) else np.result_type(real, 1j)


def assert_transform(name, x, ulps=16, **options):
    """Ours of `x` has NumPy's type, and is close to NumPy's in double precision. `x` is kept."""
    host = sk.asnumpy(x)
    result = getattr(sk.fft, name)(x, **options)
    theirs = getattr(np.fft, name)
    expected = theirs(host.astype(np.result_type(host, float)), **options)
    assert (result.shape, result.dtype) == (expected.shape, theirs(host, **options).dtype)
    error = np.linalg.norm((sk.asnumpy(result) - expected).ravel())
    assert error <= ulps * float(np.finfo(result.dtype).eps) * np.linalg.norm(expected.ravel())
    assert_same(x, host)
    return result
