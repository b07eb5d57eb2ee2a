"""What the adapters in this process, through which SYCL reaches drivers, say about themselves."""

import ctypes
import os

from sycl_kernels._runtime import files
from sycl_kernels._vendors import DRIVERS


def ours(backend: str) -> str | None:
    """The path of our adapter for this back end, if this process uses it."""
    return next(filter(_is_ours, files.loaded_libraries(DRIVERS[backend].adapter)), None)


def complaint(backend: str) -> str:
    """Why our adapter finds no GPU, if it is in use and finds none. Asking starts the driver."""
    return _answer(backend, "sk_adapter_problem")


def driver_file(backend: str) -> str:
    """The driver's library, if our adapter is in use and has found it. Asking starts the driver."""
    return _answer(backend, "sk_adapter_driver_file")


def _answer(backend: str, question: str) -> str:
    if (adapter := ours(backend)) is None:
        return ""
    ask = _library(adapter)[question]
    ask.restype = ctypes.c_char_p
    return os.fsdecode(ask())


def sycl_has_started() -> bool:
    """Whether anything in this process has made SYCL list its devices."""
    # Only a listing loads the runtime's own adapters. Ours are loaded before, so we ask them.
    return any(
        not _is_ours(adapter) or _library(adapter).sk_adapter_has_started()
        for adapter in files.loaded_libraries("libur_adapter_")
    )


def _library(adapter: str) -> ctypes.CDLL:
    # By its name, which finds the copy in this process even if a new build has replaced the file.
    return ctypes.CDLL(os.path.basename(adapter).removesuffix(" (deleted)"))


def _is_ours(adapter: str) -> bool:
    return os.path.dirname(adapter) == os.path.realpath(files.library_folder())
