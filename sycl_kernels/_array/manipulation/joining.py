"""Joining and splitting arrays."""

from collections.abc import Sequence

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.arguments import along
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels._native import normalize_axis, to_array

__all__ = ["concat", "stack", "unstack"]


def _members(arrays: Sequence[Array], operation: str) -> list[Array]:
    members = [to_array(x, operation) for x in arrays]
    if not members:
        raise ValueError(f"{operation}: give at least one array")
    return members


@implements(np.concatenate)
def concat(arrays: Sequence[Array], /, axis: int | None = 0) -> Array:
    """The arrays joined along an axis. NumPy also calls it `concatenate`.

    Args:
        arrays: Arrays on one device, whose shapes agree but for that axis.
        axis: The axis. With None they are flattened first.

    Returns:
        A new array of their promoted dtype.

    Raises:
        ValueError: There is no array, or the shapes or devices differ.

    Examples:
        >>> sk.concat([sk.arange(2), sk.arange(3)]).tolist()
        [0, 1, 0, 1, 2]
    """
    members = _members(arrays, "concat")
    if axis is None:
        members, axis = [_native.reshape(x, -1, None) for x in members], 0
    first = members[0]
    axis = normalize_axis(axis, first.ndim, "concat")
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    for x in members:
        if x.ndim != first.ndim or (x.shape[:axis], x.shape[axis + 1 :]) != (before, after):
            raise ValueError(f"concat: shapes {first.shape} and {x.shape} differ off axis {axis}")
    dtype = _native.result_type(tuple({x.dtype: None for x in members}), dtypes.float64)
    shape = (*before, sum(x.shape[axis] for x in members), *after)
    result = _native.empty(shape, dtype, first.device.engine, first.usm_type)
    start = 0
    for x in members:
        result[along(axis, slice(start, start := start + x.shape[axis]))] = x
    return result


@implements(np.stack)
def stack(arrays: Sequence[Array], axis: int = 0) -> Array:
    """The arrays joined along a new axis.

    Args:
        arrays: Arrays of one shape, on one device.
        axis: The place of the new axis in the result.

    Returns:
        A new array of their promoted dtype.

    Raises:
        ValueError: There is no array, or the shapes or devices differ.

    Examples:
        >>> sk.stack([sk.arange(2), sk.arange(2, 4)], axis=1).tolist()
        [[0, 2], [1, 3]]
    """
    members = _members(arrays, "stack")
    if len(shapes := {x.shape for x in members}) > 1:
        raise ValueError(f"stack: the arrays need one shape, not {sorted(shapes)}")
    axis = normalize_axis(axis, members[0].ndim + 1, "stack")
    return concat([x[along(axis, None)] for x in members], axis)


@implements(np.unstack)
def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The array split along an axis, which undoes `stack`.

    Args:
        x: The array.
        axis: The axis, which the parts lack.

    Returns:
        A view for each index along the axis. The elements of a vector are copies, as `x[i]` is.

    Raises:
        numpy.exceptions.AxisError: The axis is out of range.

    Examples:
        >>> [part.tolist() for part in sk.unstack(sk.asarray([[1, 2], [3, 4]]), axis=1)]
        [[1, 3], [2, 4]]
    """
    x = to_array(x, "unstack")
    axis = normalize_axis(axis, x.ndim, "unstack")
    if x.ndim == 1:
        x = _native.copy(x, x.dtype)  # all the elements in one launch
    return tuple(x[*along(axis, index), ...] for index in range(x.shape[axis]))
