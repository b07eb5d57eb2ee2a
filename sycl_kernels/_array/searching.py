"""Sorting and searching. NaNs sort last, and every sort is stable."""

import math
from typing import Literal

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.creation import arange, asarray, astype
from sycl_kernels._array.dtypes import result_type
from sycl_kernels._array.indexing import take, take_along_axis
from sycl_kernels._array.manipulation import concat
from sycl_kernels._array.statistics import deliver
from sycl_kernels._array.types import Array, Operand
from sycl_kernels._native import Reduction, normalize_axis, to_array

__all__ = ["argmax", "argmin", "argsort", "searchsorted", "sort"]

_LARGE, _LONG = 2**19, 2**14


def _position(find: Reduction, x: Array, axis: int | None, keepdims: bool) -> Array:
    is_large = x.size >= _LARGE and x.strides[-1] == x.itemsize
    if is_large and x.device.kind == "cpu" and x.dtype.kind != "c":
        if axis is None:
            found = _position_by_blocks(find, _native.reshape(x, -1, None))
            return found[(None,) * x.ndim] if keepdims else found
        if axis in (-1, x.ndim - 1) and x.shape[-1] >= _LONG:
            found = _position_by_blocks(find, x)
            return found[..., None] if keepdims else found
    return _native.reduce(find, x, axis, keepdims)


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


def argmax(
    x: Array, /, axis: int | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The first index of the largest element, or of a NaN if there is one."""
    return deliver(
        _position(Reduction.argmax, to_array(x, "argmax"), axis, keepdims), out, "argmax"
    )


def argmin(
    x: Array, /, axis: int | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The first index of the smallest element, or of a NaN if there is one."""
    return deliver(
        _position(Reduction.argmin, to_array(x, "argmin"), axis, keepdims), out, "argmin"
    )


def _sorted(x: Array, axis: int | None, descending: bool, positions: bool) -> Array:
    name = "argsort" if positions else "sort"
    x = to_array(x, name)
    if axis is None:
        x, axis = _native.reshape(x, -1, None), 0
    axis = normalize_axis(axis, x.ndim, name)
    swap = list(range(x.ndim))
    swap[axis], swap[-1] = swap[-1], axis
    results = _native.sort(_native.permute(x, swap), descending, positions)
    return _native.permute(results[positions], swap)


def sort(
    x: Array, /, axis: int | None = -1, *, descending: bool = False, stable: bool = True
) -> Array:
    """A sorted copy."""
    return _sorted(x, axis, descending, positions=False)


def argsort(
    x: Array, /, axis: int | None = -1, *, descending: bool = False, stable: bool = True
) -> Array:
    """The indices that sort `x`."""
    return _sorted(x, axis, descending, positions=True)


def searchsorted(
    x1: Array,
    x2: Operand,
    /,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each element of `x2` would go in the sorted vector `x1`."""
    x1 = to_array(x1, "searchsorted")
    if x1.ndim != 1:
        raise ValueError(f"searchsorted: the sorted array must be a vector, not shape {x1.shape}")
    if side not in ("left", "right"):
        raise ValueError(f"searchsorted: side is 'left' or 'right', not {side!r}")
    if sorter is not None:
        x1 = take(x1, sorter)
    dtype = result_type(x1, x2 := x2 if isinstance(x2, Array) else asarray(x2, device=x1.device))
    table, values = astype(x1, dtype, copy=False), astype(x2, dtype, copy=False)
    return _native.search_sorted(table, values, side == "right")
