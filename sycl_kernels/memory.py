"""The memory pool of each device."""

from typing import NamedTuple

from sycl_kernels._array.types import Usm
from sycl_kernels._devices import DeviceLike, resolve


class Stats(NamedTuple):
    """In bytes."""

    used: int
    """Behind live arrays."""
    cached: int
    """Kept for reuse."""
    peak: int
    """The most that `used + cached` has been."""


def stats(device: DeviceLike | None = None, *, usm_type: Usm = "device") -> Stats:
    """What the device's pool holds."""
    return Stats(*resolve(device).engine.memory_stats(usm_type))


def release(device: DeviceLike | None = None) -> None:
    """Waits for the device, and gives the memory that no array uses back to the driver."""
    resolve(device).engine.release_memory()
