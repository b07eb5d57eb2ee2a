"""Opens oneMKL, whose layers need each other but do not name each other.

Opened one by one they would have to be global, which puts their BLAS symbols before every other
library's. So an empty library of ours names them all, and the loader opens them as a group. Only
its search path can tell the loader where they are, so that is written into a copy in memory.
"""

import ctypes
import os
import re

from sycl_kernels._native.libraries import open_in_memory
from sycl_kernels._runtime import library_folder

SYCL_BLAS = "libmkl_sycl_blas.so.5"

_ROOM_FOR_FOLDER = re.compile(rb"\$ORIGIN/@{4096}")  # left by src/libraries/CMakeLists.txt


def open_with_layers(path: str) -> ctypes.CDLL:
    """`path` is one of oneMKL's own libraries, or any other that links to them all."""
    folder, name = os.path.split(path)
    if name.startswith("libmkl_"):
        _open_layers(os.fsencode(folder))
    return ctypes.CDLL(path)


def _open_layers(folder: bytes) -> None:
    with open(os.path.join(library_folder(), "libsk_mkl_layers.so"), "rb") as template:
        group = _ROOM_FOR_FOLDER.sub(
            lambda room: folder.ljust(len(room[0]), b"\0"), template.read()
        )
    open_in_memory(group, "the layers of oneMKL")
