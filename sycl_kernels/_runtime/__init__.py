"""The SYCL runtime and our native files: finding them, loading them, and saying what is wrong.

All of it works without the native module and dpctl, so that it can explain their absence. It runs
at every import, so it touches no device and imports next to nothing.
"""

from sycl_kernels._runtime.files import (
    PACKAGE_FOLDER,
    build_info,
    find_library,
    library_folder,
    loaded_libraries,
    native_folder,
    runtime_folder,
)
from sycl_kernels._runtime.loading import load

__all__ = [
    "PACKAGE_FOLDER",
    "build_info",
    "find_library",
    "library_folder",
    "load",
    "loaded_libraries",
    "native_folder",
    "runtime_folder",
]
