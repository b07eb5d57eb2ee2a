"""Waiting for devices, and timing their work."""

from typing import Self

from sycl_kernels import _native
from sycl_kernels._devices.device import DeviceLike
from sycl_kernels._devices.selection import resolve


def synchronize(device: DeviceLike | None = None) -> None:
    """Waits for the work queued on `device`, or on every device in use, and raises its faults."""
    if device is None:
        _native.synchronize_all()
    else:
        resolve(device).engine.wait()


class timer:
    """Times the work that a `with` block queues on `device`, by that device's clock."""

    def __init__(self, device: DeviceLike | None = None) -> None:
        self.device = resolve(device)
        self._stamps: list[_native.Stamp] = []

    def __enter__(self) -> Self:
        self._stamps = [self.device.engine.stamp()]
        return self

    def __exit__(self, *error: object) -> None:
        self._stamps.append(self.device.engine.stamp())

    @property
    def seconds(self) -> float:
        """The time from the block's start to its end. Reading it waits for the block's work."""
        if len(self._stamps) != 2:
            raise ValueError("timer: read `seconds` after the `with` block has ended")
        start, end = self._stamps
        return end.seconds_since(start)
