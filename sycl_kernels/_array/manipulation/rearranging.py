"""Rearranging the elements along axes."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.arguments import along, to_integer
from sycl_kernels._array.creation.from_shape import empty_like
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes
from sycl_kernels._native import normalize_axes, normalize_axis, to_array

__all__ = ["flip", "roll"]


@implements(np.flip)
def flip(m: Array, axis: Axes | None = None) -> Array:
    """The array with the elements in reverse order along some axes.

    Args:
        m: The array.
        axis: The axis or axes. By default all of them.

    Returns:
        A view, or a copy of a 0-dimensional array.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.flip(sk.arange(3)).tolist()
        [2, 1, 0]
    """
    m = to_array(m, "flip")
    axes = range(m.ndim) if axis is None else normalize_axes(axis, m.ndim, "flip")
    return m[tuple(slice(None, None, -1 if place in axes else 1) for place in range(m.ndim))]


@implements(np.roll)
def roll(a: Array, shift: Axes, axis: Axes | None = None) -> Array:
    """The elements shifted, with what falls off one end entering at the other.

    Args:
        a: The array.
        shift: How many places, towards the end: one number, or one for each axis.
        axis: The axis or axes. By default the elements roll in C order.

    Returns:
        A new array of the shape of `a`.

    Raises:
        ValueError: `shift` and `axis` differ in length, or an axis is out of range.

    Examples:
        >>> sk.roll(sk.arange(4), 1).tolist()
        [3, 0, 1, 2]
    """
    a = to_array(a, "roll")
    if axis is None:
        return _native.reshape(roll(_native.reshape(a, -1, None), shift, 0), a.shape, None)
    pairs = np.broadcast(np.array(shift, object), np.array(axis, object))
    if pairs.ndim > 1:
        raise ValueError(f"roll: shift {shift} and axis {axis} must be integers or flat sequences")
    totals = [0] * a.ndim
    for amount, place in pairs:
        totals[normalize_axis(place, a.ndim, "roll")] += to_integer(amount, "roll: shift")
    result = empty_like(a)
    blocks = [(result, a)]
    for place, (total, extent) in enumerate(zip(totals, a.shape, strict=True)):
        if cut := extent and total % extent:
            moves = (slice(cut, None), slice(-cut)), (slice(cut), slice(-cut, None))
            blocks = [
                (target[along(place, to)], source[along(place, of)])
                for target, source in blocks
                for to, of in moves
            ]
    for target, source in blocks:
        target[...] = source
    return result
