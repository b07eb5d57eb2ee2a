"""Rearranging arrays. Whatever can be a view is one."""

import math
import operator
from collections.abc import Sequence

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.creation import arange, asarray, empty_like
from sycl_kernels._array.dtypes import float64
from sycl_kernels._array.indexing import take
from sycl_kernels._array.types import Array, Axes, Shape
from sycl_kernels._native import Reduction, normalize_axes, normalize_axis, to_array

__all__ = [
    "broadcast_arrays", "broadcast_to", "concat", "expand_dims", "flip", "matrix_transpose",
    "moveaxis", "permute_dims", "repeat", "reshape", "roll", "squeeze", "stack", "tile", "unstack",
]  # fmt: skip


def along(axis: int, index: int | slice | None) -> tuple[int | slice | None, ...]:
    """The key that applies `index` to one axis, which is not negative."""
    return (*(slice(None),) * axis, index)


def reshape(x: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """The same elements in C order under another shape, one of whose extents may be -1."""
    return _native.reshape(to_array(x, "reshape"), shape, copy)


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    """A view whose axis `i` is axis `axes[i]` of `x`."""
    return _native.permute(to_array(x, "permute_dims"), axes)


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two axes swapped."""
    x = to_array(x, "matrix_transpose")
    if x.ndim < 2:
        raise ValueError(f"matrix_transpose: needs at least 2 dimensions, not shape {x.shape}")
    return _native.permute(x, (*range(x.ndim - 2), -1, -2))


def moveaxis(x: Array, source: Axes, destination: Axes, /) -> Array:
    """A view with some axes moved and the others in their old order."""
    x = to_array(x, "moveaxis")
    sources = normalize_axes(source, x.ndim, "moveaxis")
    destinations = normalize_axes(destination, x.ndim, "moveaxis")
    if len(sources) != len(destinations):
        raise ValueError(f"moveaxis: cannot move the axes {source} to {destination}")
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for place, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(place, axis)
    return _native.permute(x, order)


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """A view with `x` repeated to fill the shape. It is read-only if anything repeats."""
    return _native.broadcast_to(to_array(x, "broadcast_to"), shape)


def broadcast_arrays(*arrays: Array) -> list[Array]:
    """Views of the arrays, all of one shape."""
    members = [to_array(x, "broadcast_arrays") for x in arrays]
    shape = np.broadcast_shapes(*(x.shape for x in members))
    return [_native.broadcast_to(x, shape) for x in members]


def expand_dims(x: Array, /, axis: Axes = 0) -> Array:
    """A view with a new axis of extent 1 at each given place."""
    x = to_array(x, "expand_dims")
    added = len(axis) if isinstance(axis, Sequence) else 1
    for place in sorted(normalize_axes(axis, x.ndim + added, "expand_dims")):
        x = x[along(place, None)]
    return x


def squeeze(x: Array, /, axis: Axes | None = None) -> Array:
    """A view without the given axes of extent 1, by default all of them."""
    x = to_array(x, "squeeze")
    shape = x.shape
    if axis is None:
        axis = [place for place, extent in enumerate(shape) if extent == 1]
    axes = normalize_axes(axis, len(shape), "squeeze")
    if any(shape[place] != 1 for place in axes):
        raise ValueError(f"squeeze: axis {axis} of shape {shape} does not have extent 1")
    return x[tuple(0 if place in axes else slice(None) for place in range(len(shape)))]


def flip(x: Array, /, axis: Axes | None = None) -> Array:
    """A view with the given axes reversed, by default all of them."""
    x = to_array(x, "flip")
    axes = range(x.ndim) if axis is None else normalize_axes(axis, x.ndim, "flip")
    return x[tuple(slice(None, None, -1 if place in axes else 1) for place in range(x.ndim))]


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each index along the axis."""
    x = to_array(x, "unstack")
    axis = normalize_axis(axis, x.ndim, "unstack")
    return tuple(x[along(axis, index)] for index in range(x.shape[axis]))


def _members(arrays: Sequence[Array], operation: str) -> list[Array]:
    members = [to_array(x, operation) for x in arrays]
    if not members:
        raise ValueError(f"{operation}: give at least one array")
    return members


def concat(arrays: Sequence[Array], /, axis: int | None = 0) -> Array:
    """The arrays joined along an axis. With `axis=None` they are flattened first."""
    members = _members(arrays, "concat")
    if axis is None:
        members, axis = [reshape(x, -1) for x in members], 0
    first = members[0]
    axis = normalize_axis(axis, first.ndim, "concat")
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    for x in members:
        if x.ndim != first.ndim or (x.shape[:axis], x.shape[axis + 1 :]) != (before, after):
            raise ValueError(f"concat: shapes {first.shape} and {x.shape} differ off axis {axis}")
    dtype = _native.result_type(tuple({x.dtype: None for x in members}), float64)
    shape = (*before, sum(x.shape[axis] for x in members), *after)
    result = _native.empty(shape, dtype, first.device.engine, first.usm_type)
    start = 0
    for x in members:
        result[along(axis, slice(start, start := start + x.shape[axis]))] = x
    return result


def stack(arrays: Sequence[Array], /, axis: int = 0) -> Array:
    """The arrays, all of one shape, joined along a new axis."""
    members = _members(arrays, "stack")
    if len(shapes := {x.shape for x in members}) > 1:
        raise ValueError(f"stack: the arrays need one shape, not {sorted(shapes)}")
    axis = normalize_axis(axis, members[0].ndim + 1, "stack")
    return concat([x[along(axis, None)] for x in members], axis)


def roll(x: Array, /, shift: Axes, axis: Axes | None = None) -> Array:
    """A copy shifted along the axes, with what falls off one end entering at the other."""
    x = to_array(x, "roll")
    if axis is None:
        return reshape(roll(reshape(x, -1), shift, 0), x.shape)
    totals = [0] * x.ndim
    for amount, place in np.broadcast(np.array(shift, object), np.array(axis, object)):
        totals[normalize_axis(place, x.ndim, "roll")] += operator.index(amount)
    result = empty_like(x)
    blocks = [(result, x)]
    for place, (total, extent) in enumerate(zip(totals, x.shape, strict=True)):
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


def _stretched(x: Array, held: Sequence[int], spread: Sequence[int], shape: Shape) -> Array:
    """A copy of `x`, seen with shape `held` and broadcast to `spread`, under `shape`."""
    return reshape(broadcast_to(reshape(x, held), spread), shape, copy=True)


def tile(x: Array, repetitions: Shape, /) -> Array:
    """`x` laid side by side, so many times along each axis."""
    x = to_array(x, "tile")
    counts = tuple(repetitions) if isinstance(repetitions, Sequence) else (repetitions,)
    counts = (1,) * (x.ndim - len(counts)) + counts
    pairs = list(zip(counts, (1,) * (len(counts) - x.ndim) + x.shape, strict=True))
    # Axes of extent 1 are left out, to stay within the limit on dimensions.
    axes = [axis for count, n in pairs for axis in ((1, count), (n, n)) if axis[1] != 1]
    held, spread = [a for a, _ in axes], [b for _, b in axes]
    return _stretched(x, held, spread, [count * n for count, n in pairs])


def repeat(x: Array, repeats: int | Array, /, axis: int | None = None) -> Array:
    """Each element along the axis repeated. With `axis=None`, `x` is flattened first."""
    x = to_array(x, "repeat")
    if axis is None:
        x, axis = reshape(x, -1), 0
    axis = normalize_axis(axis, x.ndim, "repeat")
    before, extent, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if isinstance(repeats, int | np.integer):
        if repeats < 0:
            raise ValueError(f"repeat: cannot repeat {repeats} times")
        outer, inner = math.prod(before) * extent, math.prod(after)
        shape = (*before, extent * int(repeats), *after)
        return _stretched(x, (outer, 1, inner), (outer, repeats, inner), shape)

    counts = asarray(repeats, device=x.device)
    if counts.dtype.kind not in "iu":
        raise TypeError(f"repeat: the counts must be integers, not {counts.dtype}")
    counts = broadcast_to(counts, extent).astype("int64", copy=False)
    if extent and (lowest := int(_native.reduce(Reduction.min, counts, None, False))) < 0:
        raise ValueError(f"repeat: cannot repeat {lowest} times")
    ends = _native.scan(counts, 0, False)
    places = arange(int(ends[-1]) if extent else 0, device=x.device)
    return take(x, _native.search_sorted(ends, places, True), axis=axis)
