"""Installs pinned conda packages into the per-user cache."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

import platformdirs

from . import pins

_COMPLETE = ".complete"


class ToolchainError(RuntimeError):
    """The compiler, or a piece that it needs, is missing or cannot be installed."""


def cache_folder() -> Path:
    """The root of the per-user cache, which may not exist yet."""
    chosen = os.environ.get("SYCL_KERNELS_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("sycl-kernels")


def make_cache_folder(name: str) -> Path:
    """Creates a part of the cache. It holds code that we run, so only its owner may enter."""
    folder = cache_folder() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def downloads_forbidden() -> bool:
    return os.environ.get("SYCL_KERNELS_OFFLINE", "").lower() not in ("", "0", "false", "no", "off")


def provision(component: pins.Component, *, download: bool) -> Path:
    """The folder that holds `component`, installed first if need be and allowed."""
    digest = hashlib.sha256(" ".join(component.specs).encode()).hexdigest()[:8]
    prefix = cache_folder() / "toolchain" / f"{component.name}-{digest}"
    if (prefix / _COMPLETE).exists():
        return prefix
    if downloads_forbidden():
        raise ToolchainError(
            f"{component.title} is not in {prefix.parent}, and SYCL_KERNELS_OFFLINE forbids "
            "downloads; unset it, or copy that folder from a machine that has it"
        )
    if not download:
        raise ToolchainError(f"{component.title} is not installed")

    from filelock import FileLock

    from .download import install

    try:
        with FileLock(make_cache_folder("toolchain") / f"{prefix.name}.lock"):
            if not (prefix / _COMPLETE).exists():
                _announce(component, prefix)
                # Whatever is there without the mark was left by an interrupted install.
                shutil.rmtree(prefix, ignore_errors=True)
                install(component, prefix)
                (prefix / _COMPLETE).touch()
    except Exception as error:  # rattler's errors share no base class.
        raise ToolchainError(
            f"cannot install {component.title} into {prefix}: {error}\n"
            "SYCL_KERNELS_CACHE chooses another folder, and SYCL_KERNELS_CHANNEL a conda mirror."
        ) from error
    return prefix


def _announce(component: pins.Component, prefix: Path) -> None:
    print(
        f"sycl-kernels: downloading {component.title} into {prefix}\n"
        f"  Its use is subject to {component.licence}.\n"
        "  SYCL_KERNELS_OFFLINE=1 forbids downloads.",
        file=sys.stderr,
        flush=True,
    )
