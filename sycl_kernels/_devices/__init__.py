"""Listing, naming, choosing and timing devices."""

from sycl_kernels._devices.device import Device, DeviceLike, devices
from sycl_kernels._devices.selection import current_device, resolve, set_device, use_device
from sycl_kernels._devices.timing import synchronize, timer

__all__ = [
    "Device",
    "DeviceLike",
    "current_device",
    "devices",
    "resolve",
    "set_device",
    "synchronize",
    "timer",
    "use_device",
]
