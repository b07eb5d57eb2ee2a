"""Keeps our work on shared memory in program order with NumPy's and dpnp's.

Neither follows our queue. So while an array's memory has a link, our work on that memory first
waits for the other library's queue, and ends before the call returns. Other work is not affected.
"""

from typing import Any

import dpctl

from sycl_kernels._array.types import Array
from sycl_kernels._devices import Device, dpctl_bridge
from sycl_kernels._native import exchange


def link(x: Array, queue: dpctl.SyclQueue | None) -> exchange.Link:
    """Lasts until it is dropped. `queue` is None for a library that computes on the host."""
    return exchange.Link(x, 0 if queue is None else dpctl_bridge.address_of(queue))


def lend(x: Array, queue: dpctl.SyclQueue | None) -> object:
    """Readies `x` for another library, which must keep the result for as long as it uses `x`."""
    kept = x, link(x, queue)
    exchange.wait_for(x)
    return kept


def borrow(
    device: Device, usm_type: str, layout: Any, owner: object, queue: dpctl.SyclQueue | None
) -> Array:
    """An array over memory that `owner` keeps alive, linked for as long as it or a view lasts."""
    address, shape, strides, dtype, writable = layout
    kept = [owner]
    x = exchange.borrow(device.engine, usm_type, address, shape, strides, dtype, writable, kept)
    kept.append(link(x, queue))
    return x
