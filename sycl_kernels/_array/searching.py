"""Searching and counting."""

import math
from typing import Any, Literal, overload

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import deliver
from sycl_kernels._array.creation.from_data import astype, beside
from sycl_kernels._array.creation.ranges import arange
from sycl_kernels._array.indexing import as_integers, nonzero, take, take_along_axis
from sycl_kernels._array.manipulation.joining import concat
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes, Operand
from sycl_kernels._native import Reduction, normalize_axis, to_array

__all__ = ["argmax", "argmin", "count_nonzero", "searchsorted", "where"]

_LARGE, _LONG = 2**19, 2**14


def _position(
    find: Reduction, name: str, x: Array, axis: int | None, out: Array | None, keepdims: bool
) -> Array:
    x = to_array(x, name)
    if axis is not None:
        axis = normalize_axis(axis, x.ndim, name)
    is_large = x.size >= _LARGE and x.strides[-1] == x.itemsize
    by_blocks = is_large and x.device.kind == "cpu" and x.dtype.kind != "c"
    if by_blocks and axis is None:
        found = _position_by_blocks(find, _native.reshape(x, -1, None))
        found = found[(None,) * x.ndim] if keepdims else found
    elif by_blocks and axis == x.ndim - 1 and x.shape[-1] >= _LONG:
        found = _position_by_blocks(find, x)
        found = found[..., None] if keepdims else found
    else:
        found = _native.reduce(find, x, axis, keepdims)
    return deliver(found, out, name)


def _position_by_blocks(find: Reduction, x: Array) -> Array:
    """A CPU finds an extreme three times faster than its position, so this finds the winning
    block of the last axis first. The last block may overlap the one before it."""
    extreme = Reduction.max if find is Reduction.argmax else Reduction.min
    length = x.shape[-1]
    block = 64 * (math.isqrt(length) // 32)
    whole = _native.reshape(x[..., : length - length % block], (*x.shape[:-1], -1, block), False)
    parts = whole, x[..., None, -block:]
    extremes = concat([_native.reduce(extreme, part, -1, False) for part in parts], -1)
    start = functions.minimum(_native.reduce(find, extremes, -1, True) * block, length - block)
    winner = take_along_axis(x, start + arange(block, device=x.device))
    return start[..., 0] + _native.reduce(find, winner, -1, False)


@implements(np.argmax)
def argmax(
    a: Array, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The first index of the largest element, or of a NaN if there is one.

    Args:
        a: The array.
        axis: The axis to search. By default the index is into the flattened array.
        out: An array to hold the result.
        keepdims: Whether the searched axes stay, with extent 1.

    Returns:
        A new `int64` array, or `out`.

    Raises:
        ValueError: There is no element to choose, or the axis is out of range.
        TypeError: `a` is complex.

    Examples:
        >>> sk.argmax(sk.asarray([1, 7, 7])).item()
        1
    """
    return _position(Reduction.argmax, "argmax", a, axis, out, keepdims)


@implements(np.argmin)
def argmin(
    a: Array, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The first index of the smallest element, or of a NaN if there is one.

    Args:
        a: The array.
        axis: The axis to search. By default the index is into the flattened array.
        out: An array to hold the result.
        keepdims: Whether the searched axes stay, with extent 1.

    Returns:
        A new `int64` array, or `out`.

    Raises:
        ValueError: There is no element to choose, or the axis is out of range.
        TypeError: `a` is complex.

    Examples:
        >>> sk.argmin(sk.asarray([[4, 2], [1, 3]]), axis=1).tolist()
        [1, 0]
    """
    return _position(Reduction.argmin, "argmin", a, axis, out, keepdims)


@implements(np.count_nonzero)
def count_nonzero(a: Array, axis: Axes | None = None, *, keepdims: bool = False) -> Array:
    """How many elements are not zero.

    Args:
        a: The array.
        axis: The axis or axes to count along. By default all of them.
        keepdims: Whether those axes stay, with extent 1.

    Returns:
        A new `int64` array.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.count_nonzero(sk.asarray([0, 5, -1])).item()
        2
    """
    truths = astype(to_array(a, "count_nonzero"), dtypes.bool, copy=False)
    return _native.reduce(Reduction.sum, truths, axis, keepdims)


@overload
def where(condition: Array, /) -> tuple[Array, ...]: ...
@overload
def where(condition: Operand, x: Operand, y: Operand, /, *, out: Array | None = None) -> Array: ...
@implements(np.where)
def where(condition: Any, x: Any = None, y: Any = None, /, *, out: Array | None = None) -> Any:
    """`x` where the condition holds, and `y` elsewhere. The condition alone gives its `nonzero`.

    Args:
        condition: An array, which holds where it is not zero.
        x: An array or a number.
        y: An array or a number. All three broadcast together.
        out: An array to hold the result.

    Returns:
        A new array of the promoted dtype of `x` and `y`, or `out`.

    Raises:
        ValueError: Only one of `x` and `y` is given, or the shapes do not broadcast.
        OverflowError: The dtype cannot hold a Python integer.

    Examples:
        >>> x = sk.arange(4)
        >>> sk.where(x % 2 == 0, x, -1).tolist()
        [0, -1, 2, -1]
    """
    if x is not None and y is not None:
        return functions.where(condition, x, y, out=out)
    if x is not None or y is not None or out is not None:
        raise ValueError("where: give both x and y, or the condition alone")
    return nonzero(condition)


@implements(np.searchsorted)
def searchsorted(
    a: Array, v: Operand, side: Literal["left", "right"] = "left", sorter: Array | None = None
) -> Array:
    """Where values would go in a sorted vector. Integers of any size are compared exactly.

    Args:
        a: A vector in ascending order, with any NaNs last.
        v: A number, or an array or list of them.
        side: Whether a value goes before the elements that equal it, or after them.
        sorter: The indices that sort `a`, if it is not sorted itself.

    Returns:
        A new `int64` array of the shape of `v`.

    Raises:
        ValueError: `a` is no vector, or `sorter` does not hold an index for each element.
        TypeError: An operand is complex, or `sorter` does not hold integers.

    Examples:
        >>> sk.searchsorted(sk.asarray([10, 20, 30]), [20, 35], side="right").tolist()
        [2, 3]
    """
    if not isinstance(a, Array) and isinstance(v, Array):
        a = beside(v, a)
    table = to_array(a, "searchsorted")
    if table.ndim != 1:
        raise ValueError(f"searchsorted: the sorted array is a vector, not shape {table.shape}")
    if side not in ("left", "right"):
        raise ValueError(f"searchsorted: side is 'left' or 'right', not {side!r}")
    if sorter is not None:
        table = take(table, _checked_sorter(sorter, table))
    right, has_integers = side == "right", table.dtype.kind in "iu"
    huge = _integers_of_no_dtype(v)
    if has_integers and huge is not None:
        return _search_integers(table, huge, right)
    values = (
        beside(table, v) if huge is None else beside(table, huge, dtypes.default_real(table.device))
    )
    dtype = _native.result_type((table.dtype, values.dtype), dtypes.float64)
    if has_integers and values.dtype.kind in "iu" and dtype.kind == "f":
        return _search_integers(table, values, right)
    table, values = astype(table, dtype, copy=False), astype(values, dtype, copy=False)
    return _native.search_sorted(table, values, right)


def _checked_sorter(sorter: Array, table: Array) -> Array:
    indices = as_integers(sorter, table, "searchsorted: sorter", or_booleans=False)
    if indices.shape != table.shape:
        raise ValueError(
            f"searchsorted: sorter has shape {indices.shape}, and the array {table.shape}"
        )
    # As unsigned numbers, the negative ones are too large as well.
    unsigned = _native.reinterpret(astype(indices, dtypes.int64, copy=False), dtypes.uint64)
    if table.size and int(_native.reduce(Reduction.max, unsigned, None, False)) >= table.size:
        raise ValueError(f"searchsorted: sorter holds an index outside 0 to {table.size - 1}")
    return indices


def _integers_of_no_dtype(values: object) -> Any:
    """Python integers that NumPy would make floats or objects of, as objects. Otherwise None."""
    if not isinstance(values, int | list | tuple | range) or np.asarray(values).dtype.kind in "biu":
        return None
    objects = np.asarray(values, object)
    return objects if all(isinstance(item, int | np.integer) for item in objects.flat) else None


def _search_integers(table: Array, values: Any, right: bool) -> Array:
    """For integers, on the device or the host, that have no integer type in common with the table.

    Those that its type cannot hold go to its ends.
    """
    lowest, highest = dtypes.limits_of(table.dtype)
    held = astype(beside(table, values.clip(lowest, highest), table.dtype), table.dtype, copy=False)
    found = _native.search_sorted(table, held, right)
    found[beside(table, values < lowest)] = 0
    found[beside(table, values > highest)] = table.size
    return found
