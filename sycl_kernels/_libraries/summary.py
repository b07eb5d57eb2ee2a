"""The back ends of all domains at once."""

from sycl_kernels._devices import Device, DeviceLike, resolve
from sycl_kernels._libraries.catalogue import DOMAINS
from sycl_kernels._libraries.choice import Domain


def libraries(device: DeviceLike | None = None) -> dict[str, str | None]:
    """The back end of each maths domain that a device uses here and now. Asking loads them.

    Args:
        device: By default the current one.

    Returns:
        A new dictionary, such as `{"blas": "cublas", "lapack": "cusolver", "fft": "cufft"}`. Where
        a library is missing, "generic" stands for our own kernels, and None for nothing at all.
        `sycl-kernels doctor` then says what to install.

    Raises:
        DeviceError: Inside a `use` block, if the device lacks the back end asked for.

    Examples:
        >>> list(sk.libraries())
        ['blas', 'lapack', 'fft']
        >>> sk.libraries()["blas"] == sk.blas.backend()
        True
    """
    chosen = resolve(device)
    return {name: _in_use(Domain(name), chosen) for name in DOMAINS}


def _in_use(domain: Domain, device: Device) -> str | None:
    return domain.current(device) if domain.requested() or any(domain.available(device)) else None
