"""The error for a device that is not there."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from sycl_kernels._devices.filters import Filter
from sycl_kernels._errors import DeviceError
from sycl_kernels._runtime import causes, selector
from sycl_kernels._runtime.problem import Problem
from sycl_kernels._vendors import CPU_BACKEND, DRIVERS, SPIRV

FAMILIES = (*((backend, "gpu") for backend in (*DRIVERS, SPIRV.gpu_backend)), (CPU_BACKEND, "cpu"))
"""The back end and kind of each sort of device that we can compute on."""


class Listed(Protocol):
    """What an explanation needs of a `Device`."""

    @property
    def id(self) -> str: ...
    @property
    def backend(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def problem(self) -> Problem | None: ...


def families_among(visible: Iterable[Listed]) -> set[tuple[str, str]]:
    """The back ends and kinds that are not missing. PoCL's CPU does not stand in for Intel's."""
    return {(d.backend, d.kind) for d in visible if not d.problem or d.kind == "gpu"}


def no_match(name: str | None, wanted: Sequence[Filter], visible: Sequence[Listed]) -> DeviceError:
    """Explains why none of `visible` is the device `name` or, for None, a usable one."""
    chosen = selector.value()
    lines = ["no usable device" if name is None else f"no usable device matches {name!r}"]
    if chosen is not None:
        lines[0] += f" with {selector.VARIABLE}={chosen!r}"
    lines[0] += f" (visible: {', '.join(device.id for device in visible) or 'none'})"
    for device in visible:
        if device.problem and any(one.admits(device.backend, device.kind) for one in wanted):
            lines.append(f"{device.id}: {device.problem}")
    lines += _absent_families(wanted, visible)
    return DeviceError("\n  ".join(lines))


def _absent_families(wanted: Sequence[Filter], visible: Sequence[Listed]) -> Iterator[str]:
    present = families_among(visible)
    families = [family for family in FAMILIES if any(one.admits(*family) for one in wanted)]
    # Where the selector asks for some of these, the others are missing on purpose.
    asked = [family for family in families if not selector.hides(*family)]
    for backend, kind in asked or families:
        if (backend, kind) not in present:
            yield f"{backend}:{kind}: {causes.why_missing(backend, kind)}"
