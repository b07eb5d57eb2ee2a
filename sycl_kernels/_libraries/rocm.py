"""Which of ROCm's libraries to load, and the GPUs on which they would abort or go wrong."""

import ctypes
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from sycl_kernels._devices import Device, devices
from sycl_kernels._libraries.opened import is_loaded, path_of, provider_of
from sycl_kernels._runtime import adapters
from sycl_kernels._runtime.code import release_of
from sycl_kernels._runtime.problem import Problem

_KERNELS_FOLDER = "ROCBLAS_TENSILE_LIBPATH"


class Component(NamedTuple):
    """One library of ROCm."""

    title: str
    majors: Callable[[int], list[int]]
    """The numbers that its soname may have in a release of ROCm."""
    runs_on_rocblas: bool

    @property
    def name(self) -> str:
        return self.title.lower()

    def install(self, gpus: list[Device]) -> str:
        return f"install your ROCm's {self.name} package, or set ROCM_PATH"

    def places(self, gpus: list[Device]) -> Iterator[str]:
        # It must belong to the HIP runtime in use.
        for gpu in gpus[:1]:
            bare = f"lib{self.name}.so"
            release = release_of(gpu.driver_version)[0]
            sonames = [f"{bare}.{major}" for major in self.majors(release)]
            yield from filter(is_loaded, sonames)
            if runtime := adapters.driver_file(gpu.backend):
                # PyTorch's wheels hold them all, under names with no version.
                yield from (str(Path(runtime).with_name(name)) for name in (*sonames, bare))
            yield from sonames
            root = os.environ.get("ROCM_PATH") or "/opt/rocm"
            yield from (os.path.join(root, "lib", soname) for soname in sonames)

    def open(self, place: str) -> ctypes.CDLL:
        return ctypes.CDLL(place)

    def version(self, library: ctypes.CDLL) -> str:
        text = ctypes.create_string_buffer(256)
        library[f"{self.name}_get_version_string"](text, ctypes.c_size_t(len(text)))
        return ".".join(text.value.decode().split(".")[:3])

    def objection(self, library: ctypes.CDLL, gpu: Device) -> Problem | None:
        runtime = adapters.driver_file(gpu.backend)
        if runtime and _runtime_of(library) != _runtime_of(ctypes.CDLL(runtime)):
            return Problem(
                f"{path_of(library)} belongs to another HIP runtime than {runtime}, "
                "which is in use",
                f"name that runtime's own {self.title} in SYCL_KERNELS_{self.name.upper()}",
            )
        if not self.runs_on_rocblas:
            return None
        return _objection_of_rocblas(provider_of(library, "rocblas_get_version_string"), gpu)


ROCBLAS = Component("rocBLAS", lambda release: [release - 2], runs_on_rocblas=True)
# Some builds of ROCm 7 number it 1.
ROCSOLVER = Component("rocSOLVER", lambda release: [0, 1], runs_on_rocblas=True)
ROCFFT = Component("rocFFT", lambda release: [0], runs_on_rocblas=False)


def _objection_of_rocblas(library: ctypes.CDLL, gpu: Device) -> Problem | None:
    own = gpu._real_architecture
    if not _has_kernels(library, own):
        return Problem(
            f"rocBLAS {ROCBLAS.version(library)} has no kernels for {own}",
            f"install a rocBLAS for {own}, or name their folder in {_KERNELS_FOLDER}",
        )
    # It picks kernels for every GPU from the list of the first architecture that it meets
    # (ROCm/rocm-libraries, issue 3413). So it meets only that of the fastest.
    able = (
        d for d in devices(gpu.backend) if d.usable and _has_kernels(library, d._real_architecture)
    )
    served = max(able, key=lambda d: d.lanes, default=gpu)._real_architecture
    if served == own:
        return None
    return Problem(
        f"rocBLAS is right for only one architecture in a process, and serves {served}",
        "give each architecture its own process, with ONEAPI_DEVICE_SELECTOR",
    )


def _runtime_of(library: ctypes.CDLL) -> int | None:
    return ctypes.cast(library.hipInit, ctypes.c_void_p).value


def _has_kernels(library: ctypes.CDLL, architecture: str) -> bool:
    if (chosen := os.environ.get(_KERNELS_FOLDER)) is not None:
        folders = [Path(chosen)]
    else:
        beside = Path(path_of(library)).parent
        # Those of a build tree, of AMD's packages and of Debian's.
        roots = [beside / "../../Tensile/library", beside / "rocblas/library"]
        roots += beside.glob("rocblas/*/library")
        folders = [*roots, *(root / architecture for root in roots)]
    names = (f"TensileLibrary{end}.*" for end in (f"_lazy_{architecture}", f"_{architecture}", ""))
    return any(any(folder.glob(name)) for name in names for folder in folders)
