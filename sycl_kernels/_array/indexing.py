"""Functions that take elements by their indices, or find indices."""

from typing import Any

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.arguments import deliver, with_axis
from sycl_kernels._array.creation.from_data import astype, beside
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels._native import to_array

__all__ = ["nonzero", "take", "take_along_axis"]


def as_index_array(values: Any, x: Array) -> Array:
    """Indices or counts on the device of `x`. An empty list holds integers, not floats."""
    is_empty = isinstance(values, list | tuple | range) and np.size(values) == 0
    return beside(x, values, dtypes.int64 if is_empty else None)


def as_integers(values: Any, x: Array, what: str, *, or_booleans: bool = True) -> Array:
    """As `as_index_array`, where a boolean is no mask but stands for 0 or 1."""
    integers = as_index_array(values, x)
    if integers.dtype.kind in "iu":
        return integers
    if or_booleans and integers.dtype.kind == "b":
        return astype(integers, dtypes.int64)
    raise TypeError(f"{what} must be integers, not {integers.dtype}; convert with astype")


def gather(x: Array, indices: Array, axis: int) -> Array:
    """`x[:, ..., :, indices]`, for an axis that is not negative."""
    origins = _native.origins(x, axis, axis, indices.ndim)
    return _native.gather_along(origins, indices[..., *(None,) * (x.ndim - 1 - axis)], x, axis)


@implements(np.take)
def take(a: Array, indices: Any, axis: int | None = None, out: Array | None = None) -> Array:
    """The elements at some indices along an axis. The call waits, to check them.

    Args:
        a: The array.
        indices: An integer, or an array or list of them. Negative ones count from the end.
        axis: The axis. By default `a` is flattened first.
        out: An array to hold the result.

    Returns:
        A new array with the shape of `indices` in place of that axis, or `out`.

    Raises:
        IndexError: An index or the axis is out of range.
        TypeError: The indices are not integers. Booleans count as 0 and 1, not as a mask.

    Examples:
        >>> sk.take(sk.asarray([10, 20, 30]), [2, 0, -1]).tolist()
        [30, 10, 30]
    """
    x, axis = with_axis(a, axis, "take")
    return deliver(gather(x, as_integers(indices, x, "take: the indices"), axis), out, "take")


@implements(np.take_along_axis)
def take_along_axis(arr: Array, indices: Array, axis: int | None = -1) -> Array:
    """From each line along an axis, the elements at that line's own indices.

    Args:
        arr: The array.
        indices: Integers, with as many dimensions. The other axes broadcast.
        axis: The axis. With None, `arr` is flattened first.

    Returns:
        A new array, with the extent of `indices` along that axis.

    Raises:
        IndexError: An index or the axis is out of range, or the indices are not integers.
        ValueError: The shapes do not fit together.

    Examples:
        >>> x = sk.asarray([[3, 1], [2, 4]])
        >>> sk.take_along_axis(x, sk.argsort(x)).tolist()
        [[1, 3], [2, 4]]
    """
    x, axis = with_axis(arr, axis, "take_along_axis")
    indices = beside(x, indices)
    if indices.dtype.kind not in "iu":
        raise IndexError(f"take_along_axis: the indices must be integers, not {indices.dtype}")
    if indices.ndim != x.ndim:
        raise ValueError(f"take_along_axis: shapes {x.shape} and {indices.shape} differ in rank")
    return _native.gather_along(_native.origins(x, axis, axis, 1), indices, x, axis)


@implements(np.nonzero)
def nonzero(a: Array) -> tuple[Array, ...]:
    """The indices of the elements that are not zero. The call waits, to learn how many there are.

    Args:
        a: The array.

    Returns:
        An `int64` vector for each axis, with the elements in C order.

    Raises:
        ValueError: `a` has no dimensions.

    Examples:
        >>> [indices.tolist() for indices in sk.nonzero(sk.asarray([[0, 7], [7, 0]]))]
        [[0, 1], [1, 0]]
    """
    x = to_array(a, "nonzero")
    if x.ndim == 0:
        raise ValueError("nonzero: a 0-dimensional array has no indices")
    rest, indices = _native.flat_nonzero(x), []
    for extent in x.shape[:0:-1]:
        indices.append(rest % extent)
        rest //= extent
    return (rest, *reversed(indices))
