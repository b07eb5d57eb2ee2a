"""`__sycl_usm_array_interface__`, which dpnp and dpctl speak."""

import weakref
from types import SimpleNamespace
from typing import Any

import dpctl
import numpy as np

from sycl_kernels import _native
from sycl_kernels._devices import Device
from sycl_kernels._array.exchange import ordering
from sycl_kernels._native import Array, exchange

# The interface has no way to say when its consumer has finished, so a link lasts with the array.
_links: dict[int, ordering.Link] = {}


def memory_at(address: int, place: dpctl.SyclContext | dpctl.SyclQueue) -> Any:
    """dpctl's account of one byte of USM, with its kind and a queue. None for other memory."""
    from dpctl.memory import as_usm_memory

    # dpctl would abort on other memory.
    context = getattr(place, "sycl_context", place)
    if not exchange.is_usm(context.addressof_ref(), address):
        return None
    byte = {"version": 1, "data": (address, False), "shape": (1,), "typestr": "|u1"}
    return as_usm_memory(SimpleNamespace(__sycl_usm_array_interface__=byte | {"syclobj": place}))


def view_of(obj: object) -> Array | None:
    """None if `obj` lacks the interface."""
    if (described := getattr(obj, "__sycl_usm_array_interface__", None)) is None:
        return None
    dtype, (base, read_only) = native_dtype(described["typestr"]), described["data"]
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
    link = ordering.Link(device, queue, obj)
    queue.wait()
    layout = address, described["shape"], strides or None, dtype, not read_only
    return exchange.borrow(device.engine, usm_type, *layout, link)


def _place_named(syclobj: Any) -> dpctl.SyclContext | dpctl.SyclQueue:
    """The interface also allows filter strings, capsules and objects that give capsules."""
    if isinstance(syclobj, dpctl.SyclContext | dpctl.SyclQueue):
        return syclobj
    if hasattr(syclobj, "_get_capsule"):
        syclobj = syclobj._get_capsule()
    is_context = not isinstance(syclobj, str) and "SyclContextRef" in repr(syclobj)
    return dpctl.SyclContext(syclobj) if is_context else dpctl.SyclQueue(syclobj)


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
    return exchange.is_usm(x.device.sycl_queue.sycl_context.addressof_ref(), exchange.share(x))


def interface(x: Array) -> dict[str, Any]:
    # Merely looking must not slow down a GPU on which dpnp cannot compute.
    if x.device.backend not in ("cuda", "hip") and id(x) not in _links:
        _links[id(x)] = ordering.Link(x.device, dpnp_queue(x.device))
        weakref.finalize(x, _links.pop, id(x), None)
    return _describe(x)


def _describe(x: Array) -> dict[str, Any]:
    x.device.engine.wait()
    # The pointer is the lowest address, and the offset leads from there to the first element.
    strides = tuple(stride // x.itemsize for stride in x.strides)
    spans = (stride * (extent - 1) for stride, extent in zip(strides, x.shape, strict=True))
    offset = -sum(span for span in spans if span < 0) if x.size else 0
    return {
        "version": 1,
        "data": (exchange.share(x) - offset * x.itemsize, not exchange.is_writable(x)),
        "offset": offset,
        "shape": x.shape,
        "strides": strides,
        "typestr": x.dtype.str,
        "syclobj": dpnp_queue(x.device),
    }


def to_dpnp(x: Array, /) -> Any:
    """A dpnp array on the memory of `x`. Work on either stays in order, with no waits."""
    import dpnp
    from dpctl.memory import as_usm_memory

    x = _native.to_array(x, "to_dpnp")
    queue = dpnp_queue(x.device)
    if x.size == 0:
        return dpnp.empty(x.shape, dtype=x.dtype, usm_type=x.usm_type, sycl_queue=queue)
    if not is_usm(x):
        x = _native.copy(x, x.dtype)
    link, described = ordering.Link(x.device, queue, x), _describe(x)
    memory = as_usm_memory(SimpleNamespace(__sycl_usm_array_interface__=described, link=link))
    layout = {name: described[name] for name in ("offset", "strides")}
    result = dpnp.ndarray(x.shape, x.dtype, buffer=memory, sycl_queue=queue, **layout)
    result.flags.writable = exchange.is_writable(x)
    return result
