"""`Device`, and the list of those that SYCL shows."""

from __future__ import annotations

import operator
import re
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TypeAlias

import dpctl

from sycl_kernels import _native, _vendors
from sycl_kernels._devices import dpctl_bridge, filters, missing, process
from sycl_kernels._errors import DeviceError
from sycl_kernels._pickling import reduced, restores
from sycl_kernels._runtime import causes, code, forks
from sycl_kernels._runtime.problem import Problem

_native.set_device_error(DeviceError)

_lock = threading.RLock()
_roots: tuple[Device, ...] | None = None


@restores("Device")
class Device:
    """A CPU or GPU, or a part of one.

    Each device has one object, which gets a queue on first use, and pickles by its `id`.

    Args:
        device: A filter string such as "cuda:gpu:0", "cuda:1" or "cpu"; without a number it means
            the fastest usable device that it matches. Or a `Device`, or a dpctl device or queue.

    Raises:
        DeviceError: If the string is malformed or no usable device matches. The message says why.
        TypeError: For an argument of any other type.

    Examples:
        >>> device = sk.current_device()
        >>> sk.Device(device.id) is device
        True
    """

    id: str
    """The name that `Device` takes to find this device again."""
    sycl_device: dpctl.SyclDevice
    """dpctl's object for the same device."""
    _context: dpctl.SyclContext | None
    _partitions: dict[int, tuple[Device, ...]]
    _opened: tuple[dpctl.SyclQueue, _native.Engine] | None

    def __new__(cls, device: DeviceLike) -> Device:
        if isinstance(device, Device):
            return device
        if isinstance(device, str):
            return _named(device)
        sycl_device = getattr(device, "sycl_device", device)
        if isinstance(sycl_device, dpctl.SyclDevice):
            return _wrapping(sycl_device)
        raise TypeError(
            'a device is a Device, a string such as "cpu" or "cuda:1", or a dpctl.SyclDevice, '
            f"not {type(device).__name__}"
        )

    @classmethod
    def _create(
        cls, id: str, sycl_device: dpctl.SyclDevice, context: dpctl.SyclContext | None = None
    ) -> Device:
        self = object.__new__(cls)
        self.id = id
        self.sycl_device = sycl_device
        self._context = context
        self._partitions = {}
        self._opened = None
        return self

    @cached_property
    def name(self) -> str:
        """The driver's name for the device, such as "NVIDIA H200"."""
        return str(self.sycl_device.name).strip()

    @cached_property
    def backend(self) -> str:
        """One of "opencl", "level_zero", "cuda" and "hip"."""
        return str(self.sycl_device.backend.name)

    @cached_property
    def kind(self) -> str:
        """One of "cpu", "gpu" and "accelerator"."""
        return str(self.sycl_device.device_type.name)

    @cached_property
    def memory(self) -> int:
        """The size of the device's memory in bytes."""
        return int(self.sycl_device.global_mem_size)

    @cached_property
    def lanes(self) -> int:
        """About how many float32 operations it does at once: a first guess at its speed."""
        return int(self.sycl_device.max_compute_units) * self._vendor.lanes

    @cached_property
    def _vendor(self) -> _vendors.Vendor:
        """Its row in the table of vendors. A device of a back end with no row is not usable."""
        return _vendors.BACKENDS.get(self.backend, _vendors.SPIRV)

    @cached_property
    def _version(self) -> str:
        return _native.device_version(dpctl_bridge.address_of(self.sycl_device))

    @property
    def _real_architecture(self) -> str:
        """Such as "sm_90". Empty where the vendor's code is portable."""
        return self._vendor.architecture_of(self._version)

    @property
    def _architecture(self) -> str:
        """The one that it gets code for, which SYCL_KERNELS_MAX_ARCH may lower."""
        return code.architecture_for(self._vendor, self._version)

    @cached_property
    def driver_version(self) -> str:
        """What the driver says of itself, such as "CUDA 12.4" or "HIP 6.2"."""
        return str(self.sycl_device.driver_version)

    @cached_property
    def code(self) -> tuple[str, ...]:
        """The build's code that it runs, best first, such as ("sm_90a", "sm_90") or ("spirv",)."""
        return tuple(code.folders_for(self._vendor, self._version)) if self.usable else ()

    @cached_property
    def problem(self) -> Problem | None:
        """Why this build cannot compute on the device (`.cause`) and what to do (`.fix`)."""
        platform = self.sycl_device.sycl_platform.name
        return causes.why_unusable(
            self.backend, self.kind, platform, self._version, self.driver_version
        )

    @property
    def usable(self) -> bool:
        """Whether this build can compute on the device. If not, `problem` says why."""
        return self.problem is None

    def require_usable(self) -> Device:
        """Checks that this build can compute on the device.

        Returns:
            The device itself.

        Raises:
            DeviceError: If it cannot, with the cause and the fix.

        Examples:
            >>> sk.current_device().require_usable().usable
            True
        """
        if not self.usable:
            raise DeviceError(f"cannot compute on {self.id} ({self.name}): {self.problem}")
        return self

    @property
    def sycl_queue(self) -> dpctl.SyclQueue:
        """The in-order queue on which all our work for this device runs."""
        return self._open()[0]

    @cached_property
    def engine(self) -> _native.Engine:
        """The native object that owns the device's queue and pools. It is for our own use."""
        return self._open()[1]

    def _open(self) -> tuple[dpctl.SyclQueue, _native.Engine]:
        process.refuse_after_fork()
        self.require_usable()
        with _lock:
            if self._opened is None:
                # Left to choose the context, dpctl would create every platform's.
                context = self._context or self.sycl_device.sycl_platform.default_context
                try:
                    queue = dpctl.SyclQueue(context, self.sycl_device, property="in_order")
                except dpctl.SyclQueueCreationError as error:
                    hint = f". This process is a fork; {forks.ADVICE}" if forks.is_fork() else ""
                    message = f"cannot open {self.id} ({self.name}): {error}{hint}"
                    raise DeviceError(message) from error
                capsule = dpctl_bridge.capsule_of(queue)
                self._opened = queue, _native.Engine(capsule, self.id, self.code, self)
            return self._opened

    def partition(self, count: int) -> tuple[Device, ...]:
        """Splits the compute units into equal parts. Of the usual devices, only CPUs allow it.

        Args:
            count: The number of parts. One gives the device itself.

        Returns:
            The parts, which are the same devices on each call.

        Raises:
            DeviceError: If the driver cannot split the device into that many.
            ValueError: If `count` is below 1.

        Examples:
            >>> device = sk.current_device()
            >>> device.partition(1) == (device,)
            True
        """
        count = operator.index(count)
        if count < 1:
            raise ValueError(f"partition: the count must be 1 or more, not {count}")
        if count == 1:
            return (self,)
        process.refuse_after_fork()
        with _lock:
            if count not in self._partitions:
                self._partitions[count] = self._split(count)
            return self._partitions[count]

    def _split(self, count: int) -> tuple[Device, ...]:
        whole = self.require_usable().sycl_device
        refusal = f"cannot partition {self.id} into {count}"
        if count > (most := whole.partition_max_sub_devices):
            limit = f"allows at most {most} parts" if most > 1 else "cannot split it"
            raise DeviceError(f"{refusal}: its driver {limit}")
        try:
            parts = whole.create_sub_devices(partition=whole.max_compute_units // count)[:count]
        except dpctl.SyclSubDeviceCreationError as error:
            raise DeviceError(f"{refusal}: its driver cannot split it equally") from error
        context = dpctl.SyclContext([whole, *parts])
        return tuple(
            Device._create(f"{self.id}/{index}of{count}", part, context)
            for index, part in enumerate(parts)
        )

    def __reduce__(self) -> tuple[object, ...]:
        return reduced("Device", self.id)

    def __str__(self) -> str:
        return self.id

    def __repr__(self) -> str:
        return f"Device({self.id!r})"


DeviceLike: TypeAlias = Device | str | dpctl.SyclDevice | dpctl.SyclQueue


def devices(filter: str | None = None) -> tuple[Device, ...]:
    """Lists the devices that ONEAPI_DEVICE_SELECTOR exposes, whether or not they are usable.

    Args:
        filter: A filter string such as "gpu", "cuda" or "cuda:0,cpu". By default, all devices.

    Returns:
        The devices that match, which may be none.

    Raises:
        DeviceError: If the filter or ONEAPI_DEVICE_SELECTOR is malformed.
        TypeError: If the filter is not a string.

    Examples:
        >>> sk.current_device() in sk.devices()
        True
        >>> sk.devices("gpu:99")
        ()
    """
    if filter is None:
        return _visible()
    if not isinstance(filter, str):
        raise TypeError(f'devices: the filter is a string such as "gpu", not {filter!r}')
    return _matching(filters.parse(filter))


def default_device() -> Device:
    """The fastest device that this build can compute on."""
    if usable := [device for device in _visible() if device.usable]:
        return _best(usable)
    raise missing.no_match(None, [filters.Filter()], _visible())


def distinct_devices(
    chosen: DeviceLike | Iterable[DeviceLike], operation: str
) -> tuple[Device, ...]:
    """One or more usable devices, none repeated. A lone string means all the usable it matches."""
    if isinstance(chosen, str) and "/" not in chosen:
        chosen = [device for device in devices(chosen) if device.usable] or [chosen]
    elif isinstance(chosen, str) or not isinstance(chosen, Iterable):
        chosen = [chosen]
    members = tuple(Device(device).require_usable() for device in chosen)
    if not members:
        raise ValueError(f"{operation}: give at least one device")
    if repeated := [device.id for device, times in Counter(members).items() if times > 1]:
        raise ValueError(f"{operation}: {', '.join(repeated)} is given more than once")
    return members


def _visible() -> tuple[Device, ...]:
    global _roots
    if _roots is None:
        process.refuse_after_fork()
        with _lock:
            if _roots is None:
                found = process.list_sycl_devices()
                _roots = tuple(Device._create(root.filter_string, root) for root in found)
    return _roots


def _matching(wanted: Sequence[filters.Filter]) -> tuple[Device, ...]:
    matches = []
    for one in wanted:
        admitted = [device for device in _visible() if one.admits(device.backend, device.kind)]
        matches += admitted if one.number is None else admitted[one.number : one.number + 1]
    return tuple(dict.fromkeys(matches))


def _best(candidates: Sequence[Device]) -> Device:
    # An Intel GPU shows under both Level Zero and OpenCL, and SYCL prefers the first.
    return max(
        candidates, key=lambda d: (d.kind == "gpu", d.lanes, d.backend == d._vendor.gpu_backend)
    )


@lru_cache(maxsize=256)
def _named(name: str) -> Device:
    if part := re.fullmatch(r"(.+)/(\d{1,9})of(\d{1,9})", name.strip().lower()):
        whole, index, count = part[1], int(part[2]), int(part[3])
        if index >= count:
            raise DeviceError(f"{name!r} does not name a device: parts are numbered from 0")
        return _named(whole).partition(count)[index]
    wanted = filters.parse(name)
    # An unusable device answers only to its number, so that "cpu" explains Intel's being absent.
    numbered = _matching([one for one in wanted if one.number is not None])
    if matches := [device for device in _matching(wanted) if device.usable] or numbered:
        return _best(matches)
    raise missing.no_match(name, wanted, _visible())


def _wrapping(sycl_device: dpctl.SyclDevice) -> Device:
    known = list(_visible())
    for device in known:
        if device.sycl_device == sycl_device:
            return device
        known += [part for parts in list(device._partitions.values()) for part in parts]
    raise DeviceError(
        f"this sub-device of {sycl_device.name.strip()} was split off by another library; "
        "split the whole device with Device.partition instead"
    )
