"""Making arrays, and moving them between the host and the devices."""

import math
import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.exchange import adopt
from sycl_kernels._array.types import Array, Shape, Usm
from sycl_kernels._devices import Device, DeviceLike, resolve
from sycl_kernels._native import to_array

__all__ = [
    "arange", "asarray", "asnumpy", "astype", "empty", "empty_like", "eye", "full", "full_like",
    "linspace", "meshgrid", "ones", "ones_like", "to_device", "tril", "triu", "zeros", "zeros_like",
]  # fmt: skip

_HOST_TYPES = (np.ndarray, np.generic, list, tuple, int, float, complex)


def asarray(
    obj: object,
    /,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    usm_type: Usm | None = None,
) -> Array:
    """An array from host data, or from another library's device array without a copy."""
    x = obj if isinstance(obj, Array) else None if isinstance(obj, _HOST_TYPES) else adopt(obj)
    if x is None:
        if copy is False:
            raise ValueError("asarray: host data cannot reach a device without a copy")
        return _from_host(obj, dtype, resolve(device), usm_type or "device")

    result = x if dtype is None else astype(x, dtype, copy=False)
    if device is not None or usm_type is not None:
        result = to_device(result, device or x.device, usm_type=usm_type)
    if result is not x and copy is False:
        raise ValueError("asarray: another dtype, device or usm_type needs a copy")
    return _native.copy(x, x.dtype) if copy and result is x else result


def _from_host(obj: object, dtype: DTypeLike | None, device: Device, usm_type: Usm) -> Array:
    if isinstance(obj, np.ndarray) and hasattr(obj, "mask"):  # importing np.ma would be slow
        raise TypeError("asarray: a masked array would lose its mask; pass its .filled(value)")
    host = np.asarray(obj, None if dtype is None else _native.to_dtype(dtype))
    if dtype is None and host.dtype.kind in "fc" and not hasattr(obj, "dtype"):
        dtype = dtypes.default_for(host.dtype.type().item(), device)
    dtype = _native.to_dtype(host.dtype if dtype is None else dtype)
    if host.flags.f_contiguous and not host.flags.c_contiguous:
        # The device transposes much faster than the host.
        return _native.contiguous(_from_host(host.T, dtype, device, usm_type).T)
    result = _native.empty(host.shape, dtype, device.engine, usm_type)
    _native.upload(np.asarray(host, dtype, order="C"), result)
    return result


def asnumpy(x: Array, /) -> NDArray[Any]:
    """A copy on the host, once the work that makes `x` has ended."""
    if isinstance(x, _HOST_TYPES):
        return np.asarray(x)
    x = to_array(x, "asnumpy")
    host = np.empty(x.shape, x.dtype)
    _native.download(x, host)
    return host


def to_device(
    x: Array, device: DeviceLike, /, *, stream: None = None, usm_type: Usm | None = None
) -> Array:
    """`x` itself if it is on that device, and otherwise a copy there."""
    if stream is not None:
        raise ValueError("to_device: a device has one queue, so `stream` must be None")
    x, target = to_array(x, "to_device"), resolve(device)
    if target == x.device and usm_type in (None, x.usm_type):
        return x
    return _native.to_device(x, target.engine, usm_type or x.usm_type)


def astype(
    x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None
) -> Array:
    """`x` converted to `dtype`. With `copy=False`, `x` itself if nothing has to change."""
    x, dtype = _native.to_operand(x, "astype"), _native.to_dtype(dtype)
    if x.dtype.kind == "c" and dtype.kind not in "cb":
        raise TypeError(f"astype: {dtype} would lose the imaginary part; take real or abs first")
    result = x if dtype == x.dtype else _native.copy(x, dtype)
    if device is not None:
        result = to_device(result, device)
    return _native.copy(x, dtype) if copy and result is x else result


def empty(
    shape: Shape,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array whose elements are not yet set."""
    return _native.empty(shape, dtype, resolve(device).engine, usm_type)


def full(
    shape: Shape,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array with every element set to `fill_value`."""
    if not isinstance(fill_value, int | float | complex):
        fill_value = asarray(fill_value, device=device)
        device, dtype = fill_value.device, fill_value.dtype if dtype is None else dtype
    elif dtype is None:
        dtype = dtypes.default_for(fill_value, resolve(device))
    result = _native.empty(shape, dtype, resolve(device).engine, usm_type)
    result[...] = fill_value
    return result


def zeros(
    shape: Shape,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array of zeros."""
    result = _native.empty(shape, dtype, resolve(device).engine, usm_type)
    result[...] = 0
    return result


def ones(
    shape: Shape,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """An array of ones."""
    result = _native.empty(shape, dtype, resolve(device).engine, usm_type)
    result[...] = 1
    return result


def empty_like(
    x: Array, /, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
) -> Array:
    """`empty`, with the shape of `x` and by default its dtype and device."""
    x = to_array(x, "empty_like")
    engine = resolve(device or x.device).engine
    return _native.empty(x.shape, x.dtype if dtype is None else dtype, engine, x.usm_type)


def full_like(
    x: Array,
    /,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
) -> Array:
    """`full`, with the shape of `x` and by default its dtype and device."""
    result = empty_like(x, dtype, device=device)
    result[...] = fill_value
    return result


def zeros_like(
    x: Array, /, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
) -> Array:
    """`zeros`, with the shape of `x` and by default its dtype and device."""
    return full_like(x, 0, dtype, device=device)


def ones_like(
    x: Array, /, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
) -> Array:
    """`ones`, with the shape of `x` and by default its dtype and device."""
    return full_like(x, 1, dtype, device=device)


def _number(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """The values from `start`, by `step`, up to but without `stop`."""
    first, end = (0, _number(start)) if stop is None else (_number(start), _number(stop))
    step, target = _number(step), resolve(device)
    if step == 0 or not math.isfinite(first + end + step):
        raise ValueError(f"arange: cannot count from {first} to {end} in steps of {step}")
    whole = isinstance(first + end + step, int)
    count = max(0, -((first - end) // step) if whole else math.ceil((end - first) / step))
    dtype = dtypes.default_for(first + end + step, target) if dtype is None else dtype
    dtype = _native.to_dtype(dtype)
    if count and dtype.kind in "iu":
        limits, last = np.iinfo(dtype), first + (count - 1) * step
        if min(first, last) < limits.min or max(first, last) > limits.max:
            raise OverflowError(f"arange: {first} to {last} is out of range for {dtype}")
    return _native.ramp(count, first, step if count > 1 else 0, dtype, target.engine, usm_type)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced values from `start` to `stop`."""
    start, stop, target = _number(start), _number(stop), resolve(device)
    dtype = dtypes.default_for(1.0 * start * stop, target) if dtype is None else dtype
    dtype = _native.to_dtype(dtype)
    if dtype.kind == "c":
        result = empty(num, dtype, device=target)
        for part, first, last in (
            (result.real, start.real, stop.real),
            (result.imag, start.imag, stop.imag),
        ):
            part[...] = linspace(
                first, last, num, dtype=part.dtype, device=target, endpoint=endpoint
            )
        return result
    if start.imag or stop.imag:
        raise TypeError(f"linspace: {dtype} cannot hold the values from {start} to {stop}")
    start, stop = start.real, stop.real
    steps = max(operator.index(num) - endpoint, 1)
    step = (stop - start) / steps
    if math.isinf(step):
        step = stop / steps - start / steps if num > 1 else 0.0
    if dtype.kind != "f":
        return astype(linspace(start, stop, num, device=target, endpoint=endpoint) // 1, dtype)
    result = _native.ramp(num, float(start), step, dtype, target.engine, "device")
    if endpoint and num > 1:
        result[-1] = stop
    return result


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """Ones on diagonal `k`, and zeros elsewhere."""
    result = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype, device=device)
    rows, columns = result.shape
    row, column = max(-k, 0), max(k, 0)
    length = max(min(rows - row, columns - column), 0)
    _native.reshape(result, -1, False)[row * columns + column :: columns + 1][:length] = 1
    return result


def _triangle(x: Array, k: int, lower: bool) -> Array:
    name = "tril" if lower else "triu"
    x = to_array(x, name)
    if x.ndim < 2:
        raise ValueError(f"{name}: needs at least 2 dimensions, not shape {x.shape}")
    return _native.triangle(x, k, lower)


def tril(x: Array, /, *, k: int = 0) -> Array:
    """A copy with zeros above diagonal `k`."""
    return _triangle(x, k, lower=True)


def triu(x: Array, /, *, k: int = 0) -> Array:
    """A copy with zeros below diagonal `k`."""
    return _triangle(x, k, lower=False)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """The coordinates of every point of the grid that these vectors span."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    vectors = [to_array(x, "meshgrid") for x in arrays]
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shape = [vectors[axis].size for axis in axes]
    grids = []
    for x, axis in zip(vectors, axes, strict=True):
        along = _native.reshape(x, [x.size] + [1] * (len(axes) - 1 - axis), None)
        grids.append(_native.copy(_native.broadcast_to(along, shape), x.dtype))
    return grids
