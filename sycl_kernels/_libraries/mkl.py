"""Opens oneMKL, whose layers need each other but do not name each other.

Opened one by one they would have to be global, which puts their BLAS symbols before every other
library's. So an empty library of ours names the one that is wanted and the layers under it, and the
loader opens them as a group. That name and their folder are written into a copy in memory.
"""

import ctypes
import os
import re

from sycl_kernels._native.libraries import open_in_memory
from sycl_kernels._runtime import library_folder

C_INTERFACE = "libmkl_intel_ilp64.so.2"

# Both are left by src/libraries/CMakeLists.txt.
_ROOM_FOR_FOLDER = rb"\$ORIGIN/@{4096}"
_ROOM_FOR_NAME = rb"libmkl_room_for_the_name_of_the_interface\.so"


def beside(soname: str, given: str) -> str:
    """A process holds one oneMKL, so naming any of its files names all the others."""
    folder, name = os.path.split(given)
    return os.path.join(folder, soname) if _is_its_own(name) else given


def open_with_layers(path: str) -> ctypes.CDLL:
    """`path` is one of oneMKL's own libraries, or any other that links to them all."""
    folder, name = os.path.split(path)
    if _is_its_own(name):
        with open(os.path.join(library_folder(), "libsk_mkl_layers.so"), "rb") as template:
            group = _fill(_ROOM_FOR_FOLDER, folder, _fill(_ROOM_FOR_NAME, name, template.read()))
        open_in_memory(group, path)
    return ctypes.CDLL(path)


def _is_its_own(name: str) -> bool:
    return name.startswith("libmkl_")


def _fill(room: bytes, text: str, library: bytes) -> bytes:
    return re.sub(room, lambda found: os.fsencode(text).ljust(len(found[0]), b"\0"), library)
