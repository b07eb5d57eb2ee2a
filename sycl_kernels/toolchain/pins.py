"""The versions of everything that the toolchain provisions.

The run-time ranges in pyproject.toml and conda-recipe/ must admit only `RELEASE`; a test checks it.
"""

from typing import NamedTuple

RELEASE = "2025.3"
"""The oneAPI release whose compiler and SYCL runtime fit together."""

CUDA_RELEASE = "12.9"  # The fatbinary of CUDA 13 rejects the options that icpx passes.
ROCM_RELEASE = "6.4.3"
PLATFORM = "manylinux_2_28_x86_64"
CHANNEL = "conda-forge"


class Component(NamedTuple):
    """A set of conda packages that is installed into one folder of the cache."""

    name: str
    title: str
    packages: dict[str, str]
    with_dependencies: bool
    licence: str
    links: tuple[tuple[str, str], ...] = ()
    """Pairs of a name and the folder that it stands for, where conda's layout will not do."""

    @property
    def specs(self) -> list[str]:
        return [f"{name}={version}" for name, version in self.packages.items()]


COMPILER = Component(
    name="icpx",
    title=f"the Intel oneAPI DPC++ compiler {RELEASE}",
    # Left free, the solver takes a sysroot whose glibc is too new for PLATFORM.
    packages={"dpcpp_linux-64": f"{RELEASE}.2", "gxx_linux-64": "12", "sysroot_linux-64": "2.28"},
    with_dependencies=True,
    licence="the Intel End User License Agreement for Developer Tools",
)

OLD_LIBSTDCXX = Component(
    name="libstdcxx",
    title=f"the C++ library that {PLATFORM} promises",
    packages={"libstdcxx-ng": "7.5"},
    with_dependencies=False,
    licence="the GNU General Public License 3 with the GCC Runtime Library Exception",
)

CUDA = Component(
    name="cuda",
    title=f"the assembler and device library of CUDA {CUDA_RELEASE}",
    packages=dict.fromkeys(
        ["cuda-nvcc-tools", "cuda-nvvm-tools", "cuda-cudart-dev_linux-64", "cuda-crt-dev_linux-64"],
        CUDA_RELEASE,
    ),
    with_dependencies=False,
    licence="the NVIDIA CUDA Toolkit End User License Agreement",
    links=(("include", "targets/x86_64-linux/include"), ("lib64", "targets/x86_64-linux/lib")),
)

ROCM = Component(
    name="rocm",
    title=f"the device libraries of ROCm {ROCM_RELEASE}",
    packages={"rocm-device-libs": ROCM_RELEASE},
    with_dependencies=False,
    licence="the University of Illinois/NCSA Open Source License",
)

KITS = {component.name: component for component in (CUDA, ROCM)}
"""What the compiler needs of each vendor, by the name that the vendor's row gives."""
