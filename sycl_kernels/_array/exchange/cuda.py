"""`__cuda_array_interface__`, version 3, for libraries that lack DLPack or look here first."""

from typing import Any

from sycl_kernels._array.exchange import usm
from sycl_kernels._array.types import Array
from sycl_kernels._devices import Device
from sycl_kernels._native import exchange


def interface(x: Array) -> dict[str, Any]:
    streams = x.device._vendor.streams
    if not (streams and streams.cuda_array_interface):
        raise AttributeError(f"an array on {x.device.id} has no __cuda_array_interface__")
    return {
        "version": 3,
        # For an empty array the interface asks for a null pointer, but CuPy refuses one.
        "data": (exchange.share(x), not exchange.is_writable(x)),
        "shape": x.shape,
        "strides": x.strides,
        "typestr": x.dtype.str,
        "stream": exchange.native_stream(x.device.engine),
    }


def view_of(obj: Any) -> Array:
    described = obj.__cuda_array_interface__
    if described.get("mask") is not None:
        raise BufferError(f"this {type(obj).__name__} has a mask, which our arrays would lose")
    address, read_only = described["data"]
    device, usm_type = Device("cuda"), "device"
    if all(described["shape"]):
        memory = usm.memory_at(address, device.sycl_device.sycl_platform.default_context)
        if memory is None:
            raise BufferError(f"the memory of this {type(obj).__name__} is on no visible GPU")
        device, usm_type = Device(memory.sycl_device), memory.get_usm_type()
    if (stream := described.get("stream")) is not None:
        exchange.follow_stream(device.engine, stream)
    dtype = usm.native_dtype(described["typestr"])
    layout = address, described["shape"], described.get("strides"), dtype, not read_only
    return exchange.borrow(device.engine, usm_type, *layout, obj)
