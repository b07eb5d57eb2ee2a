"""The methods of `Array` that are written in Python."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import (
    creation,
    elementwise,
    functions,
    indexing,
    manipulation,
    numpy_protocols,
    printing,
    products,
    searching,
    statistics,
    storage,
)
from sycl_kernels._array.info import __array_api_version__
from sycl_kernels._native import Array

_API_VERSIONS = ("2021.12", "2022.12", "2023.12", __array_api_version__)


def _namespace(x: Array, /, *, api_version: str | None = None) -> ModuleType:
    if api_version not in (None, *_API_VERSIONS):
        raise ValueError(f"the array API versions here are {_API_VERSIONS}, not {api_version!r}")
    return import_module("sycl_kernels")


def _iterate(x: Array) -> Iterator[Array]:
    return (x[index] for index in range(len(x)))


def _copy(x: Array) -> Array:
    """A copy in C order."""
    return _native.copy(x, x.dtype)


def _reshape(x: Array, *shape: Any, copy: bool | None = None) -> Array:
    """The same elements under another shape, given as one tuple or as its extents."""
    return _native.reshape(x, shape[0] if len(shape) == 1 else shape, copy)


def _transpose(x: Array, *order: Any, axes: Any = None) -> Array:
    """A view with the axes in the given order, by default reversed."""
    axes = order[0] if len(order) == 1 else order or axes
    return x.T if axes is None else _native.permute(x, axes)


def _swapaxes(x: Array, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    order = list(range(x.ndim))
    first, second = (_native.normalize_axis(axis, x.ndim, "swapaxes") for axis in (axis1, axis2))
    order[first], order[second] = second, first
    return _native.permute(x, order)


def _ravel(x: Array) -> Array:
    """The elements as a vector: a view where that is possible."""
    return _native.reshape(x, -1, None)


def _flatten(x: Array) -> Array:
    """A copy of the elements as a vector."""
    return _native.reshape(x, -1, True)


def _cumsum(x: Array, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """The running sum along an axis, or through all the elements."""
    return statistics.cumulative_sum(_ravel(x) if axis is None else x, axis=axis, dtype=dtype)


def _cumprod(x: Array, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """The running product along an axis, or through all the elements."""
    return statistics.cumulative_prod(_ravel(x) if axis is None else x, axis=axis, dtype=dtype)


def _dot(x: Array, other: Array) -> Array:
    """NumPy's `dot`: the sum of products over the last axis and the other's second to last."""
    other = _native.to_array(other, "dot")
    if x.ndim == 0 or other.ndim == 0:
        return x * other
    return x @ other if other.ndim <= 2 else products.tensordot(x, other, axes=(-1, -2))


def _round(x: Array, decimals: int = 0) -> Array:
    """Rounded to so many decimal places, by scaling, as NumPy does."""
    if decimals == 0 or (decimals > 0 and x.dtype.kind not in "fc"):
        return functions.round(x)
    scale = 10.0 ** abs(decimals)
    if decimals > 0:
        return functions.round(x * scale) / scale
    return (functions.round(x / scale) * scale).astype(x.dtype, copy=False)


def _fill(x: Array, value: complex) -> None:
    """Sets every element."""
    x[...] = value


def _view(x: Array, dtype: DTypeLike) -> Array:
    """The same bytes as another dtype."""
    return _native.reinterpret(x, dtype)


def _tolist(x: Array) -> Any:
    """The elements as nested Python lists."""
    return creation.asnumpy(x).tolist()


def install() -> None:
    borrowed = {
        creation: "astype to_device",
        elementwise: "clip",
        functions: "conj",
        indexing: "nonzero take",
        manipulation: "repeat squeeze",
        searching: "argmax argmin argsort",
        statistics: "all any max mean min prod std sum var",
    }
    for module, names in borrowed.items():
        for name in names.split():
            setattr(Array, name, getattr(module, name))
    own = (_copy, _cumprod, _cumsum, _fill, _flatten, _ravel, _reshape, _swapaxes, _tolist)
    for method in (*own, _dot, _round, _transpose, _view):
        setattr(Array, method.__name__[1:], method)
    special = {
        "__array__": numpy_protocols.to_numpy,
        "__array_function__": numpy_protocols.array_function,
        "__array_namespace__": _namespace,
        "__array_priority__": 10.0,  # Dask reads it: above NumPy's arrays and below its own
        "__array_ufunc__": numpy_protocols.array_ufunc,
        "__contains__": lambda x, value: bool(statistics.any(x == value)),
        "__copy__": _copy,
        "__deepcopy__": lambda x, memo: _copy(x),
        "__divmod__": lambda x, other: (x // other, x % other),
        "__format__": printing.to_format,
        "__iter__": _iterate,
        "__module__": "sycl_kernels",
        "__reduce__": storage.reduce_array,
        "__repr__": printing.to_repr,
        "__str__": printing.to_str,
        "imag": property(elementwise.imag),
        "mT": property(manipulation.matrix_transpose),
        "real": property(elementwise.real),
    }
    for name, member in special.items():
        setattr(Array, name, member)
