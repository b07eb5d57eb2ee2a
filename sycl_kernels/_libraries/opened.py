"""What the dynamic loader knows of a library."""

import ctypes
import os

_RTLD_DI_LINKMAP = 2


class _LinkMap(ctypes.Structure):
    """The first fields of `struct link_map`, in link.h."""

    _fields_ = (("address", ctypes.c_void_p), ("name", ctypes.c_char_p))


class _SymbolInfo(ctypes.Structure):
    """`Dl_info`, in dlfcn.h."""

    _fields_ = (("file", ctypes.c_char_p), ("rest", ctypes.c_void_p * 3))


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


def provider_of(library: ctypes.CDLL, symbol: str) -> ctypes.CDLL:
    """The one that defines `symbol`, among a library and those that it links to."""
    info = _SymbolInfo()
    ctypes.CDLL("libdl.so.2").dladdr(library[symbol], ctypes.byref(info))
    return ctypes.CDLL(os.fsdecode(info.file))
