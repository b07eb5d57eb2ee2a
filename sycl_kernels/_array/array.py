"""`Array`: its methods, and the protocols that it speaks. Operators are the native base's."""

from __future__ import annotations

import sys
from collections.abc import Iterator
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
)
from sycl_kernels._array.exchange import adopt, cuda, dlpack, usm
from sycl_kernels._array.info import __array_api_version__
from sycl_kernels._array.types import Operand
from sycl_kernels._pickling import reduced, restores

_API_VERSIONS = ("2021.12", "2022.12", "2023.12", __array_api_version__)


class Array(_native.Array):
    """An array on a device. Make one with `asarray`, `zeros` and the like."""

    __module__ = "sycl_kernels"
    __slots__ = ()
    __array_priority__ = 10.0  # Dask reads it: above NumPy's arrays and below its own

    all = statistics.all
    any = statistics.any
    argmax = searching.argmax
    argmin = searching.argmin
    argsort = searching.argsort
    astype = creation.astype
    clip = elementwise.clip
    conj = functions.conj
    max = statistics.max
    mean = statistics.mean
    min = statistics.min
    nonzero = indexing.nonzero
    prod = statistics.prod
    repeat = manipulation.repeat
    squeeze = manipulation.squeeze
    std = statistics.std
    sum = statistics.sum
    take = indexing.take
    to_device = creation.to_device
    var = statistics.var

    @property
    def real(self) -> Array:
        """The real part, as a view."""
        return elementwise.real(self)

    @property
    def imag(self) -> Array:
        """The imaginary part: a view of a complex array, and zeros for any other."""
        return elementwise.imag(self)

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        return manipulation.matrix_transpose(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Array", creation.asnumpy(self), self.usm_type)

    def copy(self) -> Array:
        """A copy in C order."""
        return _native.copy(self, self.dtype)

    def reshape(self, *shape: Any, copy: bool | None = None) -> Array:
        """The same elements under another shape, given as one tuple or as its extents."""
        return _native.reshape(self, shape[0] if len(shape) == 1 else shape, copy)

    def transpose(self, *order: Any, axes: Any = None) -> Array:
        """A view with the axes in the given order, by default reversed."""
        axes = order[0] if len(order) == 1 else order or axes
        return self.T if axes is None else _native.permute(self, axes)

    def swapaxes(self, axis1: int, axis2: int) -> Array:
        """A view with two axes swapped."""
        order = list(range(self.ndim))
        first, second = (
            _native.normalize_axis(axis, self.ndim, "swapaxes") for axis in (axis1, axis2)
        )
        order[first], order[second] = second, first
        return _native.permute(self, order)

    def ravel(self) -> Array:
        """The elements as a vector: a view where that is possible."""
        return _native.reshape(self, -1, None)

    def flatten(self) -> Array:
        """A copy of the elements as a vector."""
        return _native.reshape(self, -1, True)

    def cumsum(self, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
        """The running sum along an axis, or through all the elements."""
        return statistics.cumulative_sum(
            self.ravel() if axis is None else self, axis=axis, dtype=dtype
        )

    def cumprod(self, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
        """The running product along an axis, or through all the elements."""
        return statistics.cumulative_prod(
            self.ravel() if axis is None else self, axis=axis, dtype=dtype
        )

    def dot(self, other: Array) -> Array:
        """NumPy's `dot`: the sum of products over the last axis and the other's second to last."""
        other = _native.to_array(other, "dot")
        if self.ndim == 0 or other.ndim == 0:
            return self * other
        return self @ other if other.ndim <= 2 else products.tensordot(self, other, axes=(-1, -2))

    def round(self, decimals: int = 0) -> Array:
        """Rounded to so many decimal places, by scaling, as NumPy does."""
        if decimals == 0 or (decimals > 0 and self.dtype.kind not in "fc"):
            return functions.round(self)
        scale = 10.0 ** abs(decimals)
        if decimals > 0:
            return functions.round(self * scale) / scale
        return (functions.round(self / scale) * scale).astype(self.dtype, copy=False)

    def fill(self, value: complex) -> None:
        """Sets every element."""
        self[...] = value

    def view(self, dtype: DTypeLike) -> Array:
        """The same bytes as another dtype."""
        return _native.reinterpret(self, dtype)

    def tolist(self) -> Any:
        """The elements as nested Python lists."""
        return creation.asnumpy(self).tolist()

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool(statistics.any(self == value))

    def __divmod__(self, other: Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy()

    __copy__ = copy
    __format__ = printing.to_format
    __repr__ = printing.to_repr
    __str__ = printing.to_str

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, *_API_VERSIONS):
            raise ValueError(
                f"the array API versions here are {_API_VERSIONS}, not {api_version!r}"
            )
        return sys.modules[Array.__module__]

    __array__ = numpy_protocols.to_numpy
    __array_function__ = numpy_protocols.array_function
    __array_ufunc__ = numpy_protocols.array_ufunc
    __dlpack__ = dlpack.export
    __dlpack_device__ = dlpack.device_of

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return cuda.interface(self)

    @property
    def __sycl_usm_array_interface__(self) -> dict[str, Any]:
        return usm.interface(self)

    # The native base calls these for foreign operands, index arrays and host values.
    _adopt = staticmethod(adopt)
    _equality = staticmethod(lambda other, equal: NotImplemented)
    _select = indexing.select
    _replace = indexing.replace
    _as_assigned = indexing.as_assigned


_native.set_array_type(Array)


@restores("Array")
def _restore(host: object, usm_type: Any) -> _native.Array:
    """An array travels as host data, and lands on the receiver's current device."""
    return creation.asarray(host, usm_type=usm_type)
