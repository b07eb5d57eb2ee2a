"""The causes of a missing or unusable device, each with what fixes it."""

import os
import sys

from sycl_kernels._runtime import adapters, code, files, forks, installer, selector
from sycl_kernels._runtime.problem import Problem
from sycl_kernels._vendors import BACKENDS, CPU_BACKEND, DRIVERS, SPIRV, VENDORS, Vendor

LISTED_TOO_EARLY = Problem(
    "SYCL listed its devices before sycl_kernels could add its own, and it lists them only once",
    "import sycl_kernels first, before any call into dpctl or dpnp",
)

started_before_import = adapters.sycl_has_started()


def why_unusable(
    backend: str, kind: str, platform: str, version: str, driver_version: str
) -> Problem | None:
    """Judges a visible device from its properties, which costs no context and no compilation.

    `version` is SYCL's `info::device::version`, which for CUDA and HIP is the architecture.
    """
    if backend not in BACKENDS or kind not in ("cpu", "gpu"):
        return Problem(f"no build has code for a {backend} {kind}", "choose another device")
    if backend == CPU_BACKEND and not platform.startswith(SPIRV.title):
        return Problem(
            f"its driver, {platform}, cannot run SYCL kernels; of the OpenCL drivers, Intel's can",
            "choose a device that `sycl-kernels devices` shows as usable",
        )
    if backend not in DRIVERS:
        return _old_intel_driver(driver_version) if kind == "gpu" else None
    return (
        not_built(backend)
        or _inherited(backend)
        or _old_driver(backend, driver_version)
        or _wrong_architecture(BACKENDS[backend], version)
    )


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
    if files.cpu_driver() is None:
        return Problem(
            f"the CPU device's driver is not installed in {sys.prefix}",
            installer.install_command(
                pip="'intel-opencl-rt==2025.3.*'", conda="intel-opencl-rt=2025.3"
            ),
        )
    return None


def not_built(backend: str) -> Problem | None:
    vendor = BACKENDS[backend]
    built = files.build_info()["backends"]
    if vendor.name in built:
        return None
    cause = f"this build has no {vendor.name} back end, only {', '.join(built)}"
    if installer.is_conda():
        return Problem(cause, "conda install 'sycl-kernels=*=all_*', from the same channel")
    return Problem(cause, _rebuild_command(vendor))


def driver_problem(backend: str) -> Problem | None:
    """Why our adapter for CUDA or HIP finds no GPU, in its own and the driver's words."""
    if problem := _inherited(backend):
        return problem
    if not (cause := adapters.complaint(backend)):
        return None
    driver = DRIVERS[backend]
    package, tool, mask = driver.title, driver.tool, driver.mask
    if "driver is installed" in cause or "too old" in cause:
        fix = f"{_install(backend)} (in a container, pass the GPU in), so that `{tool}` works"
    elif "forked" in cause:
        fix = f"{forks.ADVICE}. If this process is no fork, see what `{tool}` says"
    elif mask in os.environ:
        cause, fix = f"{cause}, with {mask}={os.environ[mask]!r}", f"unset {mask}"
    else:
        fix = f"see what `{tool}` says; after an update of the {package}, reboot"
    return Problem(cause, fix)


def _inherited(backend: str) -> Problem | None:
    if backend not in forks.inherited_drivers:
        return None
    cause = f"this process was forked from one that had used the {DRIVERS[backend].title}"
    return Problem(cause, forks.ADVICE)


def _install(backend: str) -> str:
    return f"install the {DRIVERS[backend].title} {DRIVERS[backend].oldest_release} or later"


def _old_driver(backend: str, driver_version: str) -> Problem | None:
    if code.release_of(driver_version) >= DRIVERS[backend].oldest:
        return None
    return Problem(f"its driver, for {driver_version}, is too old for our code", _install(backend))


def _old_intel_driver(driver_version: str) -> Problem | None:
    # The third number is the build, both in OpenCL's 22.43.24595 and in Level Zero's 1.3.24595.
    if not any(10_000 <= build <= 24_595 for build in code.release_of(driver_version)[2:3]):
        return None
    return Problem(
        f"its driver, {driver_version}, is too old: its compiler crashes on this SYCL's kernels",
        "install a current release of Intel's compute runtime; 22.43 and earlier will not do",
    )


def _wrong_architecture(vendor: Vendor, version: str) -> Problem | None:
    found = code.architecture_for(vendor, version)
    if (known := vendor.architectures) is None or code.folders_for(vendor, version):
        return None
    built = files.build_info()["architectures"][vendor.name]
    has = f"this build's code is for {', '.join(built)}"
    if found != vendor.architecture_of(version):
        return Problem(f"{code.LIMIT} holds it to {found}, and {has}", f"unset {code.LIMIT}")
    cause = f"its architecture is {found}, and {has}"
    if missing := known.suited_to([found]):
        setting = f"{known.option}={','.join(built + missing)}"
        if installer.is_conda():
            return Problem(cause, f"build the conda package with SYCL_KERNELS_{setting}")
        return Problem(cause, f"{_rebuild_command(vendor)} -C cmake.define.{setting}")
    return Problem(cause, f"choose another device; builds are for {', '.join(known.choices)}")


def _rebuild_command(vendor: Vendor) -> str:
    wanted = {*files.build_info()["backends"], vendor.name} - {SPIRV.name}
    backends = ",".join(name for name in VENDORS if name in wanted)
    return f"in the source folder, run pip install . -C cmake.define.BACKEND={backends}"
