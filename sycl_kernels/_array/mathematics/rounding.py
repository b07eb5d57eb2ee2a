"""Rounding to decimal places."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import deliver, to_integer
from sycl_kernels._array.creation.from_data import astype
from sycl_kernels._array.creation.from_shape import empty_like, zeros_like
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array

__all__ = ["round"]


@implements(np.round, np.around, when=lambda a, *_, **__: getattr(a, "dtype", None) != dtypes.bool)
def round(a: Array, decimals: int = 0, out: Array | None = None) -> Array:
    """The elements rounded to so many decimal places, with ties to even.

    Floats are scaled, rounded and scaled back, as in NumPy. Integers are rounded exactly.

    Args:
        a: The array. The parts of a complex number are rounded separately.
        decimals: The places after the point. -1 rounds to tens.
        out: An array to hold the result.

    Returns:
        A new array of the dtype of `a`, or `out`.

    Examples:
        >>> sk.round(sk.asarray([0.5, 1.5, 2.6])).tolist()
        [0.0, 2.0, 3.0]
        >>> sk.round(sk.asarray([149, 250]), -2).tolist()
        [100, 200]
    """
    a, decimals = _native.to_operand(a, "round"), to_integer(decimals, "round: decimals")
    if decimals == 0 or (decimals > 0 and a.dtype.kind not in "fc"):
        return functions.round(a, out=out)
    if a.dtype.kind == "c":
        result = empty_like(a)
        result.real, result.imag = round(a.real, decimals), round(a.imag, decimals)
    elif a.dtype.kind == "f":
        scale = float(f"1e{abs(decimals)}")  # which is infinite where `10.0 ** n` would raise
        if decimals > 0:
            result = functions.round(a * scale) / scale
        else:
            result = functions.round(a / scale) * scale
    else:
        result = _to_multiple(a, 10 ** min(-decimals, 20))
    return deliver(result, out, "round")


def _to_multiple(x: Array, unit: int) -> Array:
    """Integers rounded to a multiple of an even unit. A result too large for the dtype wraps."""
    fits = x.dtype.kind != "b" and unit <= dtypes.limits_of(x.dtype)[1]
    if not fits and (x.dtype.itemsize == 8 or unit > 10**18):
        return zeros_like(x)
    wide = x if fits else astype(x, dtypes.int64)
    below = wide // unit
    rounds_up = wide - below * unit + (below & 1) > unit // 2
    return astype((below + rounds_up) * unit, x.dtype, copy=False)


@implements(np.rint)
def _rint(x: Array, /, out: Array | None = None) -> Array:
    """Unlike `round`, it gives floats for integers."""
    if x.dtype.kind not in "fc":
        x = astype(x, dtypes.default_real(x.device))
    return functions.round(x, out=out)
