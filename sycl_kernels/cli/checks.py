"""The examination behind `sycl-kernels doctor`, from the build up to a kernel on each device."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

import sycl_kernels as sk
from sycl_kernels import _runtime
from sycl_kernels._errors import Error
from sycl_kernels._runtime import adapters, causes, code, installer, loading, selector
from sycl_kernels._vendors import BACKENDS, CPU_BACKEND, DRIVERS, SPIRV
from sycl_kernels.toolchain.targets import describe_targets

Status = Literal["ok", "note", "problem"]

_REINSTALL = (
    "conda install --force-reinstall sycl-kernels"
    if installer.is_conda()
    else "in the source folder, run pip install --force-reinstall ."
)
_PCI_DISPLAY_CLASS = "0x03"


class Finding(NamedTuple):
    status: Status
    area: str
    subject: str
    detail: str
    fix: str | None = None


def examine() -> Iterator[Finding]:
    build = _build()
    yield build
    yield from _runtime_findings()
    chosen = _selector()
    yield chosen
    if build.status == "ok" and loading.failure is None:
        yield from _drivers()
        if chosen.status == "ok":
            yield from _devices()


def _build() -> Finding:
    try:
        info = _runtime.build_info()
    except (OSError, ValueError) as error:
        return Finding("problem", "build", "", f"no build was found: {error}", _REINSTALL)
    targets = {name: info["architectures"].get(name, []) for name in info["backends"]}
    built_for = describe_targets(targets)
    detail = f"sycl-kernels {info['version']} for {built_for}, by {info['compiler']}"
    return Finding("ok", "build", "", detail)


def _runtime_findings() -> Iterator[Finding]:
    if loading.failure is None:
        yield Finding("ok", "runtime", "", ", ".join(_runtime.loaded_libraries("libsycl.so")))
    else:
        yield Finding("problem", "runtime", "", str(loading.failure), _REINSTALL)
    yield from _requirements()


def _requirements() -> Iterator[Finding]:
    """Compares what is installed with what we require: a newer dpnp brings another runtime."""
    from packaging.requirements import Requirement

    try:
        requirements = map(Requirement, metadata.requires("sycl-kernels") or ())
    except metadata.PackageNotFoundError:
        return  # A source tree has no metadata.
    for requirement in requirements:
        # What is absent may be conda's, or left out of a bundle: the later checks will tell.
        installed = next(iter(metadata.distributions(name=requirement.name)), None)
        if requirement.marker or installed is None:
            continue
        if not requirement.specifier.contains(installed.version, prereleases=True):
            detail = f"{installed.version} is installed, and we need {requirement.specifier}"
            fix = f"pip install '{requirement}'"
            yield Finding("problem", "runtime", requirement.name, detail, fix)


def _selector() -> Finding:
    chosen = selector.value()
    if chosen is None:
        return Finding("ok", "selector", "", f"{selector.VARIABLE} is not set")
    if problem := selector.syntax_problem(chosen):
        return Finding("problem", "selector", "", *problem)
    return Finding("ok", "selector", "", f"{selector.VARIABLE}={chosen!r}")


def _drivers() -> Iterator[Finding]:
    for backend, driver in DRIVERS.items():
        status: Status = "problem" if _gpu_expected(backend) else "note"
        if problem := causes.not_built(backend):
            yield Finding(status, "adapter", backend, *problem)
            continue
        yield _adapter(backend)
        if problem := causes.driver_problem(backend):
            yield Finding(status, "driver", backend, *problem)
        elif file := adapters.driver_file(backend):
            yield Finding("ok", "driver", backend, f"the {driver.title} offers a GPU, {file}")


def _adapter(backend: str) -> Finding:
    name = DRIVERS[backend].adapter
    if ours := adapters.ours(backend):
        return Finding("ok", "adapter", backend, ours)
    if (theirs := Path(_runtime.runtime_folder(), name)).exists():
        return Finding("ok", "adapter", backend, f"{theirs}, the runtime's own")
    detail = f"{name} is missing from {_runtime.library_folder()}"
    return Finding("problem", "adapter", backend, detail, _REINSTALL)


def _gpu_expected(backend: str) -> bool:
    """Whether the user asks for this maker's GPU, or has one, with or without its driver."""
    vendor = BACKENDS[backend]
    if selector.asks_for(backend) or (vendor.driver and Path(vendor.driver.device_file).exists()):
        return True
    return any(
        int((card / "vendor").read_text(), 16) == vendor.pci_id
        and (card / "class").read_text().startswith(_PCI_DISPLAY_CLASS)
        for card in Path("/sys/bus/pci/devices").glob("*")
    )


def _devices() -> Iterator[Finding]:
    try:
        visible = sk.devices()
    except Error as error:
        yield Finding("problem", "device", "", str(error))
        return
    for device in visible:
        yield from _device(device)
    yield from _absent_devices(visible)


def _device(device: "sk.Device") -> Iterator[Finding]:
    if device.problem:
        cause, fix = device.problem
        status: Status = "problem" if device.backend in DRIVERS else "note"
        yield Finding(status, "device", device.id, f"{device.name}: {cause}", fix)
        return
    yield _computes(device)
    yield _code(device)
    for domain, in_use in sk.libraries(device).items():
        yield from _library(device, domain, in_use)


def _computes(device: "sk.Device") -> Finding:
    try:
        total = int(sk.sum(sk.arange(100, dtype=sk.int32, device=device)))
    except (Error, MemoryError) as error:
        fix = "see whether another program holds the device, or its driver needs an update"
        return Finding("problem", "device", device.id, f"{device.name}: {error}", fix)
    if total != sum(range(100)):
        detail = f"{device.name} summed 0 to 99 as {total}"
        return Finding("problem", "device", device.id, detail, "update the device's driver")
    return Finding("ok", "device", device.id, f"{device.name} ran a kernel")


def _code(device: "sk.Device") -> Finding:
    detail = " and ".join(reversed(device.code))
    if own := device._real_architecture:
        detail += f" on a GPU of {own}"
        if own != device._architecture:
            detail += f", held back by {code.LIMIT}"
    return Finding("ok", "code", device.id, f"{detail}; the driver is {device.driver_version}")


def _library(device: "sk.Device", name: str, in_use: str | None) -> Iterator[Finding]:
    from sycl_kernels._libraries.catalogue import DOMAINS
    from sycl_kernels._libraries.choice import GENERIC, NOT_INSTALLED, Domain

    domain, traits = Domain(name), DOMAINS[name]
    if in_use:
        yield Finding("ok", name, device.id, domain.describe(in_use))
    # A device needs only one library, and none for a module that its programs never call.
    has_none = in_use in (None, GENERIC)
    slows_in_silence = has_none and not traits.beyond_generic
    effect = ""
    if has_none and traits.beyond_generic:
        effect = f"; {'part of ' if in_use else ''}sk.{traits.module} needs it"
    for backend, cause, remedy in domain.problems(device):
        is_broken = cause != NOT_INSTALLED
        status: Status = "problem" if is_broken or slows_in_silence else "note"
        yield Finding(status, name, device.id, f"{backend}: {cause}{effect}", remedy)


def _absent_devices(visible: "tuple[sk.Device, ...]") -> Iterator[Finding]:
    """Explains the devices that the machine has and SYCL does not show."""
    from sycl_kernels._devices.missing import families_among

    expected = {
        (CPU_BACKEND, "cpu"): True,
        (SPIRV.gpu_backend, "gpu"): _gpu_expected(SPIRV.gpu_backend),
    }
    for backend in DRIVERS:
        # A missing driver or back end has been reported already.
        expected[backend, "gpu"] = not (causes.not_built(backend) or causes.driver_problem(backend))
    shown = families_among(visible)
    for (backend, kind), is_expected in expected.items():
        if is_expected and (backend, kind) not in shown:
            status: Status = "note" if selector.hides(backend, kind) else "problem"
            yield Finding(status, "device", f"{backend}:{kind}", *causes.why_missing(backend, kind))
