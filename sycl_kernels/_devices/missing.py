"""The error for a device that is not there."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sycl_kernels._devices.filters import Filter
from sycl_kernels._runtime import causes, selector
from sycl_kernels._errors import DeviceError

if TYPE_CHECKING:
    from sycl_kernels._devices.device import Device

_FAMILIES = (("cuda", "gpu"), ("hip", "gpu"), ("level_zero", "gpu"), ("opencl", "cpu"))


def no_match(
    name: str | None, wanted: Sequence[Filter], visible: Sequence["Device"]
) -> DeviceError:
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


def _absent_families(wanted: Sequence[Filter], visible: Sequence["Device"]) -> Iterator[str]:
    present = causes.families_among(visible)
    families = [family for family in _FAMILIES if any(one.admits(*family) for one in wanted)]
    # Where the selector asks for some of these, the others are missing on purpose.
    asked = [family for family in families if not selector.hides(*family)]
    for backend, kind in asked or families:
        if (backend, kind) not in present:
            yield f"{backend}:{kind}: {causes.why_missing(backend, kind)}"
