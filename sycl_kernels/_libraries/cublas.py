"""Which cuBLAS to load. Version 13 needs a newer driver than 12, and has dropped Volta."""

import ctypes
import os
from collections.abc import Iterator

from sycl_kernels._devices import Device
from sycl_kernels._libraries.opened import is_loaded
from sycl_kernels._runtime import find_library
from sycl_kernels._runtime.code import release_of
from sycl_kernels._runtime.installer import install_command
from sycl_kernels._runtime.problem import Problem

INSTALL = install_command(pip="nvidia-cublas-cu12", conda="libcublas=12")
"""Gives the version that serves every GPU and driver that we do."""

_WHEELS = {13: "nvidia-cublas", 12: "nvidia-cublas-cu12"}


def places(gpus: list[Device]) -> Iterator[str | None]:
    suited = [major for major in _WHEELS if not any(_unsuited(major, gpu) for gpu in gpus)]
    # The others still serve some of the GPUs, or let `doctor` say what is wrong.
    for majors in suited, [major for major in _WHEELS if major not in suited]:
        sonames = [f"libcublas.so.{major}" for major in majors]
        # A process can hold one copy of a soname, so ours must be the one that PyTorch or CuPy has
        # loaded, or else the wheel that they will load.
        yield from filter(is_loaded, sonames)
        yield from map(find_library, [_WHEELS[major] for major in majors], sonames)
        yield from sonames
        root = os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH") or "/usr/local/cuda"
        yield from (os.path.join(root, "lib64", soname) for soname in sonames)


def version(library: ctypes.CDLL) -> str:
    numbers = [ctypes.c_int() for _ in ("MAJOR_VERSION", "MINOR_VERSION", "PATCH_LEVEL")]
    for which, number in enumerate(numbers):
        library.cublasGetProperty(which, ctypes.byref(number))
    return ".".join(str(number.value) for number in numbers)


def objection(library: ctypes.CDLL, gpu: Device) -> Problem | None:
    found = version(library)
    reason = _unsuited(release_of(found)[0], gpu)
    return Problem(f"its version, {found}, {reason}", INSTALL) if reason else None


def _unsuited(major: int, gpu: Device) -> str | None:
    if release_of(gpu.driver_version) < (major,):
        return f"needs a driver for CUDA {major}, and this one is for {gpu.driver_version}"
    if major >= 13 and release_of(gpu._version) < (7, 5):
        return f"needs compute capability 7.5, and this GPU has {gpu._version}"
    return None
