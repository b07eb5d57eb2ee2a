"""Compiled modules on disk. An entry lists the paths that it depends on, with their states."""

import contextlib
import hashlib
import math
import os
import stat
import warnings
from collections.abc import Iterable
from pathlib import Path

from sycl_kernels._errors import DeviceError
from sycl_kernels._modules.image import Image
from sycl_kernels.toolchain import make_cache_folder

LIMIT = 2**30
"""In bytes. Past it, the entries that have gone unused for longest are deleted."""

_FOLDER = "folder"


def find(key: str) -> Image | None:
    """The entry, unless it is missing, damaged or older than what it depends on."""
    try:
        path = _folder() / key
        image = Image.read(path)
        states = image.metadata["states"]
        # A machine that lacks the compiler lacks the compiler's own files too.
        own = {name: was for name, was in image.metadata["own"].items() if os.path.exists(name)}
        if any(_state(name) != was for name, was in (states | own).items()):
            return None
    except (OSError, DeviceError):
        return None
    with contextlib.suppress(OSError):  # A read-only cache still serves.
        os.utime(path)
    return image._replace(metadata={})


def store(
    key: str,
    image: Image,
    paths: Iterable[str],
    of_compiler: Iterable[str] = (),
    started: float = math.inf,
) -> None:
    """Keeps an image that holds while `paths`, which need not exist, stay as they are."""
    try:
        states, own = ({name: _state(name) for name in names} for names in (paths, of_compiler))
        files = [name for name, state in (states | own).items() if state not in (None, _FOLDER)]
        # What changed during the build, or is a pipe, may not be what was compiled.
        if any(not os.path.isfile(name) or os.stat(name).st_ctime > started for name in files):
            return
        folder = _folder()
        image._replace(metadata={"states": states, "own": own}).save(folder / key)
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


def _state(path: str) -> str | None:
    """A file's hash, the kind of anything else, and None for what is not there."""
    if not os.access(path, os.R_OK):
        return None
    mode = os.stat(path).st_mode
    if not stat.S_ISREG(mode):
        return _FOLDER if stat.S_ISDIR(mode) else "special"
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
