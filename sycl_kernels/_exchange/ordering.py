"""Keeps dpnp's work and ours in program order for as long as the two share memory.

dpnp runs on out-of-order queues. Before each operation it asks the queue's order manager what to
wait for, and afterwards it tells the manager what it submitted. So a manager that also answers
for our queue, and passes dpnp's events on to it, makes one sequence of both.
"""

import functools
import threading
import weakref
from typing import Any

import dpctl

from sycl_kernels._devices import Device
from sycl_kernels._native import exchange

_lock = threading.Lock()


def join(device: Device, queue: dpctl.SyclQueue, holder: object) -> None:
    """Orders `queue` with the device's own from now until `holder` is gone."""
    from dpctl.utils import SequentialOrderManager

    if queue == device.sycl_queue:
        return
    with _lock:
        manager = SequentialOrderManager[queue]
        if not hasattr(manager, "holders"):
            manager.holders, manager.device = weakref.WeakValueDictionary(), device
            manager.__class__ = _joined(type(manager))
        joined = bool(manager.holders)
        pending = [] if joined else manager.submitted_events
        manager.holders[id(holder)] = holder
    _follow(device, pending)


def lead(device: Device, queue: dpctl.SyclQueue) -> None:
    """Makes whatever is next on `queue` follow our work, even if no order manager sees it."""
    if queue != device.sycl_queue:
        queue.submit_barrier([device.sycl_queue.submit_barrier()])


def _follow(device: Device, events: Any) -> None:
    for event in events if isinstance(events, list | tuple) else [events]:
        exchange.follow_event(device.engine, event.addressof_ref())


@functools.cache
def _joined(manager_type: Any) -> type:
    class JoinedOrderManager(manager_type):  # type: ignore[misc]
        device: Device
        holders: weakref.WeakValueDictionary[int, object]

        @property
        def submitted_events(self) -> list[dpctl.SyclEvent]:
            ours = [self.device.sycl_queue.submit_barrier()] if self.holders else []
            return [*super().submitted_events, *ours]

        def add_event_pair(self, host_task_ev: Any, comp_ev: Any) -> None:
            super().add_event_pair(host_task_ev, comp_ev)
            if self.holders:
                _follow(self.device, comp_ev)

        def wait(self) -> None:
            super().wait()
            if self.holders:
                self.device.engine.wait()

    return JoinedOrderManager
