"""GPU libraries take squares with no guard against overflow or underflow.

So matrices are scaled first. The factors are powers of two, which round nothing.
"""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.mathematics import extrema
from sycl_kernels._array.types import Array
from sycl_kernels.linalg._library.storage import parts


def column_peaks(work: Array) -> Array:
    """The largest part in each column of packed matrices, or NaN, in the shape (batch, n)."""
    return extrema.max(functions.abs(parts(work.mT)), axis=2)


def matrix_peaks(work: Array) -> Array:
    """The same for each matrix, in the shape (batch, 1)."""
    return extrema.max(functions.abs(parts(work.mT)), axis=(1, 2))[:, None]


def bring_into_range(work: Array, peaks: Array) -> Array:
    """Scales packed matrices so that no peak is small or very large, and returns the factors.

    Scaling down can lose small elements, so it goes no further than it must.
    """
    real = np.finfo(peaks.dtype)
    bits = _native.reinterpret(peaks, f"i{peaks.itemsize}")
    powers = _native.reinterpret(bits & -(1 << real.nmant), peaks.dtype)
    powers = extrema.clip(powers, float(real.smallest_normal), 2.0 ** (real.maxexp - 1))
    factors = extrema.clip(powers, 1.0, 2.0 ** (real.maxexp // 8)) / powers
    parts(work.mT)[...] *= factors[:, :, None]
    return factors
