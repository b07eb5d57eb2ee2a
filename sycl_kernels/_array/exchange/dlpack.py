"""DLPack in both directions, as the array API standard (2024.12) has it."""

import functools
from types import SimpleNamespace
from typing import Any, NamedTuple

import dpctl
import numpy as np
from numpy.typing import NDArray

from sycl_kernels import _native
from sycl_kernels._array.exchange import links, usm
from sycl_kernels._array.types import Array, Usm
from sycl_kernels._devices import Device, devices, dpctl_bridge
from sycl_kernels._errors import DeviceError
from sycl_kernels._native import exchange
from sycl_kernels._runtime import selector
from sycl_kernels._vendors import VENDORS

_VERSION = (1, 0)
_NO_SYNCHRONISATION = -1

# DLPack's device types. Those of the GPUs with streams are in the table of vendors.
_CPU, _ONE_API = 1, 14
_STREAMS = [vendor.streams for vendor in VENDORS.values() if vendor.streams]
_HOST_TYPES = {_CPU, *(streams.host_type for streams in _STREAMS)}
_MANAGED_TYPES = {streams.managed_type for streams in _STREAMS}
_HOST = (_CPU, 0)


@functools.cache
def _names(device: Device) -> list[tuple[int, int]]:
    """What DLPack calls the device. Most libraries know only the first."""
    names = [_HOST] if device.kind == "cpu" else []
    if streams := device._vendor.streams:
        ordinal = exchange.native_ordinal(dpctl_bridge.address_of(device.sycl_device))
        names += [(kind, ordinal) for kind in (streams.device_type, streams.managed_type) if kind]
    if device in devices():  # and not a part of one
        names.append((_ONE_API, devices().index(device)))
    return names


def _device_named(name: tuple[int, int]) -> Device | None:
    return next((device for device in devices() if name in _names(device) and device.usable), None)


def device_of(x: Array) -> tuple[int, int]:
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
    backwards = x.device.kind != "cpu" and min(x.strides, default=0) < 0
    copied = bool(obstacle or copy or (backwards and copy is None))
    usm_type: Usm = "shared" if name[0] in _MANAGED_TYPES else x.usm_type
    if name in _names(x.device) and usm_type == x.usm_type:
        x = _native.copy(x, x.dtype) if copied else x
    elif name == _HOST:
        host = np.empty(x.shape, x.dtype)
        _native.download(x, host)
        address = host.ctypes.data
        return make(address, 0, host.shape, host.strides, host.dtype, True, host, name, True)
    elif target := _device_named(name):
        x = _native.to_device(x, target.engine, usm_type)
    else:
        raise BufferError(f"__dlpack__: dl_device={dl_device} is no device that we can use")

    owner = _hand_over(x, name[0], stream)
    # dpctl reaches nothing below the pointer. Elsewhere, some consumers ignore an offset.
    offset = usm.byte_offset(x) if name[0] == _ONE_API else 0
    layout = x.shape, x.strides, x.dtype, exchange.is_writable(x)
    return make(exchange.share(x) - offset, offset, *layout, owner, name, copied)


def _obstacle(x: Array, name: tuple[int, int], versioned: bool) -> str | None:
    if name not in _names(x.device):
        return f"the array is on {x.device.id}, not on DLPack's device {name}"
    if not versioned and not exchange.is_writable(x):
        return "the array is read-only, which DLPack before version 1 cannot say"
    if name[0] in _MANAGED_TYPES and x.usm_type != "shared":
        return "the array is not in managed memory"
    if name[0] == _ONE_API and not usm.is_usm(x):
        return "the array is a view of ordinary host memory"
    return None


def _hand_over(x: Array, device_type: int, stream: Any) -> object:
    """Orders the consumer's work after ours. Returns what the capsule must keep alive."""
    if device_type == _CPU:
        return links.lend(x, None)
    if device_type == _ONE_API:
        if stream is not None and not isinstance(stream, dpctl.SyclQueue):
            raise TypeError(f"__dlpack__: the stream is a dpctl.SyclQueue here, not {stream!r}")
        return links.lend(x, usm.dpnp_queue(x.device) if stream is None else stream)
    if stream is not None and not isinstance(stream, int):
        raise TypeError(f"__dlpack__: the stream is an integer here, not {stream!r}")
    if stream != _NO_SYNCHRONISATION:
        streams = x.device._vendor.streams
        if stream is not None and (stream < 0 or (streams and stream in streams.reserved)):
            raise ValueError(f"__dlpack__: {stream} names no stream on {x.device.id}")
        exchange.lead_stream(x.device.engine, stream or 0)
    return x


def cpu_device() -> Device | None:
    """The device that can share host memory, unless it is hidden."""
    return _device_named(_HOST)


def is_on_host(obj: Any) -> bool:
    return obj.__dlpack_device__()[0] in _HOST_TYPES


class Tensor(NamedTuple):
    """What a capsule held."""

    layout: tuple[int, tuple[int, ...], tuple[int, ...] | None, np.dtype[Any], bool]
    owner: object
    device_type: int

    def linked_view(self, device: Device, queue: dpctl.SyclQueue | None = None) -> Array:
        return links.borrow(device, "device", self.layout, self.owner, queue)

    def numpy_view(self) -> NDArray[Any]:
        """For host memory, which need not be aligned."""
        address, shape, strides, dtype, _ = self.layout
        if 0 in shape:  # The address may be null, which NumPy misreads.
            return np.empty(shape, dtype)
        described = {
            "version": 3,
            "data": (address, True),
            "shape": shape,
            "strides": strides,
            "typestr": dtype.str,
        }
        return np.asarray(SimpleNamespace(__array_interface__=described, owner=self.owner))


def request(obj: Any, copy: bool | None, stream: Any = None, **options: Any) -> Tensor:
    """Asks `obj` for a capsule, and opens it."""
    if copy is False:  # True is not passed on: a copy that we make is in our own memory.
        options["copy"] = False
    try:
        capsule = obj.__dlpack__(stream=stream, max_version=_VERSION, **options)
    except TypeError:
        if options:  # a producer that has only some of the keywords
            return request(obj, None, stream)
        capsule = obj.__dlpack__(stream=stream)  # one from before DLPack 1
    address, shape, strides, dtype, writable, owner, device_type = exchange.open_capsule(capsule)
    # JAX's arrays must never change, though its capsules do not say so.
    writable &= not type(obj).__module__.startswith("jax")
    return Tensor((address, shape, strides, dtype, writable), owner, device_type)


def request_on_host(obj: Any, copy: bool | None) -> Tensor | None:
    """Asks a device array's library to bring it to the host. None if that ignores `dl_device`."""
    tensor = request(obj, copy, dl_device=_HOST)
    return tensor if tensor.device_type in _HOST_TYPES else None


def view_of(obj: Any, copy: bool | None = None) -> Array:
    """Our view of a device array that has `__dlpack__`. `copy=False` binds its library too."""
    device_type, number = obj.__dlpack_device__()
    if (device := _device_named((device_type, number))) is None:
        raise DeviceError(
            f"this {type(obj).__name__} is on DLPack's device ({int(device_type)}, {number}), "
            f"which is not among our usable ones ({selector.VARIABLE}={selector.value()!r}); "
            "`sycl-kernels doctor` says why"
        )
    if device_type == _ONE_API:
        queue = usm.dpnp_queue(device)
        return request(obj, copy, queue).linked_view(device, queue)
    tensor = request(obj, copy, exchange.native_stream(device.engine))
    usm_type = "shared" if device_type in _MANAGED_TYPES else "device"
    return exchange.borrow(device.engine, usm_type, *tensor.layout, tensor.owner)
