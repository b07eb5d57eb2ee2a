"""Finds the compiler, and gives the flags of every build: ours, users' and other packages'."""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sycl_kernels._vendors import VENDORS, Kit

from . import pins
from .provision import ToolchainError, cache_folder, provision
from .targets import Targets, split_targets

# icpx defaults to fast-math, and even its precise model fuses a * b + c.
_EXACT_FLAGS = ("-fp-model=precise", "-ffp-contract=off", "-Wno-overriding-option")
HOST_FLAGS = ("-std=c++20", "-O3", "-fPIC", "-no-intel-lib", *_EXACT_FLAGS)
DEVICE_FLAGS = (
    "-fsycl",
    "-fno-sycl-id-queries-fit-in-int",
    "-foffload-fp32-prec-div",
    "-foffload-fp32-prec-sqrt",
)

SETTINGS = ("SYCL_KERNELS_CXX", *(v.kit.setting for v in VENDORS.values() if v.kit))
"""The environment variables that replace a part of the toolchain."""

_CONDA_TRIPLE = "x86_64-conda-linux-gnu"


class Compiler(NamedTuple):
    path: Path

    @property
    def prefix(self) -> Path:
        return self.path.parent.parent

    @property
    def own_folders(self) -> tuple[str, ...]:
        """What the paths of its own headers begin with, as it spells them."""
        return tuple(f"{self.prefix}/{name}/" for name in ("bin", "lib", _CONDA_TRIPLE))

    @property
    def host_flags(self) -> list[str]:
        """The flags for compiling and linking any C++."""
        sysroot = self.prefix / _CONDA_TRIPLE / "sysroot"
        if not sysroot.is_dir():
            return list(HOST_FLAGS)
        system = [f"--gcc-toolchain={self.prefix}", f"--sysroot={sysroot}"]
        return [*system, f"--target={_CONDA_TRIPLE}", *HOST_FLAGS]


def find_compiler(*, download: bool = True) -> Compiler:
    """The icpx that SYCL_KERNELS_CXX names, or a matching one on PATH, or else the pinned one."""
    if chosen := os.environ.get("SYCL_KERNELS_CXX"):
        path = shutil.which(chosen)
        if path is None or _release(path) != pins.RELEASE:
            found = f"is release {_release(path) or 'unknown'}" if path else "is not a program"
            raise ToolchainError(
                f"SYCL_KERNELS_CXX={chosen} {found}; name an icpx {pins.RELEASE}, or unset it"
            )
        return Compiler(Path(path).resolve())
    path = shutil.which("icpx")
    if path and _release(path) == pins.RELEASE:
        return Compiler(Path(path).resolve())
    return Compiler(provision(pins.COMPILER, download=download) / "bin" / "icpx")


@functools.cache
def _release(program: str) -> str | None:
    banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    match = re.search(r"DPC\+\+/C\+\+ Compiler (\d+\.\d+)", banner.stdout)
    return match[1] if match else None


def target_flags(targets: Targets, *, download: bool = True) -> list[str]:
    """The flags that add device code to a compile or a link, for one architecture a vendor."""
    vendors = [VENDORS[name] for name in targets]
    if len(split_targets(targets)) > 1:
        raise ValueError(f"one library cannot hold {targets}; divide them with split_targets")
    triples = ",".join(vendor.triple + "".join(targets[vendor.name]) for vendor in vendors)
    # With one image a kernel, the first call of a kernel has the driver compile no other.
    split = "per_kernel" if any(v.is_compiled_by_driver for v in vendors) else "per_source"
    flags = [*DEVICE_FLAGS, f"-fsycl-targets={triples}", f"-fsycl-device-code-split={split}"]
    for vendor in vendors:
        flags += vendor.flags
        if kit := vendor.kit:
            flags.append(f"{kit.flag}={kit_folder(kit, download=download)}")
    return flags


def portable_libraries(compiler: Compiler) -> list[str]:
    """What to link last so that a binary fits `pins.PLATFORM`. Empty for the user's own compiler.

    Whatever the old shared C++ library lacks is then taken from the compiler's static ones.
    """
    if not compiler.path.is_relative_to(cache_folder()):
        return []
    old = provision(pins.OLD_LIBSTDCXX, download=True) / "lib" / "libstdc++.so.6"
    return [str(old), "-l:libstdc++.a", "-lgcc", "-Wl,--exclude-libs,libstdc++.a,--gc-sections"]


def without_noise(lines: Iterable[str]) -> Iterator[str]:
    """The compiler's output, less a warning that comes for each kernel and cannot be turned off."""
    return (line for line in lines if "option 'image' has been deprecated" not in line)


def has_toolchain(targets: Targets) -> bool:
    """Whether code for `targets` can be compiled here without downloading anything."""
    try:
        find_compiler(download=False)
        target_flags(split_targets(targets)[0], download=False)
    except ToolchainError:
        return False
    return True


def kit_folder(kit: Kit, *, download: bool = True) -> Path:
    """The folder of a vendor's own files: the user's, or else the pinned one."""
    if not (chosen := os.environ.get(kit.setting)):
        return provision(pins.KITS[kit.component], download=download) / kit.within
    if not Path(chosen, kit.holds).exists():
        raise ToolchainError(f"{kit.setting}={chosen} holds no {kit.holds}; correct it or unset it")
    return Path(chosen).absolute()
