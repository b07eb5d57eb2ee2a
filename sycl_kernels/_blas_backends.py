"""Which BLAS back ends a device should have, and where their vendors' libraries are."""

import ctypes
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sycl_kernels import _native
from sycl_kernels._devices import Device
from sycl_kernels._errors import DeviceError
from sycl_kernels._runtime import find_library


class Problem(NamedTuple):
    """Why a device lacks a back end that it should have."""

    backend: str
    cause: str
    remedy: str


class _Vendor(NamedTuple):
    table: str
    """Our side of it is libsk_blas_<table>.so."""
    places: Callable[[], Iterable[str | None]]
    """Paths and sonames to try, best first."""
    remedy: str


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


def _mkl() -> Iterator[str | None]:
    # oneMKL's four layers need each other but do not name each other. Loading them one by one would
    # put their BLAS symbols before every other library's; dpnp's module loads them as a group.
    yield find_library("dpnp", "_blas_impl.*.so")


_MKL = _Vendor("mkl", _mkl, "pip install 'dpnp>=0.19.1,<0.20'")
_VENDORS = {
    "cublas": _Vendor("cublas", _cublas, "pip install nvidia-cublas-cu12"),
    "rocblas": _Vendor("rocblas", _rocblas, "install ROCm's rocblas package, or set ROCM_PATH"),
    "mklgpu": _MKL,
    "mklcpu": _MKL,
    "openblas": _Vendor("openblas", _openblas, "pip install scipy-openblas64"),
}
NAMES = (*_VENDORS, "generic")


def candidates(device: Device) -> tuple[str, ...]:
    """The back ends made for the device, fastest first, whether or not they are installed."""
    if device.kind == "cpu":
        # oneMKL keeps its fastest kernels for Intel's processors.
        libraries = ("mklcpu", "openblas")
        return (*(libraries if "intel" in device.name.lower() else libraries[::-1]), "generic")
    return {"cuda": "cublas", "hip": "rocblas"}.get(device.backend, "mklgpu"), "generic"


def load(name: str, device: Device) -> _native.blas.Backend | Problem:
    """Loads the back end, once, without opening the device."""
    if name == "generic":
        return _native.blas.load("generic_cpu" if device.kind == "cpu" else "generic_gpu", "")
    return _load_vendor(name)


@cache
def _load_vendor(name: str) -> _native.blas.Backend | Problem:
    vendor = _VENDORS[name]
    variable = f"SYCL_KERNELS_{vendor.table.upper()}"
    given = os.environ.get(variable)
    failures = []
    for place in [given] if given else filter(None, vendor.places()):
        try:
            ctypes.CDLL(place)
            return _native.blas.load(vendor.table, place)
        except (OSError, DeviceError) as error:
            # Not finding the library in one more place is no news; a copy that is broken is.
            if given or not str(error).startswith(f"{place}: cannot open shared object"):
                failures.append(str(error))
    remedy = f"correct or unset {variable}" if given else vendor.remedy
    return Problem(name, "; ".join(failures) or "its library is not installed", remedy)
