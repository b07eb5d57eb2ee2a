"""The parts of complex numbers."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.creation.from_shape import zeros_like
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array

__all__ = ["imag", "real"]


def _parts(x: Array) -> Array:
    return _native.reinterpret(x[..., None], x.dtype.char.lower())


@implements(np.real)
def real(val: Array) -> Array:
    """The real part, which is also `val.real`.

    Args:
        val: The array.

    Returns:
        A view of a complex array, and any other array itself.

    Examples:
        >>> sk.real(sk.asarray([1 + 2j])).tolist()
        [1.0]
    """
    x = _native.to_array(val, "real")
    return _parts(x)[..., 0] if x.dtype.kind == "c" else x


@implements(np.imag)
def imag(val: Array) -> Array:
    """The imaginary part, which is also `val.imag`.

    Args:
        val: The array.

    Returns:
        A view of a complex array, and read-only zeros for any other.

    Examples:
        >>> sk.imag(sk.asarray([1 + 2j])).tolist()
        [2.0]
    """
    x = _native.to_array(val, "imag")
    return _parts(x)[..., 1] if x.dtype.kind == "c" else _native.read_only(zeros_like(x))
