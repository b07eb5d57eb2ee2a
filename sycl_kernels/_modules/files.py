"""Writing a file so that a failure does not destroy the old one."""

import contextlib
import os
import stat
from pathlib import Path

StrPath = str | os.PathLike[str]


def write_file(path: StrPath, content: bytes) -> None:
    """Leaves what `open(path, "wb")` would. Where it can, no reader sees half of the file."""
    target = Path(os.path.realpath(path))
    try:
        if _is_descriptor(Path(path)) or not _replace(target, content):
            Path(path).write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _is_descriptor(path: Path) -> bool:
    """Whether it leads, as /dev/stdout does, to an open file, which a new one would not be."""
    while path.is_symlink() and path.exists():
        if path.parent.resolve().is_relative_to("/proc"):
            return True
        path = path.parent / path.readlink()
    return False


def _replace(target: Path, content: bytes) -> bool:
    """Does nothing where a new file could not stand for the old one."""
    try:
        old = target.stat()
    except FileNotFoundError:
        old = None
    if old and not (
        stat.S_ISREG(old.st_mode)
        and old.st_nlink <= 1
        and (old.st_uid, old.st_gid) == (os.geteuid(), os.getegid())
        and all(os.access(path, os.W_OK) for path in (target, target.parent))
    ):
        return False
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        if old:
            partial.touch(0o600)
        partial.write_bytes(content)
        if old:
            partial.chmod(stat.S_IMODE(old.st_mode))
        partial.replace(target)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    return True
