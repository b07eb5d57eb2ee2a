"""The elementwise functions that are not a row of the native table."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.creation import astype, zeros_like
from sycl_kernels._array.types import Array, Operand
from sycl_kernels._native import to_array

__all__ = ["clip", "imag", "real"]


def _parts(x: Array) -> Array:
    return _native.reinterpret(x[..., None], x.dtype.char.lower())


def real(x: Array, /) -> Array:
    """The real part, as a view."""
    x = to_array(x, "real")
    return _parts(x)[..., 0] if x.dtype.kind == "c" else x


def imag(x: Array, /) -> Array:
    """The imaginary part: a view of a complex array, and zeros for any other."""
    x = to_array(x, "imag")
    return _parts(x)[..., 1] if x.dtype.kind == "c" else zeros_like(x)


def clip(
    x: Array, /, min: Operand | None = None, max: Operand | None = None, *, out: Array | None = None
) -> Array:
    """`x` held between the bounds, keeping its dtype unless a bound is of a higher kind."""
    x = _native.to_operand(x, "clip")
    if x.dtype.kind in "iu":
        # A bound that the type cannot reach holds nothing back.
        limits = np.iinfo(x.dtype)
        min = None if isinstance(min, int) and min <= limits.min else min
        max = None if isinstance(max, int) and max >= limits.max else max
    if min is None:
        result = functions.minimum(x, x if max is None else max, out=out)
    elif max is None:
        result = functions.maximum(x, min, out=out)
    else:
        result = functions.clamp(x, min, max, out=out)
    widened = result.dtype != x.dtype and result.dtype.kind == x.dtype.kind
    return astype(result, x.dtype) if widened and out is None else result
