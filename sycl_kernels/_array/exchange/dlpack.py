"""DLPack in both directions, as the array API standard (2024.12) has it."""

import enum
import functools
import os
from typing import Any

import dpctl
import numpy as np

from sycl_kernels import _native
from sycl_kernels._devices import Device, DeviceLike, devices, resolve
from sycl_kernels._errors import DeviceError
from sycl_kernels._array.exchange import ordering, usm
from sycl_kernels._native import Array, exchange

_VERSION = (1, 0)
_NO_SYNCHRONISATION = -1


class DeviceType(enum.IntEnum):
    CPU = 1
    CUDA = 2
    CUDA_HOST = 3
    ROCM = 10
    ROCM_HOST = 11
    CUDA_MANAGED = 13
    ONE_API = 14


class CopyNeeded(BufferError, ValueError):
    """The standard names each of these for a copy that `copy=False` forbids."""


_HOST = (DeviceType.CPU, 0)
_HOST_TYPES = (DeviceType.CPU, DeviceType.CUDA_HOST, DeviceType.ROCM_HOST)
_STREAM_TYPES = {"cuda": DeviceType.CUDA, "hip": DeviceType.ROCM}


@functools.cache
def _names(device: Device) -> list[tuple[DeviceType, int]]:
    """What DLPack calls the device. Most libraries know only the first."""
    names = [_HOST] if device.kind == "cpu" else []
    if device.backend in _STREAM_TYPES:
        ordinal = exchange.native_ordinal(device.sycl_device.addressof_ref())
        names.append((_STREAM_TYPES[device.backend], ordinal))
    if device.backend == "cuda":
        names.append((DeviceType.CUDA_MANAGED, ordinal))
    if device in devices():  # and not a part of one
        names.append((DeviceType.ONE_API, devices().index(device)))
    return names


def _device_named(name: tuple[int, int]) -> Device | None:
    return next((device for device in devices() if name in _names(device) and device.usable), None)


def device_of(x: Array) -> tuple[DeviceType, int]:
    """DLPack's type and number for the array's device."""
    if not (names := _names(x.device)):
        raise BufferError(f"DLPack has no name for {x.device.id}; copy to the whole device first")
    return names[0]


def export(
    x: Array,
    /,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    """A DLPack capsule, whose values are ready for work on `stream`."""
    device_type, number = device_of(x) if dl_device is None else dl_device
    name = int(device_type), number
    versioned = max_version is not None and max_version[0] >= _VERSION[0]
    obstacle = _obstacle(x, name, versioned)
    if obstacle and copy is False:
        raise BufferError(f"__dlpack__: {obstacle}, so it needs a copy, which copy=False forbids")

    make = exchange.versioned_capsule if versioned else exchange.legacy_capsule
    if name == _HOST and stream is not None:
        raise ValueError(f"__dlpack__: host memory has no streams, but stream={stream!r}")
    # PyTorch aborts the process on a negative stride, so it takes `copy=False` to export one.
    backwards = name[0] in _STREAM_TYPES.values() and min(x.strides, default=0) < 0
    copied = bool(obstacle or copy or (backwards and copy is None))
    if name in _names(x.device):
        x = _native.copy(x, x.dtype) if copied else x
    elif name == _HOST:
        host = np.empty(x.shape, x.dtype)
        _native.download(x, host)
        return make(host.ctypes.data, host.shape, host.strides, host.dtype, True, host, name, True)
    elif target := _device_named(name):
        x = _native.to_device(x, target.engine, "device")
    else:
        raise BufferError(f"__dlpack__: dl_device={dl_device} is no device that we can use")

    owner = _hand_over(x, name[0], stream, copied)
    layout = exchange.share(x), x.shape, x.strides, x.dtype, exchange.is_writable(x)
    return make(*layout, owner, name, copied)


def _obstacle(x: Array, name: tuple[int, int], versioned: bool) -> str | None:
    if name not in _names(x.device):
        return f"the array is on {x.device.id}, not on DLPack's device {name}"
    if not versioned and not exchange.is_writable(x):
        return "the array is read-only, which DLPack before version 1 cannot say"
    if name[0] == DeviceType.CUDA_MANAGED and x.usm_type != "shared":
        return "the array is not in managed memory"
    if name[0] == DeviceType.ONE_API and not usm.is_usm(x):
        return "the array is a view of ordinary host memory"
    return None


def _hand_over(x: Array, device_type: int, stream: Any, copied: bool) -> object:
    """Orders the consumer's work after ours. Returns what the capsule must keep alive."""
    engine = x.device.engine
    if device_type == DeviceType.CPU:
        engine.wait()
        return x if copied else (x, exchange.Lockstep(engine))
    if device_type == DeviceType.ONE_API:
        if stream is not None and not isinstance(stream, dpctl.SyclQueue):
            raise TypeError(f"__dlpack__: the stream is a dpctl.SyclQueue here, not {stream!r}")
        engine.wait()
        return ordering.Link(x.device, usm.dpnp_queue(x.device) if stream is None else stream, x)
    if stream is not None and not isinstance(stream, int):
        raise TypeError(f"__dlpack__: the stream is an integer here, not {stream!r}")
    if stream != _NO_SYNCHRONISATION:
        if stream is not None and (
            stream < 0 or (device_type == DeviceType.ROCM and stream in (1, 2))
        ):
            raise ValueError(f"__dlpack__: {stream} names no stream on {x.device.id}")
        exchange.lead_stream(engine, stream or 0)
    return x


def is_on_host(obj: Any) -> bool:
    return obj.__dlpack_device__()[0] in _HOST_TYPES


def view_of(obj: Any) -> Array:
    """Our view of an array that has `__dlpack__`."""
    device_type, number = obj.__dlpack_device__()
    on_host = device_type in _HOST_TYPES
    device = _device_named(_HOST if on_host else (device_type, number))
    if device is None:
        selector = os.environ.get("ONEAPI_DEVICE_SELECTOR")
        raise DeviceError(
            f"this {type(obj).__name__} is on DLPack's device ({int(device_type)}, {number}), "
            f"which is not among our usable ones (ONEAPI_DEVICE_SELECTOR={selector!r}); "
            "`sycl-kernels doctor` says why"
        )

    stream: Any = None
    if device_type == DeviceType.ONE_API:
        stream = usm.dpnp_queue(device)
    elif not on_host:
        stream = exchange.native_stream(device.engine)
    try:
        capsule = obj.__dlpack__(stream=stream, max_version=_VERSION)
    except TypeError:  # a producer from before DLPack 1
        capsule = obj.__dlpack__(stream=stream)

    address, shape, strides, dtype, writable, owner = exchange.open_capsule(capsule)
    # JAX's arrays must never change, though its capsules do not say so.
    writable &= not type(obj).__module__.startswith("jax")
    usm_type = "shared" if device_type == DeviceType.CUDA_MANAGED else "device"
    if on_host:
        owner = owner, exchange.Lockstep(device.engine)
    elif device_type == DeviceType.ONE_API:
        owner = ordering.Link(device, stream, owner)
        stream.wait()
    layout = address, shape, strides, dtype, writable
    return exchange.borrow(device.engine, usm_type, *layout, owner)


def from_dlpack(x: Any, /, *, device: DeviceLike | None = None, copy: bool | None = None) -> Array:
    """An array on the memory of `x`, or a copy if `copy` or `device` asks for one.

    Host arrays are shared with the CPU device. If that is hidden, they go to the current device.
    """
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"from_dlpack: {type(x).__name__} has no __dlpack__; use asarray")
    target = None if device is None else resolve(device)
    view = x if isinstance(x, Array) else usm.view_of(x)
    if view is None and is_on_host(x):
        return _from_host(x, target, copy)
    view = view_of(x) if view is None else view
    if copy is False and target not in (None, view.device):
        raise CopyNeeded(f"from_dlpack: {view.device} to {target} needs a copy, but copy=False")
    return _asarray(view, device=target, copy=copy)


def _from_host(x: Any, target: Device | None, copy: bool | None) -> Array:
    cpu = _device_named(_HOST)
    if not copy and cpu and target in (None, cpu):
        try:
            return view_of(x)
        except BufferError:  # It is misaligned, say.
            if copy is False:
                raise
    elif copy is False:
        raise CopyNeeded(f"from_dlpack: host memory cannot reach {resolve(target)} without a copy")
    return _asarray(np.from_dlpack(x), device=target or cpu)


def _asarray(obj: object, device: Device | None, copy: bool | None = None) -> Array:
    from sycl_kernels._array.creation import asarray  # which imports this package

    return asarray(obj, device=device, copy=copy)
