"""Finding extremes, and holding values between them."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import deliver
from sycl_kernels._array.creation.from_data import beside
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes, Operand
from sycl_kernels._native import Reduction, to_operand

__all__ = ["clip", "max", "min"]

_HOST_ARRAYS = (np.ndarray, list, tuple)


@implements(np.max, np.amax)
def max(
    a: Array, axis: Axes | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The largest element, or NaN if there is one.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        out: An array to hold the result.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new array of the dtype of `a`, or `out`.

    Raises:
        ValueError: There is no element to choose, or an axis is out of range.
        TypeError: `a` is complex.

    Examples:
        >>> sk.max(sk.asarray([[1, 5], [3, 2]]), axis=0).tolist()
        [3, 5]
    """
    return deliver(_native.reduce(Reduction.max, to_operand(a, "max"), axis, keepdims), out, "max")


@implements(np.min, np.amin)
def min(
    a: Array, axis: Axes | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The smallest element, or NaN if there is one.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        out: An array to hold the result.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new array of the dtype of `a`, or `out`.

    Raises:
        ValueError: There is no element to choose, or an axis is out of range.
        TypeError: `a` is complex.

    Examples:
        >>> sk.min(sk.asarray([[1, 5], [3, 2]]), axis=1).tolist()
        [1, 2]
    """
    return deliver(_native.reduce(Reduction.min, to_operand(a, "min"), axis, keepdims), out, "min")


@implements(np.clip)
def clip(
    a: Array,
    min: Operand | None = None,
    max: Operand | None = None,
    out: Array | None = None,
    *,
    a_min: Operand | None = None,
    a_max: Operand | None = None,
) -> Array:
    """The elements held between two bounds: `minimum(maximum(a, min), max)`.

    Args:
        a: The array.
        min: The lower bound: a number, an array or list that broadcasts, or None.
        max: The upper bound.
        out: An array to hold the result.
        a_min: NumPy's other name for `min`.
        a_max: NumPy's other name for `max`.

    Returns:
        A new array of the promoted dtype of all three, as in NumPy, or `out`.

    Raises:
        ValueError: A bound is given under both of its names.
        TypeError: An operand is complex.

    Examples:
        >>> sk.clip(sk.arange(5), 1, 3).tolist()
        [1, 1, 2, 3, 3]
    """
    if (min is not None and a_min is not None) or (max is not None and a_max is not None):
        raise ValueError("clip: give each bound once, as a_min and a_max or as min and max")
    a = to_operand(a, "clip")
    low, high = a_min if min is None else min, a_max if max is None else max
    low = beside(a, low) if isinstance(low, _HOST_ARRAYS) else low
    high = beside(a, high) if isinstance(high, _HOST_ARRAYS) else high
    if a.dtype.kind in "iu":
        # A bound that the type cannot reach holds nothing back.
        lowest, highest = dtypes.limits_of(a.dtype)
        low = None if isinstance(low, int) and low <= lowest else low
        high = None if isinstance(high, int) and high >= highest else high
    if low is None:
        return functions.minimum(a, a if high is None else high, out=out)
    if high is None:
        return functions.maximum(a, low, out=out)
    return functions.clamp(a, low, high, out=out)
