"""The libraries of each domain, and where to look for them."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sycl_kernels._devices import Device
from sycl_kernels._libraries import cublas, mkl, rocblas
from sycl_kernels._runtime import find_library
from sycl_kernels._runtime.installer import install_command
from sycl_kernels._runtime.problem import Problem


class Library(NamedTuple):
    folder: str
    """Our side of it is src/libraries/<folder>/<domain>.cpp."""
    variable: str
    """The variable by which users name its file."""
    places: Callable[[list[Device]], Iterable[str | None]]
    """Paths and sonames to try for these devices, best first."""
    remedy: str
    open: Callable[[str], ctypes.CDLL] = ctypes.CDLL
    """Brings it into the process from one of the places."""
    on_any_cpu: bool = False
    """Otherwise the table of vendors says which devices it serves."""
    version: Callable[[ctypes.CDLL], str] = lambda library: ""
    objection: Callable[[ctypes.CDLL, Device], Problem | None] = lambda library, device: None
    """Why this copy cannot serve a device, if it cannot."""


def _openblas(cpus: list[Device]) -> Iterator[str | None]:
    # NumPy's copy first: a second one would have its own threads, and idle ones spin.
    for distribution in ("numpy", "scipy-openblas64"):
        yield find_library(distribution, "libscipy_openblas64_*.so")
    yield find_library("libopenblas", "libopenblas.so.0")  # conda's, which its NumPy uses.


_MKL_BLAS = Library(
    "mkl",
    "SYCL_KERNELS_MKL",
    lambda devices: [find_library("onemkl-sycl-blas", mkl.SYCL_BLAS)],
    install_command(pip="'onemkl-sycl-blas==2025.3.*'", conda="onemkl-sycl-blas=2025.3"),
    open=mkl.open_with_layers,
)

LIBRARIES = {
    "blas": {
        "cublas": Library(
            "cuda",
            "SYCL_KERNELS_CUBLAS",
            cublas.places,
            cublas.INSTALL,
            version=cublas.version,
            objection=cublas.objection,
        ),
        "rocblas": Library(
            "rocm",
            "SYCL_KERNELS_ROCBLAS",
            rocblas.places,
            rocblas.INSTALL,
            version=rocblas.version,
            objection=rocblas.objection,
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
