"""Compiled modules on disk. An entry lists the headers that went into it, with their hashes."""

import contextlib
import hashlib
import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from sycl_kernels._errors import DeviceError
from sycl_kernels._modules.image import Image
from sycl_kernels.toolchain import make_cache_folder

LIMIT = 2**30
"""In bytes. Past it, the entries that have gone unused for longest are deleted."""


def find(key: str) -> Image | None:
    """The entry, unless it is missing, damaged or older than one of its headers."""
    try:
        path = _folder() / key
        image = Image.read(path)
        headers = image.metadata["headers"]
        if _hashes(headers) != headers:
            return None
    except (OSError, DeviceError):
        return None
    with contextlib.suppress(OSError):  # A read-only cache still serves.
        os.utime(path)
    return image._replace(metadata={})


def store(key: str, image: Image, headers: Iterable[str]) -> None:
    try:
        folder = _folder()
        image._replace(metadata={"headers": _hashes(headers)}).save(folder / key)
        _trim(folder)
    except OSError as error:
        warnings.warn(
            f"the compiled module could not be cached: {error}; "
            "SYCL_KERNELS_CACHE chooses another folder",
            RuntimeWarning,
            stacklevel=2,
        )


def _folder() -> Path:
    folder = make_cache_folder("modules")
    status = folder.stat()
    if status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise PermissionError(f"other users can write to {folder}")
    return folder


def _hashes(paths: Iterable[str]) -> dict[str, str]:
    return {path: hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths}


def _trim(folder: Path) -> None:
    entries = []
    for path in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):  # Another process may be trimming too.
            status = path.stat()
            entries.append((status.st_mtime, status.st_size, path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += size
        if total > LIMIT:
            path.unlink(missing_ok=True)
