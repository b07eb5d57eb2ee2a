"""Which rocBLAS to load, and whether it has kernels for a GPU. Without them it would abort."""

import ctypes
import os
from collections.abc import Iterator
from pathlib import Path

from sycl_kernels._devices import Device
from sycl_kernels._libraries.opened import is_loaded, path_of
from sycl_kernels._runtime import adapters
from sycl_kernels._runtime.causes import release_of
from sycl_kernels._runtime.problem import Problem

INSTALL = "install ROCm's rocblas package, or set ROCM_PATH"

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
    architecture = gpu._vendor.architecture_of(gpu._version)
    folder = _kernels_folder(Path(path_of(library)).parent, architecture)
    endings = (f"_lazy_{architecture}", f"_{architecture}", "")
    if any(any(folder.glob(f"TensileLibrary{ending}.*")) for ending in endings):
        return None
    return Problem(
        f"its version, {version(library)}, has no kernels for {architecture} in {folder}",
        f"install a rocBLAS for {architecture}, or name their folder in {_KERNELS_FOLDER}",
    )


def _runtime_of(library: ctypes.CDLL) -> int | None:
    return ctypes.cast(library.hipInit, ctypes.c_void_p).value


def _kernels_folder(beside: Path, architecture: str) -> Path:
    """Where rocBLAS looks."""
    if (chosen := os.environ.get(_KERNELS_FOLDER)) is not None:
        return Path(chosen)
    build_tree = beside / "../../Tensile/library"
    folder = build_tree if build_tree.is_dir() else beside / "rocblas/library"
    return folder / architecture if (folder / architecture).is_dir() else folder
