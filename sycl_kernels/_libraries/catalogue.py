"""The libraries of each domain, and where to look for them."""

import ctypes
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sycl_kernels._libraries import mkl
from sycl_kernels._runtime import find_library
from sycl_kernels._runtime.installer import install_command


class Library(NamedTuple):
    folder: str
    """Our side of it is src/libraries/<folder>/<domain>.cpp."""
    variable: str
    """The variable by which users name its file."""
    places: Callable[[], Iterable[str | None]]
    """Paths and sonames to try, best first."""
    remedy: str
    open: Callable[[str], object] = ctypes.CDLL
    """Brings it into the process from one of the places."""
    on_any_cpu: bool = False
    """Otherwise the table of vendors says which devices it serves."""


def _places(sonames: list[str], wheels: list[str], folder: str) -> Iterator[str | None]:
    # A process can hold one copy of a soname, so ours must be the one that PyTorch or CuPy has
    # loaded, or else the wheel that they will load.
    yield from filter(_is_loaded, sonames)
    yield from map(find_library, wheels, sonames)
    yield from sonames
    yield from (os.path.join(folder, soname) for soname in sonames)


def _is_loaded(soname: str) -> bool:
    try:
        ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _cublas() -> Iterator[str | None]:
    root = os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH") or "/usr/local/cuda"
    wheels = ["nvidia-cublas", "nvidia-cublas-cu12"]
    return _places(["libcublas.so.13", "libcublas.so.12"], wheels, os.path.join(root, "lib64"))


def _rocblas() -> Iterator[str | None]:
    root = os.environ.get("ROCM_PATH") or "/opt/rocm"
    return _places(["librocblas.so.5", "librocblas.so.4"], [], os.path.join(root, "lib"))


def _openblas() -> Iterator[str | None]:
    # NumPy's copy first: a second one would have its own threads, and idle ones spin.
    for distribution in ("numpy", "scipy-openblas64"):
        yield find_library(distribution, "libscipy_openblas64_*.so")
    yield find_library("libopenblas", "libopenblas.so.0")  # conda's, which its NumPy uses.


_MKL_BLAS = Library(
    "mkl",
    "SYCL_KERNELS_MKL",
    lambda: [find_library("onemkl-sycl-blas", mkl.SYCL_BLAS)],
    install_command(pip="'onemkl-sycl-blas==2025.3.*'", conda="onemkl-sycl-blas=2025.3"),
    open=mkl.open_with_layers,
)

LIBRARIES = {
    "blas": {
        "cublas": Library(
            "cuda",
            "SYCL_KERNELS_CUBLAS",
            _cublas,
            install_command(pip="nvidia-cublas-cu12", conda="libcublas"),
        ),
        "rocblas": Library(
            "rocm",
            "SYCL_KERNELS_ROCBLAS",
            _rocblas,
            "install ROCm's rocblas package, or set ROCM_PATH",
        ),
        "mklgpu": _MKL_BLAS,
        "mklcpu": _MKL_BLAS,
        "openblas": Library(
            "openblas",
            "SYCL_KERNELS_OPENBLAS",
            _openblas,
            install_command(pip="scipy-openblas64", conda="libopenblas"),
            on_any_cpu=True,
        ),
    },
}
"""By domain, and by the name that users know."""
