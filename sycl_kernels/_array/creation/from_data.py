"""Arrays from existing data, and their moves between the host, devices and dtypes."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.exchange import adopt
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Usm
from sycl_kernels._devices import Device, DeviceLike, resolve
from sycl_kernels._native import to_array

__all__ = ["asarray", "asnumpy", "astype", "copy", "to_device"]

_HOST_TYPES = (np.ndarray, np.generic, list, tuple, int, float, complex)


@implements(np.asarray)
def asarray(
    a: object,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    usm_type: Usm | None = None,
) -> Array:
    """An array from host data, or from another library's device array without a copy.

    Args:
        a: An array of any library, a number, a nested sequence or a buffer.
        dtype: By default that of `a`. Python's floats take the device's default float.
        device: By default that of `a`, or for host data the current device.
        copy: True always copies and False never does. By default it copies only if it must.
        usm_type: The kind of memory: "device", "shared" or "host".

    Returns:
        `a` itself, if it is already such an array. Host data is always copied.

    Raises:
        TypeError: The elements are not numbers of a type that the device has, or are masked.
        ValueError: A copy is needed, and `copy` is False.

    Examples:
        >>> sk.asarray([[1, 2], [3, 4]], dtype=sk.float32).tolist()
        [[1.0, 2.0], [3.0, 4.0]]
    """
    may_copy = copy is None or copy
    x = a if isinstance(a, Array) else None if isinstance(a, _HOST_TYPES) else adopt(a)
    if x is None:
        if not may_copy:
            raise ValueError("asarray: host data cannot reach a device without a copy")
        return _from_host(a, dtype, resolve(device), usm_type or "device")

    result = x if dtype is None else astype(x, dtype, copy=False)
    if device is not None or usm_type is not None:
        result = to_device(result, x.device if device is None else device, usm_type=usm_type)
    if result is not x and not may_copy:
        raise ValueError("asarray: another dtype, device or usm_type needs a copy")
    return _native.copy(x, x.dtype) if copy and result is x else result


@implements(np.array)
def _numpy_array(
    object: object,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    device: DeviceLike | None = None,
) -> Array:
    """For `like=`, with which Dask makes small arrays to go with ours."""
    return asarray(object, dtype, device=device, copy=copy)


def _from_host(obj: object, dtype: DTypeLike | None, device: Device, usm_type: Usm) -> Array:
    if isinstance(obj, np.ndarray) and hasattr(obj, "mask"):  # importing np.ma would be slow
        raise TypeError("asarray: a masked array would lose its mask; pass its .filled(value)")
    host = np.asarray(obj, None if dtype is None else _native.to_dtype(dtype))
    is_typed = dtype is not None or hasattr(obj, "dtype")
    dtype = _native.to_dtype(host.dtype)
    if not is_typed:
        dtype = dtypes.held_by(device, dtype)
    if host.flags.f_contiguous and not host.flags.c_contiguous:
        # The device transposes much faster than the host.
        return _native.contiguous(_from_host(host.T, dtype, device, usm_type).T)
    result = _native.empty(host.shape, dtype, device.engine, usm_type)
    _native.upload(np.asarray(host, dtype, order="C"), result)
    return result


def beside(x: Array, value: object, dtype: DTypeLike | None = None) -> Array:
    """Host data, copied to the device of `x`. An array stays put, so that mixing devices raises."""
    return value if isinstance(value, Array) else asarray(value, dtype, device=x.device)


def asnumpy(x: Array, /) -> NDArray[Any]:
    """A copy on the host, once the work that makes `x` has ended.

    Args:
        x: An array of ours or another library's, or host data.

    Returns:
        A new NumPy array.

    Examples:
        >>> sk.asnumpy(sk.arange(3))
        array([0, 1, 2])
    """
    if isinstance(x, _HOST_TYPES):
        return np.array(x)
    x = to_array(x, "asnumpy")
    host = np.empty(x.shape, x.dtype)
    _native.download(x, host)
    return host


def to_device(
    x: Array, device: DeviceLike, /, *, stream: None = None, usm_type: Usm | None = None
) -> Array:
    """The array on another device, or in another kind of memory.

    Args:
        x: The array.
        device: Where it goes.
        stream: Must be None, since a device has one queue.
        usm_type: "device", "shared" or "host". By default that of `x`.

    Returns:
        `x` itself if it is there already, and otherwise a copy.

    Raises:
        ValueError: A stream is given.

    Examples:
        >>> x = sk.arange(3)
        >>> x.to_device(x.device) is x
        True
    """
    if stream is not None:
        raise ValueError("to_device: a device has one queue, so `stream` must be None")
    x, target = to_array(x, "to_device"), resolve(device)
    if target == x.device and usm_type in (None, x.usm_type):
        return x
    return _native.to_device(x, target.engine, usm_type or x.usm_type)


@implements(np.astype)
def astype(
    x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None
) -> Array:
    """The elements converted to another dtype. Floats become integers by truncation.

    Args:
        x: The array.
        dtype: The type of the result.
        copy: If False, the result is `x` itself when nothing has to change.
        device: Where the result goes. By default the device of `x`.

    Returns:
        An array of the shape of `x`.

    Raises:
        TypeError: `x` is complex and `dtype` real, which would lose the imaginary part.

    Examples:
        >>> sk.astype(sk.asarray([1.7, -1.7]), sk.int8).tolist()
        [1, -1]
    """
    x, dtype = _native.to_operand(x, "astype"), _native.to_dtype(dtype)
    if x.dtype.kind == "c" and dtype.kind not in "cb":
        raise TypeError(f"astype: {dtype} would lose the imaginary part; take real or abs first")
    result = x if dtype == x.dtype else _native.copy(x, dtype)
    if device is not None:
        result = to_device(result, device)
    return _native.copy(x, dtype) if copy and result is x else result


@implements(np.copy)
def copy(a: Array) -> Array:
    """A copy on the same device.

    Args:
        a: The array.

    Returns:
        A new array, in C order whatever the layout of `a`.

    Examples:
        >>> x = sk.arange(3)
        >>> x.copy()[0] = 9
        >>> x.tolist()
        [0, 1, 2]
    """
    a = to_array(a, "copy")
    return _native.copy(a, a.dtype)
