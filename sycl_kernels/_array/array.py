"""`Array`: its methods, and the protocols that it speaks. Operators are the native base's."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import (
    functions,
    indexing,
    logic,
    numpy_protocols,
    overlap,
    printing,
    products,
    searching,
    sorting,
    statistics,
    subscripts,
)
from sycl_kernels._array.creation import from_data
from sycl_kernels._array.exchange import adopt, cuda, dlpack, usm
from sycl_kernels._array.info import __array_api_version__
from sycl_kernels._array.manipulation import shape as shapes
from sycl_kernels._array.manipulation import tiling, transposition
from sycl_kernels._array.mathematics import complex_numbers, extrema, rounding, sums
from sycl_kernels._array.types import Operand
from sycl_kernels._pickling import reduced, restores

_API_VERSIONS = ("2021.12", "2022.12", "2023.12", __array_api_version__)


def _set_transpose(name: str) -> Any:
    """`x.T += 1` ends by assigning the view that it changed, which must not fail after the fact."""

    def setter(x: Array, value: object) -> None:
        view = getattr(x, name)
        if not isinstance(value, Array) or overlap.footprint(value) != overlap.footprint(view):
            raise AttributeError(f"`{name}` cannot be replaced; write x.{name}[...] = value")

    return setter


class Array(_native.Array):
    """An array on a device, which behaves as NumPy's does.

    Make one with `asarray`, `zeros` and the like. Operations run on its device and return once they
    are queued; reading a value waits for them. Operators take arrays of the same device and
    numbers. Indexing is NumPy's, with a 0-dimensional array where NumPy has a scalar: `x[i, j]` is
    a copy, and `x[i, j, ...]` the view. A method with the name of a function is that function.

    Examples:
        >>> x = sk.arange(6).reshape(2, 3)
        >>> x[x > 3] = 0
        >>> (x + 1).sum(axis=0).tolist()
        [5, 3, 4]
    """

    __module__ = "sycl_kernels"
    __slots__ = ()
    __array_priority__ = 10.0  # Dask reads it: above NumPy's arrays and below its own

    all = logic.all
    any = logic.any
    argmax = searching.argmax
    argmin = searching.argmin
    argsort = sorting.argsort
    astype = from_data.astype
    clip = extrema.clip
    copy = from_data.copy
    cumprod = sums.cumprod
    cumsum = sums.cumsum
    dot = products.dot
    max = extrema.max
    mean = statistics.mean
    min = extrema.min
    nonzero = indexing.nonzero
    prod = sums.prod
    ravel = shapes.ravel
    repeat = tiling.repeat
    round = rounding.round
    squeeze = shapes.squeeze
    std = statistics.std
    sum = sums.sum
    swapaxes = transposition.swapaxes
    take = indexing.take
    to_device = from_data.to_device
    var = statistics.var

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped, as `matrix_transpose` gives."""
        return transposition.matrix_transpose(self)

    if not TYPE_CHECKING:  # to which they are read-only
        T = _native.Array.T.setter(_set_transpose("T"))
        mT = mT.setter(_set_transpose("mT"))

    @property
    def real(self) -> Array:
        """The real part, as the function `real` gives it. Assigning to it sets the elements."""
        return complex_numbers.real(self)

    @real.setter
    def real(self, value: Operand) -> None:
        self.real[...] = value

    @property
    def imag(self) -> Array:
        """The imaginary part, as the function `imag` gives it. A complex array's can be set."""
        return complex_numbers.imag(self)

    @imag.setter
    def imag(self, value: Operand) -> None:
        if self.dtype.kind != "c":
            raise TypeError(f"imag: an array of {self.dtype} has no imaginary part to set")
        self.imag[...] = value

    def conj(self, out: Array | None = None) -> Array:
        """The complex conjugate.

        Args:
            out: An array to hold the result.

        Returns:
            A new array, or `out`. As in NumPy, a real array returns itself.

        Examples:
            >>> sk.asarray([1 + 2j]).conj().tolist()
            [(1-2j)]
        """
        return self if self.dtype.kind != "c" and out is None else functions.conj(self, out)

    def fill(self, value: Operand) -> None:
        """Sets every element.

        Args:
            value: A number, which is converted to the dtype.

        Raises:
            ValueError: The array is read-only.

        Examples:
            >>> x = sk.empty(2, sk.int8)
            >>> x.fill(7)
            >>> x.tolist()
            [7, 7]
        """
        self[...] = value

    def flatten(self) -> Array:
        """The elements as a vector, in C order.

        Returns:
            Always a copy, unlike `ravel`.

        Examples:
            >>> sk.ones((2, 3)).flatten().shape
            (6,)
        """
        return _native.reshape(self, -1, True)

    def reshape(self, *shape: Any, copy: bool | None = None) -> Array:
        """The same elements under another shape, as the function `reshape` gives them.

        Args:
            *shape: The extents, or one tuple of them.
            copy: True always copies and False never does.

        Returns:
            A view if the strides allow one, and otherwise a copy.

        Raises:
            ValueError: The sizes differ, or a copy is needed and `copy` is False.

        Examples:
            >>> sk.arange(6).reshape(2, -1).shape
            (2, 3)
        """
        copy = None if copy is None else bool(copy)
        return _native.reshape(self, shape[0] if len(shape) == 1 else shape, copy)

    def tolist(self) -> Any:
        """The elements on the host, once the work that makes them has ended.

        Returns:
            Nested lists of Python numbers, or one number if there are no dimensions.

        Examples:
            >>> sk.eye(2, dtype=sk.int8).tolist()
            [[1, 0], [0, 1]]
        """
        return from_data.asnumpy(self).tolist()

    def transpose(self, *order: Any, axes: Any = None) -> Array:
        """The array with its axes in another order, as `permute_dims` gives it.

        Args:
            *order: The axes, or one tuple of them. By default they are reversed.
            axes: That tuple, by name.

        Returns:
            A view.

        Raises:
            ValueError: The order does not name each axis once.

        Examples:
            >>> sk.ones((2, 3, 4)).transpose(1, 2, 0).shape
            (3, 4, 2)
        """
        return transposition.permute_dims(self, order[0] if len(order) == 1 else order or axes)

    def view(self, dtype: DTypeLike | None = None) -> Array:
        """The same bytes as another dtype.

        Args:
            dtype: By default the array's own. With another size, the last axis changes its extent.

        Returns:
            A view.

        Raises:
            ValueError: The sizes differ, and the last axis is not contiguous or does not divide.
            TypeError: `dtype` is not in the host's byte order.

        Examples:
            >>> sk.asarray([-1], sk.int16).view(sk.uint8).tolist()
            [255, 255]
        """
        return _native.reinterpret(self, self.dtype if dtype is None else dtype)

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, value: Any) -> bool:
        matches: Any = self == value
        return bool(logic.any(matches) if isinstance(matches, Array) else matches)

    def __divmod__(self, other: Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: complex) -> tuple[Array, Array]:
        return other // self, other % self

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Array", from_data.asnumpy(self), self.usm_type)

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy()

    __copy__ = from_data.copy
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

    # The native base calls these for foreign operands, `==` with objects, indices and host values.
    _adopt = staticmethod(adopt)
    _equality = logic.equality
    _select = subscripts.select
    _replace = subscripts.replace
    _as_assigned = subscripts.as_assigned


_native.set_array_type(Array)
# To `help` and the reference, the two halves are one class.
_native.Array.__module__ = Array.__module__


@restores("Array")
def _restore(host: object, usm_type: Any) -> _native.Array:
    """An array travels as host data, and lands on the receiver's current device."""
    return from_data.asarray(host, usm_type=usm_type)
