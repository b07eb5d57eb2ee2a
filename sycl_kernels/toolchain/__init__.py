"""The compiler, targets and flags. The package's own build uses this, before anything is built."""

from .compiler import (
    DEVICE_FLAGS,
    HOST_FLAGS,
    SETTINGS,
    Compiler,
    find_compiler,
    has_toolchain,
    kit_folder,
    portable_libraries,
    target_flags,
    without_noise,
)
from .provision import ToolchainError, cache_folder, make_cache_folder
from .targets import Names, Targets, select_targets, split_targets

__all__ = [
    "DEVICE_FLAGS",
    "HOST_FLAGS",
    "SETTINGS",
    "Compiler",
    "Names",
    "Targets",
    "ToolchainError",
    "cache_folder",
    "find_compiler",
    "has_toolchain",
    "kit_folder",
    "make_cache_folder",
    "portable_libraries",
    "select_targets",
    "split_targets",
    "target_flags",
    "without_noise",
]
