"""Arrays from a shape and a value."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.arguments import to_integers
from sycl_kernels._array.creation.from_data import asarray
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Shape, Usm
from sycl_kernels._devices import DeviceLike, resolve

__all__ = ["empty", "empty_like", "full", "full_like", "ones", "ones_like", "zeros", "zeros_like"]

Order: TypeAlias = Literal["K", "A", "C", "F"] | None

_NUMBERS = (bool, int, float, complex)


@implements(np.empty)
def empty(
    shape: Shape,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array whose elements are not yet set.

    Args:
        shape: The extent of each axis, or of the only one.
        dtype: By default `float64`, or `float32` on a device without it.
        device: By default the current device.
        usm_type: The kind of memory: "device", "shared" or "host".

    Returns:
        A new array in C order.

    Raises:
        ValueError: An extent is negative.
        MemoryError: The device has no room.

    Examples:
        >>> sk.empty((2, 3)).shape
        (2, 3)
    """
    return _native.empty(shape, dtype, resolve(device).engine, usm_type)


@implements(np.zeros)
def zeros(
    shape: Shape,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array of zeros.

    Args:
        shape: The extent of each axis, or of the only one.
        dtype: By default `float64`, or `float32` on a device without it.
        device: By default the current device.
        usm_type: The kind of memory: "device", "shared" or "host".

    Returns:
        A new array in C order.

    Examples:
        >>> sk.zeros(3, sk.int32).tolist()
        [0, 0, 0]
    """
    result = _native.empty(shape, dtype, resolve(device).engine, usm_type)
    result[...] = 0
    return result


@implements(np.ones)
def ones(
    shape: Shape,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array of ones.

    Args:
        shape: The extent of each axis, or of the only one.
        dtype: By default `float64`, or `float32` on a device without it.
        device: By default the current device.
        usm_type: The kind of memory: "device", "shared" or "host".

    Returns:
        A new array in C order.

    Examples:
        >>> sk.ones((1, 2)).tolist()
        [[1.0, 1.0]]
    """
    result = _native.empty(shape, dtype, resolve(device).engine, usm_type)
    result[...] = 1
    return result


@implements(np.full)
def full(
    shape: Shape,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array with every element set to one value.

    Args:
        shape: The extent of each axis, or of the only one.
        fill_value: A number, or an array or list that broadcasts to the shape.
        dtype: By default that of `fill_value`.
        device: By default that of `fill_value`, or else the current device.
        usm_type: The kind of memory: "device", "shared" or "host".

    Returns:
        A new array in C order.

    Raises:
        OverflowError: `dtype` cannot hold a Python integer.

    Examples:
        >>> sk.full(3, 7).tolist()
        [7, 7, 7]
    """
    if type(fill_value) not in _NUMBERS:
        wanted = None if hasattr(fill_value, "dtype") else dtype
        fill_value = asarray(fill_value, wanted, device=device)
        device, dtype = fill_value.device, fill_value.dtype if dtype is None else dtype
    elif dtype is None:
        dtype = dtypes.default_for(fill_value, resolve(device))
    result = _native.empty(shape, dtype, resolve(device).engine, usm_type)
    result[...] = fill_value
    return result


def _like(
    operation: str,
    x: Array,
    dtype: DTypeLike | None,
    order: Order,
    shape: Shape | None,
    device: DeviceLike | None,
) -> Array:
    x = _native.to_array(x, operation)
    engine = resolve(x.device if device is None else device).engine
    shape, dtype = x.shape if shape is None else shape, x.dtype if dtype is None else dtype
    if order in ("K", "A", "C", None):
        return _native.empty(shape, dtype, engine, x.usm_type)
    if order != "F":
        raise ValueError(f"{operation}: order is 'K', 'A', 'C' or 'F', not {order!r}")
    backwards = to_integers(shape, f"{operation}: an extent")[::-1]
    return _native.empty(backwards, dtype, engine, x.usm_type).T


@implements(np.empty_like)
def empty_like(
    prototype: Array,
    /,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    *,
    shape: Shape | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """An array like another, whose elements are not yet set.

    Args:
        prototype: The array whose shape, dtype, device and `usm_type` are the defaults.
        dtype: Another dtype.
        order: "F" lays the result out in Fortran order, and the others in C order.
        shape: Another shape.
        device: Another device.

    Returns:
        A new array.

    Examples:
        >>> sk.empty_like(sk.arange(3)).dtype
        dtype('int64')
    """
    return _like("empty_like", prototype, dtype, order, shape, device)


@implements(np.zeros_like)
def zeros_like(
    a: Array,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    *,
    shape: Shape | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """An array like another, of zeros.

    Args:
        a: The array whose shape, dtype, device and `usm_type` are the defaults.
        dtype: Another dtype.
        order: "F" lays the result out in Fortran order, and the others in C order.
        shape: Another shape.
        device: Another device.

    Returns:
        A new array.

    Examples:
        >>> sk.zeros_like(sk.arange(3)).tolist()
        [0, 0, 0]
    """
    result = _like("zeros_like", a, dtype, order, shape, device)
    result[...] = 0
    return result


@implements(np.ones_like)
def ones_like(
    a: Array,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    *,
    shape: Shape | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """An array like another, of ones.

    Args:
        a: The array whose shape, dtype, device and `usm_type` are the defaults.
        dtype: Another dtype.
        order: "F" lays the result out in Fortran order, and the others in C order.
        shape: Another shape.
        device: Another device.

    Returns:
        A new array.

    Examples:
        >>> sk.ones_like(sk.arange(3), shape=2).tolist()
        [1, 1]
    """
    result = _like("ones_like", a, dtype, order, shape, device)
    result[...] = 1
    return result


@implements(np.full_like)
def full_like(
    a: Array,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: Order = "K",
    *,
    shape: Shape | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """An array like another, with every element set to one value.

    Args:
        a: The array whose shape, dtype, device and `usm_type` are the defaults.
        fill_value: A number, or an array or list that broadcasts. It is converted to the dtype.
        dtype: Another dtype.
        order: "F" lays the result out in Fortran order, and the others in C order.
        shape: Another shape.
        device: Another device.

    Returns:
        A new array.

    Raises:
        OverflowError: The dtype cannot hold the number.

    Examples:
        >>> sk.full_like(sk.arange(3), 2.7).tolist()
        [2, 2, 2]
    """
    result = _like("full_like", a, dtype, order, shape, device)
    result[...] = fill_value
    return result
