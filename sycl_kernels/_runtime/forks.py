"""What this process inherited through a fork. No driver that had been started survives one."""

import contextlib
import os

from sycl_kernels._runtime import adapters
from sycl_kernels._vendors import DRIVERS

ADVICE = "start processes with 'spawn': multiprocessing.get_context('spawn')"

_PF_FORKNOEXEC = 0x40

sycl_in_use = False
"""Set before we list the devices, since another thread may fork in the middle of that."""
inherited_sycl = False
inherited_drivers: frozenset[str] = frozenset()
"""The back ends whose driver another library had started, and which would not tell us so."""


def is_fork() -> bool:
    """Whether this process is a fork, even one from before our import."""
    with open("/proc/self/stat", "rb") as status:
        flags = status.read().rpartition(b")")[2].split()[6]
    return bool(int(flags) & _PF_FORKNOEXEC)


def _is_open(path: str) -> bool:
    if os.path.exists(path):
        for descriptor in os.listdir("/proc/self/fd"):
            with contextlib.suppress(OSError):  # The listing's own descriptor is gone.
                if os.readlink(f"/proc/self/fd/{descriptor}") == path:
                    return True
    return False


def _take_stock() -> None:
    global inherited_sycl, inherited_drivers
    inherited_sycl = sycl_in_use or adapters.sycl_has_started()
    inherited_drivers = frozenset(
        backend
        for backend, driver in DRIVERS.items()
        if not driver.notices_forks and _is_open(driver.device_file)
    )


os.register_at_fork(after_in_child=_take_stock)
