"""The compiler, targets and flags. The package's own build uses this, before anything is built."""

from .compiler import (
    DEVICE_FLAGS,
    HOST_FLAGS,
    SETTINGS,
    Compiler,
    cuda_toolkit,
    find_compiler,
    has_toolchain,
    portable_libraries,
    target_flags,
    without_noise,
)
from .provision import ToolchainError, cache_folder, make_cache_folder
from .targets import VENDORS, Targets, select_targets

__all__ = [
    "DEVICE_FLAGS",
    "HOST_FLAGS",
    "SETTINGS",
    "VENDORS",
    "Compiler",
    "Targets",
    "ToolchainError",
    "cache_folder",
    "cuda_toolkit",
    "find_compiler",
    "has_toolchain",
    "make_cache_folder",
    "portable_libraries",
    "select_targets",
    "target_flags",
    "without_noise",
]
