"""Which of NVIDIA's libraries to load. CUDA 13's need a newer driver, and have dropped Volta."""

import ctypes
import os
from collections.abc import Iterator
from typing import NamedTuple

from sycl_kernels._devices import Device
from sycl_kernels._libraries.opened import is_loaded
from sycl_kernels._runtime import find_library
from sycl_kernels._runtime.code import release_of
from sycl_kernels._runtime.installer import install_command
from sycl_kernels._runtime.problem import Problem

_WHEEL_SUFFIXES = {13: "", 12: "-cu12"}
"""By release of CUDA, best first."""
_FOR_EVERY_GPU = 12
"""The release that serves every GPU and driver that we do."""


class Component(NamedTuple):
    """One library of the CUDA toolkit."""

    name: str
    """As in its file's name."""
    majors: dict[int, int]
    """Its own major version in each release of CUDA."""
    links_to: "tuple[Component, ...]" = ()
    """Those that it needs, other than cuBLAS, each after its own needs."""

    def install(self, gpus: list[Device]) -> str:
        return self._install(next(iter(_in_use(gpus)), _FOR_EVERY_GPU))

    def places(self, gpus: list[Device]) -> Iterator[str | None]:
        # The release of a cuBLAS in use comes first, or the process would hold two of everything.
        in_use, suited = _in_use(gpus), _suited(gpus)
        # The unsuited still serve some of the GPUs, or let `doctor` say what is wrong.
        unsuited = [r for r in _WHEEL_SUFFIXES if r not in suited]
        root = os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH") or "/usr/local/cuda"
        for releases in in_use, [r for r in suited if r not in in_use], unsuited:
            sonames = [self._soname(release) for release in releases]
            # A process can hold one copy of a soname, so ours must be the one that PyTorch or CuPy
            # has loaded, or else the wheel that they will load.
            yield from filter(is_loaded, sonames)
            yield from map(self._in_wheel, releases)
            yield from sonames
            yield from (os.path.join(root, "lib64", soname) for soname in sonames)

    def open(self, place: str) -> ctypes.CDLL:
        # Left to the loader, an older toolkit on LD_LIBRARY_PATH would serve a wheel's needs.
        for release in _WHEEL_SUFFIXES:
            if self.links_to and place == self._in_wheel(release):
                for needed in self.links_to:
                    path = needed._in_wheel(release)
                    if path and not is_loaded(needed._soname(release)):
                        ctypes.CDLL(path)
        return ctypes.CDLL(place)

    def version(self, library: ctypes.CDLL) -> str:
        numbers = [ctypes.c_int() for _ in ("MAJOR_VERSION", "MINOR_VERSION", "PATCH_LEVEL")]
        for which, number in enumerate(numbers):
            library[f"{self.name}GetProperty"](which, ctypes.byref(number))
        return ".".join(str(number.value) for number in numbers)

    def objection(self, library: ctypes.CDLL, gpu: Device) -> Problem | None:
        found, newest = self.version(library), max(self.majors)
        reason = _unsuited(newest + release_of(found)[0] - self.majors[newest], gpu)
        fix = self._install(_FOR_EVERY_GPU)
        return Problem(f"its version, {found}, {reason}", fix) if reason else None

    def _install(self, release: int) -> str:
        wheel, major = self._wheel(release), self.majors[release]
        # A wheel with no suffix goes on to later releases.
        pinned = wheel if _WHEEL_SUFFIXES[release] else f"'{wheel}=={major}.*'"
        return install_command(pip=pinned, conda=f"lib{self.name}={major}")

    def _soname(self, release: int) -> str:
        return f"lib{self.name}.so.{self.majors[release]}"

    def _wheel(self, release: int) -> str:
        return f"nvidia-{self.name.lower()}{_WHEEL_SUFFIXES[release]}"

    def _in_wheel(self, release: int) -> str | None:
        return find_library(self._wheel(release), self._soname(release))


_NVJITLINK = Component("nvJitLink", {12: 12, 13: 13})
_CUSPARSE = Component("cusparse", {12: 12, 13: 12})
CUBLAS = Component("cublas", {12: 12, 13: 13})
CUSOLVER = Component("cusolver", {12: 11, 13: 12}, links_to=(_NVJITLINK, _CUSPARSE))
CUFFT = Component("cufft", {12: 11, 13: 12})


def _suited(gpus: list[Device]) -> list[int]:
    return [r for r in _WHEEL_SUFFIXES if not any(_unsuited(r, gpu) for gpu in gpus)]


def _in_use(gpus: list[Device]) -> list[int]:
    return [release for release in _suited(gpus) if is_loaded(CUBLAS._soname(release))]


def _unsuited(release: int, gpu: Device) -> str | None:
    if release_of(gpu.driver_version) < (release,):
        return f"needs a driver for CUDA {release}, and this one is for {gpu.driver_version}"
    if release >= 13 and release_of(gpu._version) < (7, 5):
        return f"needs compute capability 7.5, and this GPU has {gpu._version}"
    return None
