"""Sorting and searching. NaNs sort last, and every sort is stable."""

from typing import Literal

from sycl_kernels import _native
from sycl_kernels._array.creation import asarray, astype
from sycl_kernels._array.dtypes import result_type
from sycl_kernels._array.indexing import take
from sycl_kernels._array.statistics import deliver
from sycl_kernels._array.types import Operand
from sycl_kernels._native import Array, Reduction, normalize_axis, to_array

__all__ = ["argmax", "argmin", "argsort", "searchsorted", "sort"]


def argmax(
    x: Array, /, axis: int | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The first index of the largest element, or of a NaN if there is one."""
    found = _native.reduce(Reduction.argmax, to_array(x, "argmax"), axis, keepdims)
    return deliver(found, out, "argmax")


def argmin(
    x: Array, /, axis: int | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The first index of the smallest element, or of a NaN if there is one."""
    found = _native.reduce(Reduction.argmin, to_array(x, "argmin"), axis, keepdims)
    return deliver(found, out, "argmin")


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
