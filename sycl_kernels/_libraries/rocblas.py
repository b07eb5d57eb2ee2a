"""Which rocBLAS to load, and the GPUs on which it would abort or go wrong."""

import ctypes
import os
from collections.abc import Iterator
from pathlib import Path

from sycl_kernels._devices import Device, devices
from sycl_kernels._libraries.opened import is_loaded, path_of
from sycl_kernels._runtime import adapters
from sycl_kernels._runtime.code import release_of
from sycl_kernels._runtime.problem import Problem

INSTALL = "install your ROCm's rocblas package (version 4 for ROCm 6, 5 for 7), or set ROCM_PATH"

_KERNELS_FOLDER = "ROCBLAS_TENSILE_LIBPATH"


def places(gpus: list[Device]) -> Iterator[str]:
    # It must belong to the HIP runtime in use: rocBLAS 4 goes with ROCm 6, and 5 with 7.
    for gpu in gpus[:1]:
        soname = f"librocblas.so.{release_of(gpu.driver_version)[0] - 2}"
        yield from filter(is_loaded, [soname])
        if runtime := adapters.driver_file(gpu.backend):
            # PyTorch's wheels hold both, under names with no version.
            yield from (str(Path(runtime).with_name(name)) for name in (soname, "librocblas.so"))
        yield soname
        yield os.path.join(os.environ.get("ROCM_PATH") or "/opt/rocm", "lib", soname)


def version(library: ctypes.CDLL) -> str:
    text = ctypes.create_string_buffer(256)
    library.rocblas_get_version_string(text, ctypes.c_size_t(len(text)))
    return ".".join(text.value.decode().split(".")[:3])


def objection(library: ctypes.CDLL, gpu: Device) -> Problem | None:
    runtime = adapters.driver_file(gpu.backend)
    if runtime and _runtime_of(library) != _runtime_of(ctypes.CDLL(runtime)):
        return Problem(
            f"{path_of(library)} belongs to another HIP runtime than {runtime}, which is in use",
            "name that runtime's own rocBLAS in SYCL_KERNELS_ROCBLAS",
        )
    own = gpu._real_architecture
    if not _has_kernels(library, own):
        return Problem(
            f"its version, {version(library)}, has no kernels for {own}",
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
        f"it is right for only one architecture in a process, and serves {served}",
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
