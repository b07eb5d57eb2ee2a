"""The libraries of each domain, and where to look for them."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sycl_kernels._devices import Device
from sycl_kernels._libraries import cuda, mkl, rocm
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
    remedy: Callable[[list[Device]], str]
    """How to install it for these devices."""
    open: Callable[[str], ctypes.CDLL] = ctypes.CDLL
    """Brings it into the process from one of the places."""
    named_by: Callable[[str], str] = str
    """The place that the variable's value stands for."""
    blas: str | None = None
    """The BLAS back end that it links to. That is loaded first, so that both use one copy."""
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


_OPENBLAS = Library(
    "openblas",
    "SYCL_KERNELS_OPENBLAS",
    _openblas,
    lambda cpus: install_command(pip="scipy-openblas64", conda="libopenblas"),
    on_any_cpu=True,
)


def _mkl(folder: str, package: str, soname: str) -> Library:
    return Library(
        folder,
        "SYCL_KERNELS_MKL",
        lambda devices: [find_library(package, soname)],
        lambda devices: install_command(pip=f"'{package}==2025.3.*'", conda=f"{package}=2025.3"),
        open=mkl.open_with_layers,
        named_by=partial(mkl.beside, soname),
    )


def _mkl_sycl(part: str) -> Library:
    return _mkl("mkl_sycl", f"onemkl-sycl-{part}", f"libmkl_sycl_{part}.so.5")


_MKL_C = _mkl("mkl", "mkl", mkl.C_INTERFACE)


def _of_toolkit(
    folder: str, component: cuda.Component | rocm.Component, blas: str | None = None
) -> Library:
    return Library(
        folder,
        f"SYCL_KERNELS_{component.name.upper()}",
        component.places,
        component.install,
        open=component.open,
        version=component.version,
        objection=component.objection,
        blas=blas,
    )


LIBRARIES = {
    "blas": {
        "cublas": _of_toolkit("cuda", cuda.CUBLAS),
        "rocblas": _of_toolkit("rocm", rocm.ROCBLAS),
        "mklgpu": _mkl_sycl("blas"),
        "mklcpu": _mkl_sycl("blas"),
        "openblas": _OPENBLAS,
    },
    "lapack": {
        "cusolver": _of_toolkit("cuda", cuda.CUSOLVER, blas="cublas"),
        "rocsolver": _of_toolkit("rocm", rocm.ROCSOLVER, blas="rocblas"),
        "mklgpu": _mkl_sycl("lapack"),
        "mklcpu": _MKL_C,
        "openblas": _OPENBLAS,
    },
    "fft": {
        "cufft": _of_toolkit("cuda", cuda.CUFFT),
        "rocfft": _of_toolkit("rocm", rocm.ROCFFT),
        "mklgpu": _mkl_sycl("dft"),
        "mklcpu": _MKL_C,
    },
}
"""By domain, and by the name that users know."""


class Traits(NamedTuple):
    module: str
    """The public one that runs on the domain."""
    has_generic: bool
    """Whether we have kernels of our own for any of it."""
    beyond_generic: str | None
    """The work that only a library does. With none, our own kernels are a table too."""


DOMAINS = {
    "blas": Traits("blas", has_generic=True, beyond_generic=None),
    "lapack": Traits("linalg", has_generic=True, beyond_generic="this matrix"),
    "fft": Traits("fft", has_generic=False, beyond_generic="a Fourier transform"),
}
