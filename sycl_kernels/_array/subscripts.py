"""`x[key]` for keys with masks and integer arrays, by NumPy's rules."""

from typing import Any, NamedTuple

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.creation.from_data import asarray
from sycl_kernels._array.indexing import as_index_array, gather, nonzero
from sycl_kernels._array.types import Array

_BASIC = (int, slice, type(None), type(...), np.integer)


class _Selection(NamedTuple):
    view: Array
    """The array after the key's slices and integers."""
    indices: dict[int, Array]
    """By axis of `view`, shaped to broadcast against `origins`."""
    origins: Array
    is_by_masks: bool
    """Masks, unlike integer arrays, cannot select an element twice."""

    def offsets(self) -> Array:
        offsets = None
        for axis, indices in self.indices.items():
            offsets = _native.locate(self.view, axis, indices, offsets)
        assert offsets is not None
        return offsets


def _as_index(item: object, x: Array) -> Any:
    if isinstance(item, Array) or (isinstance(item, _BASIC) and not isinstance(item, bool)):
        return item
    if not isinstance(item, list | tuple | range | bool) and not hasattr(item, "shape"):
        raise IndexError(f"an index is an integer, slice, None, ... or array, not {item!r}")
    return as_index_array(item, x)


def _axes_taken(item: object) -> int:
    if isinstance(item, Array) and item.dtype.kind == "b":
        return item.ndim
    return item is not None and item is not ...


def _index_by_mask(view: Array, axis: int, mask: Array) -> tuple[Array, tuple[Array, ...]]:
    """The view, with the mask's axes merged where its strides allow, and their indices."""
    before, covered = view.shape[:axis], view.shape[axis : axis + mask.ndim]
    if any(own not in (0, extent) for own, extent in zip(mask.shape, covered, strict=True)):
        raise IndexError(f"a mask of shape {mask.shape} does not fit axes of shape {covered}")
    if mask.size == 0:  # which the standard lets stand for an axis of any extent
        view = view[(*map(slice, before), *map(slice, mask.shape))]
    try:
        merged = _native.reshape(view, (*before, mask.size, *view.shape[axis + mask.ndim :]), False)
    except ValueError:
        return view, nonzero(mask)
    return merged, (_native.flat_nonzero(mask),)


def _selection(x: Array, key: object) -> _Selection:
    items = [_as_index(item, x) for item in (key if isinstance(key, tuple) else (key,))]
    whole = slice(None)
    basic = [[whole] * _axes_taken(item) if isinstance(item, Array) else [item] for item in items]
    if not any(item is ... for item in items):
        basic.append([...])  # or an integer on every axis would give a copy
    view = x[tuple(item for part in basic for item in part)]

    axis, indices = 0, dict[int, Array]()
    for item in items:
        if isinstance(item, Array):
            arrays: tuple[Array, ...] = (item,)
            if item.dtype.kind == "b":
                view, arrays = _index_by_mask(view, axis, item)
            indices.update(enumerate(arrays, axis))
            axis += len(arrays)
        elif item is ...:
            axis += x.ndim - sum(map(_axes_taken, items))
        elif item is None or isinstance(item, slice):
            axis += 1

    try:
        rank = len(np.broadcast_shapes(*(array.shape for array in indices.values())))
    except ValueError:
        shapes = [array.shape for array in indices.values()]
        raise IndexError(f"index arrays of shapes {shapes} do not broadcast together") from None
    # The indexed axes stay in place if they are neighbours in the key, and otherwise go first.
    places = [i for i, item in enumerate(items) if isinstance(item, Array | int | np.integer)]
    position = min(indices) if places[-1] - places[0] < len(places) else 0
    trailing = (..., *(None,) * (view.ndim - len(indices) - position))
    return _Selection(
        view,
        {axis: array[trailing] for axis, array in indices.items()},
        _native.origins(view, tuple(indices), position, rank),
        all(item.dtype.kind == "b" for item in items if isinstance(item, Array)),
    )


def select(x: Array, key: object) -> Array:
    """`x[key]`, for a key that holds an index array."""
    if isinstance(key, Array) and key.dtype.kind != "b" and x.ndim:
        return gather(x, key, 0)
    selection = _selection(x, key)
    if len(selection.indices) > 1:
        return _native.gather(selection.origins, selection.offsets())
    ((axis, indices),) = selection.indices.items()
    return _native.gather_along(selection.origins, indices, selection.view, axis)


def as_assigned(x: Array, value: object, ndim: int) -> Array:
    """`value` as an array that may be assigned to `ndim` dimensions of `x`."""
    if not isinstance(value, Array):
        value = asarray(value, None if hasattr(value, "dtype") else x.dtype, device=x.device)
    if value.dtype.kind == "c" and x.dtype.kind not in "cb":
        raise TypeError(f"assignment: {x.dtype} would lose the imaginary part; take real first")
    while value.ndim > ndim and value.shape[0] == 1:
        value = value[0, ...]
    return value


def replace(x: Array, key: Any, value: Any, *, distinct: bool = False) -> None:
    """`x[key] = value`, for a key that holds an index array.

    A repeated index gets its last value. `distinct` promises that there is none, which is faster.
    """
    is_mask = isinstance(key, Array) and key.dtype.kind == "b" and key.shape == x.shape
    if is_mask and type(value) in (bool, int, float):
        # One pass, with no wait to learn how many elements there are.
        fits = x.dtype.kind in "fc" or (x.dtype.kind != "b" and type(value) is not float)
        functions.where(key, value if fits else as_assigned(x, value, 0), x, out=x)
        return
    selection = _selection(x, key)
    if type(value) not in (bool, int, float, complex):
        value = as_assigned(x, value, selection.origins.ndim)
    distinct = distinct or selection.is_by_masks
    _native.scatter(selection.origins, selection.offsets(), value, x, distinct)
