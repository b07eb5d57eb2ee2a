"""The table of vendors, and the reading of the names that users give them."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Vendor(NamedTuple):
    name: str
    target: str
    """The vendor's name in `--target`."""
    sycl_backends: tuple[str, ...]
    triple: str
    """The value for `-fsycl-targets`, less the architecture."""
    option: str = ""
    """The setting that chooses the architecture."""
    architectures: tuple[str, ...] = ()
    default: str = ""


_SM = ["sm_80", "sm_86", "sm_87", "sm_89", "sm_90", "sm_90a"]
_GFX = ["gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1101", "gfx1200", "gfx1201"]

VENDORS = {
    vendor.name: vendor
    for vendor in (
        Vendor("INTEL", "intel", ("opencl", "level_zero"), "spir64"),
        Vendor("NVIDIA", "cuda", ("cuda",), "nvidia_gpu_", "CUDA_ARCH", tuple(_SM), "sm_80"),
        Vendor("AMD", "hip", ("hip",), "amd_gpu_", "HIP_ARCH", tuple(_GFX), "gfx90a"),
    )
}

VENDOR_OF_BACKEND = {name: vendor for vendor in VENDORS.values() for name in vendor.sycl_backends}

Targets = dict[str, str]
"""Maps each chosen vendor's name to its architecture, in the order of `VENDORS`."""


def select_targets(
    backends: str | Iterable[str], cuda_arch: str | None = None, hip_arch: str | None = None
) -> Targets:
    """Reads a choice such as "cuda,hip" or ["NVIDIA"]. Intel is always among the result."""
    chosen = {"INTEL"}
    text = backends if isinstance(backends, str) else ",".join(backends)
    for word in re.findall(r"[^\s,;]+", text):
        chosen.update(_vendors_named(word))
    architectures = {"NVIDIA": cuda_arch, "AMD": hip_arch}
    every = {name: _architecture(VENDORS[name], architectures.get(name)) for name in VENDORS}
    return {name: architecture for name, architecture in every.items() if name in chosen}


def describe_targets(targets: Targets) -> str:
    return ", ".join(f"{name} {architecture}".strip() for name, architecture in targets.items())


def architecture_of(vendor: str, version: str) -> str:
    """A device's architecture, from what SYCL calls its version: "9.0" or "gfx90a:xnack-"."""
    if vendor == "NVIDIA":
        return "sm_" + version.replace(".", "")
    return version.partition(":")[0] if vendor == "AMD" else ""


def runs_on(built: str, found: str) -> bool:
    """Whether code for the architecture `built` runs on a device of the same vendor."""
    if not built.startswith("sm_"):
        return built == found
    # PTX runs on every later GPU, unless its name ends in a letter.
    return int(found[3:]) >= int(built[3:]) if built[-1].isdigit() else found == built[:-1]


def _vendors_named(word: str) -> list[str]:
    names = [v.name for v in VENDORS.values() if word.lower() in (v.name.lower(), v.target, "all")]
    if not names:
        choices = ", ".join(f"{vendor.name} (or {vendor.target})" for vendor in VENDORS.values())
        raise ValueError(
            f"unknown back end {word!r}; choose from {choices}, a list of them, or all"
        )
    return names


def _architecture(vendor: Vendor, given: str | None) -> str:
    if not given:
        return vendor.default
    spelling = given.strip().lower()
    # CMake and nvidia-smi write sm_80 as 80 and 8.0.
    for candidate in (spelling, "sm_" + spelling.removeprefix("sm").replace(".", "")):
        if candidate in vendor.architectures:
            return candidate
    raise ValueError(
        f"{vendor.option}={given!r} is not valid; choose one of {', '.join(vendor.architectures)} "
        "(only one, since the SYCL runtime cannot choose among several in a library)"
    )
