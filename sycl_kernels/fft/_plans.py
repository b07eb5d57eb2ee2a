"""The plans that a device keeps between transforms."""

from sycl_kernels import _native
from sycl_kernels._devices import DeviceLike, resolve


def release_plans(device: DeviceLike | None = None) -> None:
    """Waits for a device, and destroys the plans that it keeps, to free their tables.

    Args:
        device: The device. By default, the current one.

    Raises:
        DeviceError: If the device is missing or not usable, or its queued work has failed.

    Examples:
        >>> spectrum = sk.fft.fft(sk.ones(10007))
        >>> sk.fft.release_plans()
    """
    _native.fft.release_plans(resolve(device).engine)
