"""Repeating an array, or its elements."""

import math
from collections.abc import Sequence

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import is_scalar, to_integer, to_integers, with_axis
from sycl_kernels._array.creation.from_data import asnumpy
from sycl_kernels._array.creation.ranges import arange
from sycl_kernels._array.indexing import as_integers, take
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Shape
from sycl_kernels._native import Reduction

__all__ = ["repeat", "tile"]


def _stretched(x: Array, held: Sequence[int], spread: Sequence[int], shape: Shape) -> Array:
    """A copy of `x`, seen with shape `held` and broadcast to `spread`, under `shape`."""
    stretched = _native.broadcast_to(_native.reshape(x, held, None), spread)
    return _native.reshape(stretched, shape, True)


@implements(np.tile)
def tile(A: Array, reps: Shape) -> Array:
    """The array laid side by side.

    Args:
        A: The array.
        reps: How many times along each axis. The shorter of it and the shape gains ones in front.

    Returns:
        A new array.

    Raises:
        ValueError: A count is negative.

    Examples:
        >>> sk.tile(sk.arange(2), (2, 2)).tolist()
        [[0, 1, 0, 1], [0, 1, 0, 1]]
    """
    x, counts = _native.to_array(A, "tile"), to_integers(reps, "tile: a count")
    if min(counts, default=0) < 0:
        raise ValueError(f"tile: cannot repeat {min(counts)} times")
    counts = (1,) * (x.ndim - len(counts)) + counts
    pairs = list(zip(counts, (1,) * (len(counts) - x.ndim) + x.shape, strict=True))
    # Axes of extent 1 are left out, to stay within the limit on dimensions.
    axes = [axis for count, n in pairs for axis in ((1, count), (n, n)) if axis[1] != 1]
    held, spread = [a for a, _ in axes], [b for _, b in axes]
    return _stretched(x, held, spread, [count * n for count, n in pairs])


@implements(np.repeat)
def repeat(a: Array, repeats: int | Sequence[int] | Array, axis: int | None = None) -> Array:
    """Each element along an axis, repeated.

    Args:
        a: The array.
        repeats: One count, or one for each element. With an array, the call waits for their sum.
        axis: The axis. By default `a` is flattened first.

    Returns:
        A new array.

    Raises:
        ValueError: A count is negative, or the counts do not fit the axis or add up to too many.
        TypeError: The counts are not integers.

    Examples:
        >>> sk.repeat(sk.arange(3), [2, 0, 1]).tolist()
        [0, 0, 2]
    """
    x, axis = with_axis(a, axis, "repeat")
    before, extent, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if is_scalar(repeats):
        count = to_integer(repeats, "repeat: a count")  # type: ignore[arg-type]
        if count < 0:
            raise ValueError(f"repeat: cannot repeat {count} times")
        outer, inner = math.prod(before) * extent, math.prod(after)
        shape = (*before, extent * count, *after)
        return _stretched(x, (outer, 1, inner), (outer, count, inner), shape)

    counts = as_integers(repeats, x, "repeat: the counts")
    if counts.shape not in ((1,), (extent,)):
        raise ValueError(f"repeat: counts of shape {counts.shape} do not fit {extent} elements")
    ends = _ends(_native.broadcast_to(counts, extent))
    places = arange(int(ends[-1, ...]) if extent else 0, device=x.device)
    return take(x, _native.search_sorted(ends, places, True), axis)


def _ends(counts: Array) -> Array:
    """The running sum. One that overflows turns negative first, so one test finds both faults."""
    signed = counts.astype(dtypes.int64, copy=False)
    ends = _native.scan(signed, 0, False)
    both = functions.minimum(signed, ends)
    if counts.size and int(_native.reduce(Reduction.min, both, None, False)) < 0:
        if (lowest := asnumpy(counts).min()) < 0:
            raise ValueError(f"repeat: cannot repeat {lowest} times")
        raise ValueError("repeat: the counts add up to 2**63 or more, which no array can hold")
    return ends
