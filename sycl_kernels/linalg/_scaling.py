"""Powers of two that bring matrices to a moderate size, and round nothing."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.mathematics import extrema
from sycl_kernels._array.types import Array, Axes
from sycl_kernels.linalg._operands import largest


def factors_for(peaks: Array) -> Array:
    """Those that leave no peak small or very large.

    Scaling down can lose small elements, so it goes no further than it must.
    """
    real = np.finfo(peaks.dtype)
    bits = _native.reinterpret(peaks, f"i{peaks.itemsize}")
    powers = _native.reinterpret(bits & -(1 << real.nmant), peaks.dtype)
    powers = extrema.clip(powers, float(real.smallest_normal), 2.0 ** (real.maxexp - 1))
    return extrema.clip(powers, 1.0, 2.0 ** (real.maxexp // 8)) / powers


def moderating(x: Array, axes: Axes) -> Array:
    """The factor for each part of `x` along these axes, which it keeps."""
    return factors_for(largest(functions.abs(x), axes, keepdims=True))
