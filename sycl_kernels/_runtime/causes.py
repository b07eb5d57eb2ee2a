"""The causes of a missing or unusable device, each with what fixes it."""

import ctypes
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from sycl_kernels import _runtime
from sycl_kernels._runtime import selector
from sycl_kernels._runtime.problem import Problem

if TYPE_CHECKING:
    from sycl_kernels._devices import Device


class Driver(NamedTuple):
    vendor: str
    package: str
    tool: str
    mask: str
    """Its own variable that hides devices."""


DRIVERS = {
    "cuda": Driver("NVIDIA", "NVIDIA driver", "nvidia-smi", "CUDA_VISIBLE_DEVICES"),
    "hip": Driver("AMD", "ROCm HIP runtime", "rocminfo", "HIP_VISIBLE_DEVICES"),
}

LISTED_TOO_EARLY = Problem(
    "SYCL listed its devices before sycl_kernels could add its own, and it lists them only once",
    "import sycl_kernels first, before any call into dpctl or dpnp",
)


def sycl_has_started() -> bool:
    """Whether anything in this process has made SYCL list its devices, which loads these."""
    return any(map(_runtime.loaded_libraries, ("libur_adapter_opencl", "libur_adapter_level_zero")))


started_before_import = sycl_has_started()


def why_unusable(backend: str, kind: str, platform: str, version: str) -> Problem | None:
    """Judges a visible device from its properties, which costs no context and no compilation.

    `version` is SYCL's `info::device::version`, which for CUDA and HIP is the architecture.
    """
    if backend not in ("opencl", "level_zero", *DRIVERS) or kind not in ("cpu", "gpu"):
        return Problem(f"no build has code for a {backend} {kind}", "choose another device")
    if backend == "opencl" and not platform.startswith("Intel"):
        return Problem(
            f"its driver, {platform}, cannot run SYCL kernels; of the OpenCL drivers, Intel's can",
            "choose a device that `sycl-kernels devices` shows as usable",
        )
    if backend not in DRIVERS:
        return None
    return not_built(backend) or _wrong_architecture(DRIVERS[backend].vendor, version)


def families_among(visible: Iterable["Device"]) -> set[tuple[str, str]]:
    """The back ends and kinds that are not missing. PoCL's CPU does not stand in for Intel's."""
    return {(d.backend, d.kind) for d in visible if d.usable or d.kind == "gpu"}


def why_missing(backend: str, kind: str) -> Problem:
    """Why SYCL shows no device of this back end and kind."""
    chosen = selector.value()
    if selector.hides(backend, kind):
        cause = f"{selector.VARIABLE}={chosen!r} hides {backend}:{kind}"
        return Problem(cause, f"unset {selector.VARIABLE}")
    if problem := _not_installed(backend, kind):
        return problem
    if started_before_import:
        return LISTED_TOO_EARLY
    # With a selector for CUDA or HIP alone, an early listing leaves no trace.
    hints = [f"check the numbers in {selector.VARIABLE}", LISTED_TOO_EARLY.fix] if chosen else []
    hints.append("run with SYCL_UR_TRACE=1 to see which adapters load")
    return Problem("its driver is installed, yet SYCL lists no such device", "; ".join(hints))


def _not_installed(backend: str, kind: str) -> Problem | None:
    if backend in DRIVERS:
        return not_built(backend) or driver_problem(backend)
    if kind == "gpu":
        return Problem(
            "no Intel GPU was found",
            "if there is one, install Intel's compute runtime for Level Zero, and join the group "
            "that owns /dev/dri/renderD*",
        )
    if _runtime.find_library("intel-opencl-rt", "libintelocl.so") is None:
        return Problem(
            f"the CPU device's driver is not installed in {sys.prefix}",
            "pip install 'intel-opencl-rt==2025.3.*'",
        )
    return None


def not_built(backend: str) -> Problem | None:
    vendor = DRIVERS[backend].vendor
    built = _runtime.build_info()["backends"]
    if vendor in built:
        return None
    cause = f"this build has no {vendor} back end, only {', '.join(built)}"
    return Problem(cause, _rebuild_command(vendor))


def our_adapter(backend: str) -> str | None:
    """The path of our adapter for CUDA or HIP, if this process uses it."""
    loaded = _runtime.loaded_libraries(f"libur_adapter_{backend}.so")
    folder = os.path.realpath(_runtime.library_folder())
    return next((path for path in loaded if os.path.dirname(path) == folder), None)


def driver_problem(backend: str) -> Problem | None:
    """Why our adapter for CUDA or HIP finds no GPU, in its own and the driver's words."""
    if (adapter := our_adapter(backend)) is None:
        return None
    ask = ctypes.CDLL(adapter).sk_adapter_problem
    ask.restype = ctypes.c_char_p
    if not (cause := os.fsdecode(ask())):
        return None
    _, package, tool, mask = DRIVERS[backend]
    if "driver is installed" in cause:
        fix = f"install the {package} (in a container, pass the GPU in), so that `{tool}` works"
    elif mask in os.environ:
        cause, fix = f"{cause}, with {mask}={os.environ[mask]!r}", f"unset {mask}"
    else:
        fix = f"see what `{tool}` says; after an update of the {package}, reboot"
    return Problem(cause, fix)


def _wrong_architecture(vendor: str, version: str) -> Problem | None:
    # The toolchain is slow to import, and a host with no such GPU can do without it.
    from sycl_kernels.toolchain.targets import VENDORS, architecture_of, runs_on

    built, found = _runtime.build_info()["architectures"][vendor], architecture_of(vendor, version)
    if runs_on(built, found):
        return None
    option, choices = VENDORS[vendor].option, VENDORS[vendor].architectures
    cause = f"its architecture is {found}, and this build's code is for {built}"
    if found in choices:
        return Problem(cause, f"{_rebuild_command(vendor)} -C cmake.define.{option}={found}")
    return Problem(cause, f"choose another device; builds are for {', '.join(choices)}")


def _rebuild_command(vendor: str) -> str:
    wanted = {*_runtime.build_info()["backends"], vendor}
    backends = ",".join(driver.vendor for driver in DRIVERS.values() if driver.vendor in wanted)
    return f"in the source folder, run pip install . -C cmake.define.BACKEND={backends}"
