"""The memory pool of each device."""

from typing import NamedTuple

from sycl_kernels._array.types import Usm
from sycl_kernels._devices import DeviceLike, resolve

__all__ = ["Stats", "release", "stats"]


class Stats(NamedTuple):
    """What a pool holds, in bytes.

    Examples:
        >>> held = sk.memory.stats()
        >>> held.used + held.cached <= held.peak
        True
    """

    used: int
    """Behind live arrays."""
    cached: int
    """Kept for reuse."""
    peak: int
    """The most that `used + cached` has been."""


def stats(device: DeviceLike | None = None, *, usm_type: Usm = "device") -> Stats:
    """Says what a device's pool holds.

    Args:
        device: The device. By default, the current one.
        usm_type: Which of its pools: "device", "shared" or "host".

    Returns:
        The bytes in use, the bytes kept for reuse, and the peak of their sum.

    Raises:
        DeviceError: If the device is missing or not usable.
        ValueError: For any other `usm_type`.

    Examples:
        >>> x = sk.zeros(1000, dtype=sk.uint8)
        >>> sk.memory.stats().used >= 1000
        True
    """
    return Stats(*resolve(device).engine.memory_stats(usm_type))


def release(device: DeviceLike | None = None) -> None:
    """Waits for a device, and gives the memory that no array uses back to the driver.

    A pool does this by itself when an allocation fails. Call it to make room for another library.

    Args:
        device: The device. By default, the current one.

    Raises:
        DeviceError: If the device is missing or not usable, or its queued work has failed.

    Examples:
        >>> x = sk.zeros(2**20)
        >>> del x
        >>> kept = sk.memory.stats().cached
        >>> sk.memory.release()
        >>> sk.memory.stats().cached < kept
        True
    """
    resolve(device).engine.release_memory()
