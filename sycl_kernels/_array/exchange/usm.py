"""`__sycl_usm_array_interface__`, which dpnp and dpctl speak."""

import weakref
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import dpctl
import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.exchange import links
from sycl_kernels._array.types import Array
from sycl_kernels._devices import Device, dpctl_bridge
from sycl_kernels._native import exchange

# The interface has no way to say when its consumer has finished, so a link lasts with the array.
_links: dict[int, exchange.Link] = {}


def memory_at(address: int, place: dpctl.SyclContext | dpctl.SyclQueue) -> Any:
    """dpctl's account of one byte of USM, with its kind and a queue. None for other memory."""
    from dpctl.memory import as_usm_memory

    # dpctl would abort on other memory.
    context = getattr(place, "sycl_context", place)
    if not exchange.is_usm(dpctl_bridge.address_of(context), address):
        return None
    byte = {"version": 1, "data": (address, False), "shape": (1,), "typestr": "|u1"}
    return as_usm_memory(SimpleNamespace(__sycl_usm_array_interface__=byte | {"syclobj": place}))


def view_of(obj: object) -> Array | None:
    """None if `obj` lacks the interface."""
    if (described := getattr(obj, "__sycl_usm_array_interface__", None)) is None:
        return None
    dtype, (base, read_only) = native_dtype(described["typestr"]), described["data"]
    # dpctl's memory objects are always writable, and set that flag to say so.
    read_only = read_only and not _is_dpctl_memory(obj)
    queue, usm_type = described["syclobj"], getattr(obj, "usm_type", None)
    if not isinstance(queue, dpctl.SyclQueue) or usm_type is None:
        if (memory := memory_at(base, _place_named(queue))) is None:
            raise BufferError(f"the memory of this {type(obj).__name__} is not USM of its context")
        queue, usm_type = memory.sycl_queue, memory.get_usm_type()

    device = Device(queue)
    if queue.sycl_context != device.sycl_queue.sycl_context:
        raise BufferError(
            f"this {type(obj).__name__} is in a SYCL context of its own, which {device.id} cannot "
            "read; allocate it in the platform's default context, or copy it through the host"
        )
    address = base + described.get("offset", 0) * dtype.itemsize
    strides = described.get("strides") and tuple(s * dtype.itemsize for s in described["strides"])
    layout = address, described["shape"], strides or None, dtype, not read_only
    return links.borrow(device, usm_type, layout, obj, queue)


def _is_dpctl_memory(obj: object) -> bool:
    from dpctl.memory import MemoryUSMDevice, MemoryUSMHost, MemoryUSMShared

    return isinstance(obj, MemoryUSMDevice | MemoryUSMHost | MemoryUSMShared)


def _place_named(syclobj: Any) -> dpctl.SyclContext | dpctl.SyclQueue:
    """The interface also allows filter strings, capsules and objects that give capsules."""
    if isinstance(syclobj, dpctl.SyclContext | dpctl.SyclQueue):
        return syclobj
    name = dpctl_bridge.capsule_of(syclobj)
    return (dpctl.SyclContext if dpctl_bridge.is_context_capsule(name) else dpctl.SyclQueue)(name)


def native_dtype(typestr: str) -> np.dtype[Any]:
    dtype = np.dtype(typestr)
    if not dtype.isnative:
        raise BufferError(
            f"cannot share memory in another byte order ({typestr}); convert it first"
        )
    return dtype


def dpnp_queue(device: Device) -> dpctl.SyclQueue:
    """The queue that dpnp uses by default. It mixes no arrays of different queues."""
    return dpctl.get_device_cached_queue((device.sycl_queue.sycl_context, device.sycl_device))


def is_usm(x: Array) -> bool:
    """False for a view of a NumPy array, which only the CPU device can read."""
    return exchange.is_usm(
        dpctl_bridge.address_of(x.device.sycl_queue.sycl_context), _native.address(x)
    )


def interface(x: Array) -> dict[str, Any]:
    if id(x) not in _links:
        _links[id(x)] = links.link(x, dpnp_queue(x.device))
        weakref.finalize(x, _links.pop, id(x), None)
    exchange.wait_for(x)
    return _describe(x)


def byte_offset(x: Array) -> int:
    """From the lowest address of `x`, which dpctl needs as the pointer, to its first element."""
    spans = (stride * (extent - 1) for stride, extent in zip(x.strides, x.shape, strict=True))
    return -sum(span for span in spans if span < 0) if x.size else 0


def _describe(x: Array) -> dict[str, Any]:
    offset = byte_offset(x)
    return {
        "version": 1,
        "data": (exchange.share(x) - offset, not exchange.is_writable(x)),
        "offset": offset // x.itemsize,
        "shape": x.shape,
        "strides": tuple(stride // x.itemsize for stride in x.strides),
        "typestr": x.dtype.str,
        "syclobj": dpnp_queue(x.device),
    }


def to_dpnp(x: Array, /) -> Any:
    """A dpnp array on the memory of `x`.

    Both libraries may go on reading and writing it, in program order.

    Args:
        x: The array to share. A view of ordinary host memory is copied, as dpnp cannot reach that.

    Returns:
        A `dpnp.ndarray` on dpnp's default queue for the device, read-only if `x` is.

    Raises:
        ImportError: If dpnp is not installed.

    Examples:
        >>> x = sk.arange(3)
        >>> shared = sk.to_dpnp(x)
        >>> x += 1
        >>> shared.asnumpy().tolist()
        [1, 2, 3]
    """
    if find_spec("dpnp") is None:
        raise ModuleNotFoundError(
            "to_dpnp needs dpnp 0.19, which is not installed. The conda package lacks it; "
            "beside pip's, run: pip install 'dpnp==0.19.*'",
            name="dpnp",
        )
    import dpnp
    from dpctl.memory import as_usm_memory

    x = _native.to_array(x, "to_dpnp")
    queue = dpnp_queue(x.device)
    if x.size == 0:
        return dpnp.empty(x.shape, dtype=x.dtype, usm_type=x.usm_type, sycl_queue=queue)
    if not is_usm(x):
        x = _native.copy(x, x.dtype)
    kept, described = links.lend(x, queue), _describe(x)
    memory = as_usm_memory(SimpleNamespace(__sycl_usm_array_interface__=described, kept=kept))
    layout = {name: described[name] for name in ("offset", "strides")}
    result = dpnp.ndarray(x.shape, x.dtype, buffer=memory, sycl_queue=queue, **layout)
    result.flags.writable = exchange.is_writable(x)
    return result
