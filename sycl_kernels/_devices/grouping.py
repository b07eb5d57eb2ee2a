"""What the layers below `DeviceGroup` may ask of one."""

import abc
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sycl_kernels._devices.device import Device


class Group(abc.ABC):
    """Devices that share out a batch along its first axis."""

    devices: tuple[Device, ...]

    @abc.abstractmethod
    def split(
        self,
        work: Callable[..., Any],
        batches: Sequence[object],
        *,
        job: Hashable,
        granule: int = 1,
        row_cost: float | None = None,
    ) -> Any:
        """Calls `work(member, *parts)` side by side, and joins the results."""
