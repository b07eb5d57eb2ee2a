"""The one table of vendors. No other Python file tells them apart by name: it asks a row here.

The build and `scripts/prepare.py` read this before anything is built or installed, so it imports
only the standard library, and the slow parts of that only where they are used.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple


class Architectures(NamedTuple):
    """The kinds of GPU that a vendor's code is compiled for."""

    option: str
    """The CMake option that chooses them. The other spellings follow from it."""
    meaning: str
    """What the option chooses, for `--help`."""
    choices: tuple[str, ...]
    """Oldest first."""
    defaults: tuple[str, ...]
    normalise: Callable[[str], str]
    """Our name for what a user wrote, or for what SYCL calls a device's version."""
    runs_on: Callable[[str, str], bool]
    """Whether code for the first architecture runs on a GPU of the second."""
    installed: Callable[[], list[str]]
    """Those of this machine's GPUs, found without SYCL."""
    specialised: tuple[str, ...] = ()
    """Every build has a few kernels for these, which need their instructions."""

    @property
    def parameter(self) -> str:
        """The option as a Python parameter, such as `cuda_arch`."""
        return self.option.lower()

    @property
    def flag(self) -> str:
        """The option on a command line, such as `--cuda-arch`."""
        return "--" + self.parameter.replace("_", "-")

    @property
    def general(self) -> list[str]:
        return [name for name in self.choices if name not in self.specialised]

    def best_first(self, built: Collection[str], found: str) -> list[str]:
        """Those of `built` whose code runs on a GPU of the architecture `found`."""
        return [n for n in reversed(self.choices) if n in built and self.runs_on(n, found)]

    def suited_to(self, gpus: Iterable[str]) -> list[str]:
        """The best general choice for each of these GPUs that has one."""
        best = {name for gpu in gpus for name in self.best_first(self.general, gpu)[:1]}
        return [name for name in self.general if name in best]


class Kit(NamedTuple):
    """The folder of the vendor's own files that the compiler needs."""

    flag: str
    """The compiler's option that names the folder."""
    setting: str
    """The variable by which users name a folder of their own."""
    holds: str
    """A file that the right folder has."""
    component: str
    """Its name in `toolchain.pins.KITS`."""
    within: str = ""
    """Where the folder is in that component."""


class Driver(NamedTuple):
    """A driver that SYCL reaches through our own adapter."""

    title: str
    tool: str
    """The command that shows whether it works."""
    oldest: tuple[int, int]
    """The first version that loads our code, as the driver reports it to SYCL."""
    oldest_release: str
    """What its users call that version."""
    for_version_1: tuple[int, int]
    """The first version that loads all the code in a saved module of version 1."""
    mask: str
    """Its own variable that hides devices."""
    device_file: str
    notices_forks: bool
    """Whether it refuses to start in a fork of a process that had started it. If not, an inherited
    `device_file` is taken as the sign of that."""
    adapter: str
    """The adapter's file, by the name under which SYCL's loader opens it."""


class Streams(NamedTuple):
    """How other libraries name a GPU's memory and streams. The types are DLPack's device types."""

    device_type: int
    host_type: int
    managed_type: int | None = None
    reserved: tuple[int, ...] = ()
    """Numbers that the array API standard forbids as a `stream`."""
    cuda_array_interface: bool = False


class Vendor(NamedTuple):
    """A family of devices that run one kind of compiled code."""

    name: str
    """In `BACKEND`, in `build_info()` and in saved modules."""
    title: str
    """In a sentence."""
    target: str
    """In `--target`."""
    backends: tuple[str, ...]
    """SYCL's back ends for its devices. The first is the best for its GPUs."""
    nicknames: tuple[str, ...]
    """What else people write when they mean that first back end."""
    pci_id: int
    lanes: int
    """Float32 lanes in what SYCL counts as one compute unit."""
    triple: str
    """The value for `-fsycl-targets`, less the architecture."""
    gpu_libraries: Mapping[str, str]
    """The back end of each maths domain, such as "blas", on its GPUs."""
    peers: tuple[str, ...]
    """The other array libraries that compute on its devices."""
    cpu_libraries: Mapping[str, str] = {}
    """The same for any CPU, though they are at their best only on those that it `made`."""
    extras: tuple[str, ...] = ()
    """Our extras that a machine with its GPUs should have."""
    flags: tuple[str, ...] = ()
    """The compiler's options that let the oldest driver load the code."""
    is_compiled_by_driver: bool = True
    """Whether loading its code may mean compiling it."""
    architectures: Architectures | None = None
    """None where the code is portable, and the driver compiles it."""
    kit: Kit | None = None
    driver: Driver | None = None
    """None where the SYCL runtime brings the adapter."""
    streams: Streams | None = None
    """None where other libraries know its devices only through SYCL."""

    @property
    def gpu_backend(self) -> str:
        return self.backends[0]

    def made(self, device_name: str) -> bool:
        """Whether the name of a device, or of its platform, gives this vendor as the maker."""
        return self.title.lower() in device_name.lower()

    def architecture_of(self, version: str) -> str:
        """A device's architecture, from what SYCL calls its version. Empty if there are none."""
        return self.architectures.normalise(version) if self.architectures else ""


def _sm_name(text: str) -> str:
    # CMake, nvcc, PyTorch and the driver write sm_80 as 80-real, compute_80, 8.0+ptx and 8.0.
    number = text.removeprefix("sm").removeprefix("compute").removeprefix("_")
    for suffix in ("-real", "-virtual", "+ptx"):
        number = number.removesuffix(suffix)
    return "sm_" + number.replace(".", "")


def _ptx_runs_on(built: str, found: str) -> bool:
    # PTX runs on every later GPU, unless its name ends in a letter.
    if built[-1].isdigit() and found[3:].isdecimal():
        return int(found[3:]) >= int(built[3:])
    return found == built[:-1]


def _installed_sm() -> list[str]:
    import re
    import subprocess

    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    try:
        listing = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    except OSError:
        return []
    return [_sm_name(version) for version in re.findall(r"^\d+\.\d$", listing, re.MULTILINE)]


def _gfx_name(text: str) -> str:
    # The driver appends features, as in gfx90a:sramecc+:xnack-. Our code suits any of them.
    return text.partition(":")[0]


def _installed_gfx(topology: str = "/sys/class/kfd/kfd/topology/nodes") -> list[str]:
    import re
    from pathlib import Path

    nodes = "".join(path.read_text() for path in sorted(Path(topology).glob("*/properties")))
    # The kernel writes gfx90a as 90010.
    versions = re.findall(r"gfx_target_version (\d+)(\d\d)(\d\d)", nodes)
    return ["gfx{}{:x}{:x}".format(*map(int, version)) for version in versions]


_SM = ("sm_70", "sm_75", "sm_80", "sm_86", "sm_87", "sm_89", "sm_90", "sm_90a")
_CDNA = ("gfx908", "gfx90a", "gfx942")
_RDNA = ("gfx1030", "gfx1100", "gfx1101", "gfx1102", "gfx1150", "gfx1151", "gfx1200", "gfx1201")

_TABLE = (
    Vendor(
        name="INTEL",
        title="Intel",
        target="intel",
        backends=("level_zero", "opencl"),
        nicknames=("intel", "l0"),
        pci_id=0x8086,
        lanes=8,
        triple="spir64",
        gpu_libraries={"blas": "mklgpu", "lapack": "mklgpu", "fft": "mklgpu"},
        cpu_libraries={"blas": "mklcpu", "lapack": "mklcpu", "fft": "mklcpu"},
        peers=("dpnp",),
    ),
    Vendor(
        name="NVIDIA",
        title="NVIDIA",
        target="cuda",
        backends=("cuda",),
        nicknames=("nvidia",),
        pci_id=0x10DE,
        lanes=128,
        triple="nvidia_gpu_",
        gpu_libraries={"blas": "cublas", "lapack": "cusolver", "fft": "cufft"},
        peers=("cupy", "torch"),
        extras=("cuda12",),
        flags=("--cuda-feature=+ptx80",),
        architectures=Architectures(
            option="CUDA_ARCH",
            meaning="the NVIDIA architectures, as a comma list or native",
            choices=_SM,
            defaults=("sm_70", "sm_80", "sm_90"),
            normalise=_sm_name,
            runs_on=_ptx_runs_on,
            installed=_installed_sm,
            specialised=("sm_90a",),
        ),
        kit=Kit(
            flag="--cuda-path",
            setting="SYCL_KERNELS_CUDA_PATH",
            holds="bin/ptxas",
            component="cuda",
        ),
        driver=Driver(
            title="NVIDIA driver",
            tool="nvidia-smi",
            oldest=(12, 0),
            oldest_release="525 (CUDA 12.0)",
            for_version_1=(12, 8),
            mask="CUDA_VISIBLE_DEVICES",
            device_file="/dev/nvidiactl",
            notices_forks=True,
            adapter="libur_adapter_cuda.so.0",
        ),
        streams=Streams(device_type=2, host_type=3, managed_type=13, cuda_array_interface=True),
    ),
    Vendor(
        name="AMD",
        title="AMD",
        target="hip",
        backends=("hip",),
        nicknames=("amd", "rocm"),
        pci_id=0x1002,
        lanes=64,
        triple="amd_gpu_",
        gpu_libraries={"blas": "rocblas", "lapack": "rocsolver", "fft": "rocfft"},
        peers=(),
        flags=("-mcode-object-version=5",),
        is_compiled_by_driver=False,
        architectures=Architectures(
            option="HIP_ARCH",
            meaning="the AMD architectures, as a comma list or native",
            choices=_CDNA + _RDNA,
            defaults=("gfx90a", "gfx942", "gfx1100"),
            normalise=_gfx_name,
            runs_on=str.__eq__,
            installed=_installed_gfx,
        ),
        kit=Kit(
            flag="--rocm-device-lib-path",
            setting="SYCL_KERNELS_ROCM_BITCODE",
            holds="ockl.bc",
            component="rocm",
            within="lib/amdgcn/bitcode",
        ),
        driver=Driver(
            title="ROCm HIP runtime",
            tool="rocminfo",
            oldest=(6, 0),
            oldest_release="6.0",
            for_version_1=(6, 3),
            mask="HIP_VISIBLE_DEVICES",
            device_file="/dev/kfd",
            notices_forks=False,
            adapter="libur_adapter_hip.so.0",
        ),
        streams=Streams(device_type=10, host_type=11, reserved=(1, 2)),
    ),
)

VENDORS = {vendor.name: vendor for vendor in _TABLE}

SPIRV = VENDORS["INTEL"]
"""The vendor whose code is portable SPIR-V. Every build has it, and it serves all CPUs."""
SPIRV_CODE = "spirv"
"""Stands for an architecture where that code has a folder in lib/, or a name in a report."""
CPU_BACKEND = "opencl"
"""Any maker may have a driver for this back end, but only those of `SPIRV` run SYCL kernels."""

BACKENDS = {backend: vendor for vendor in _TABLE for backend in vendor.backends}
"""The vendor of each SYCL back end that we have code for."""
DRIVERS = {vendor.gpu_backend: vendor.driver for vendor in _TABLE if vendor.driver}
"""The drivers that our adapter serves, by SYCL back end."""
ARCHITECTURES = {vendor.name: vendor.architectures for vendor in _TABLE if vendor.architectures}
"""The architectures of each vendor that has some, by its name."""
TARGET_CHOICES = f"{', '.join(vendor.target for vendor in _TABLE)}, a comma list, all, or native"
"""What `--target` takes, for `--help`."""
