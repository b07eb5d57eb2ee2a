"""What the dynamic loader knows of a library."""

import ctypes
import os

_RTLD_DI_LINKMAP = 2


class _LinkMap(ctypes.Structure):
    """The first fields of `struct link_map`, in link.h."""

    _fields_ = (("address", ctypes.c_void_p), ("name", ctypes.c_char_p))


def is_loaded(soname: str) -> bool:
    try:
        ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def path_of(library: ctypes.CDLL) -> str:
    """Where the loader found it, with links as they were followed."""
    entry = ctypes.POINTER(_LinkMap)()
    handle = ctypes.c_void_p(library._handle)
    ctypes.CDLL("libdl.so.2").dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(entry))
    return os.fsdecode(entry.contents.name)
