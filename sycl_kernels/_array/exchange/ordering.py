"""Keeps dpnp's work and ours in program order for as long as the two share memory.

Events cannot do it. dpnp reads scalars without asking for any. And its events may hang on host
tasks that need the interpreter's lock, for which SYCL waits while holding a lock of its own. So
the two run in lockstep: on either side, an operation ends before it returns.
"""

import functools
import threading
import weakref
from typing import Any

import dpctl

from sycl_kernels._devices import Device
from sycl_kernels._native import exchange

_lock = threading.Lock()


class Link:
    """Keeps `queue` in lockstep with the device, and `owner` alive."""

    def __init__(self, device: Device, queue: dpctl.SyclQueue, owner: object = None) -> None:
        from dpctl.utils import SequentialOrderManager

        self._kept = owner, exchange.Lockstep(device.engine)
        with _lock:
            # dpnp reports each operation to its queue's manager.
            manager = SequentialOrderManager[queue]
            if not hasattr(manager, "links"):
                manager.links, manager.engine = weakref.WeakSet(), device.engine
                manager.__class__ = _waiting(manager.__class__)
            manager.links.add(self)


@functools.cache
def _waiting(manager_type: Any) -> type:
    class WaitingOrderManager(manager_type):  # type: ignore[misc]
        def add_event_pair(self, host_task_ev: Any, comp_ev: Any) -> None:
            super().add_event_pair(host_task_ev, comp_ev)
            if self.links:
                dpctl.SyclEvent.wait_for(comp_ev)
                self.engine.wait()  # lets go of the links that our arrays no longer need

    return WaitingOrderManager
