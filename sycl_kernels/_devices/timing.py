"""Waiting for devices, and timing their work."""

from typing import Self

from sycl_kernels import _native
from sycl_kernels._devices.device import DeviceLike
from sycl_kernels._devices.selection import resolve


def synchronize(device: DeviceLike | None = None) -> None:
    """Waits for queued work to end. Reading a value waits by itself, and needs no such call.

    Args:
        device: The device to wait for. By default, every device in use.

    Raises:
        DeviceError: If the work has failed.

    Examples:
        >>> y = sk.arange(3) * 2
        >>> sk.synchronize(y.device)
    """
    if device is None:
        _native.synchronize_all()
    else:
        resolve(device).engine.wait()


class timer:
    """Times the work that a `with` block queues on a device, by that device's clock.

    Args:
        device: The device. By default, the current one.

    Raises:
        DeviceError: If the device is missing or not usable.

    Examples:
        >>> with sk.timer() as t:
        ...     y = sk.ones(1000) * 2
        >>> t.seconds >= 0
        True
    """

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
        """The time from the block's start to its end. Reading it waits for the block's work.

        Raises:
            ValueError: If the block has not ended.
        """
        if len(self._stamps) != 2:
            raise ValueError("timer: read `seconds` after the `with` block has ended")
        start, end = self._stamps
        return end.seconds_since(start)
