"""Finds and loads the SYCL runtime and our native files, with no help from the environment.

This runs at every import, so it touches no device and imports next to nothing.
"""

import ctypes
import os
import sys
from fnmatch import fnmatchcase
from importlib.machinery import EXTENSION_SUFFIXES
from typing import Any

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_SYCL = "libsycl.so.8"
_LOADER = "libur_loader.so.0"
_ADAPTERS = ("libur_adapter_cuda.so.0", "libur_adapter_hip.so.0")


def load() -> None:
    """Makes `sycl_kernels._native` and dpctl importable. Raises ImportError if it cannot."""
    native = native_folder()
    if not os.path.exists(os.path.join(native, "_native" + EXTENSION_SUFFIXES[0])):
        raise ImportError(
            f"sycl_kernels in {PACKAGE_FOLDER} has not been built for this Python; "
            "run `python setup.py build` or `pip install .` in its source folder"
        )
    search_path = sys.modules["sycl_kernels"].__path__
    if native not in search_path:
        search_path.append(native)

    runtime = runtime_folder()
    _load_runtime(runtime)
    _show_cpu_device()
    for adapter in _ADAPTERS:
        ours = os.path.join(library_folder(), adapter)
        # The loader opens adapters by name, and so finds one that is in the process already.
        if os.path.exists(ours) and not os.path.exists(os.path.join(runtime, adapter)):
            _open(ours)


def native_folder() -> str:
    """The folder of the extension module: the package's own, or a source tree's latest build."""
    if chosen := os.environ.get("SYCL_KERNELS_NATIVE"):
        return os.path.abspath(chosen)
    if os.path.exists(os.path.join(PACKAGE_FOLDER, "build_info.json")):
        return PACKAGE_FOLDER
    return os.path.realpath(os.path.join(PACKAGE_FOLDER, os.pardir, "build", "current"))


def library_folder() -> str:
    """The folder of our libsk_*.so and adapters."""
    return os.path.join(native_folder(), "lib")


def runtime_folder() -> str:
    """The folder of the SYCL runtime that was installed with us."""
    path = find_library("intel-sycl-rt", _SYCL)
    if path is None:
        raise ImportError(
            f"the SYCL runtime ({_SYCL}) is not installed in {sys.prefix}; "
            "install sycl-kernels again with its dependencies"
        )
    return os.path.dirname(path)


def build_info() -> dict[str, Any]:
    """How this package was built: "version", "backends", "architectures", "compiler"..."""
    import json

    with open(os.path.join(native_folder(), "build_info.json"), encoding="utf-8") as file:
        info: dict[str, Any] = json.load(file)
    return info


def find_library(distribution: str, name: str) -> str | None:
    """The full path of a file that `distribution` installed, or None.

    `name` is the file's name, and may hold wildcards. Where no wheel lists the file (with conda,
    `pip install --target` or an offline bundle), the environment's lib folders are searched.
    """
    # importlib.metadata takes longer to import than all of this module takes to run.
    stem = distribution.lower().replace("-", "_") + "-"
    for site in sys.path:
        for entry in _entries(site):
            if entry.lower().startswith(stem) and entry.endswith(".dist-info"):
                for path in _recorded_files(site, entry, name):
                    if os.path.exists(path):
                        return path
    for root in (*sys.path, sys.prefix):
        folder = os.path.abspath(os.path.join(root, "lib"))
        for entry in _entries(folder):
            if fnmatchcase(entry, name):
                return os.path.join(folder, entry)
    return None


def _entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _recorded_files(site: str, dist_info: str, name: str) -> list[str]:
    try:
        with open(os.path.join(site, dist_info, "RECORD"), encoding="utf-8") as record:
            paths = [line.partition(",")[0] for line in record]
    except FileNotFoundError:
        return []
    return [
        os.path.abspath(os.path.join(site, path))
        for path in paths
        if fnmatchcase(path.rpartition("/")[2], name)
    ]


def loaded_libraries(prefix: str) -> list[str]:
    """The paths of the files in this process whose names start with `prefix`."""
    with open("/proc/self/maps", "rb") as maps:
        wanted = os.fsencode("/" + prefix)
        paths = {line[line.index(b"/") : -1] for line in maps if wanted in line}
    return sorted(os.fsdecode(path) for path in paths)


def _load_runtime(folder: str) -> None:
    for name in (_LOADER, _SYCL):
        ours = os.path.join(folder, name)
        present = loaded_libraries(name.rpartition(".")[0])
        for other in present:
            _require_same_library(ours, other)
        if not present:
            _open(ours)


def _require_same_library(ours: str, other: str) -> None:
    if other == os.path.realpath(ours):
        return
    import filecmp

    if not (os.path.exists(other) and filecmp.cmp(ours, other, shallow=False)):
        raise ImportError(
            f"two SYCL runtimes are mixed: this process has loaded {_describe(other)}, but "
            f"sycl_kernels needs {_describe(ours)}. Import sycl_kernels first, or take the "
            "other's folder off LD_LIBRARY_PATH"
        )


def _describe(library: str) -> str:
    # Wheels hold copies where an installation has links, so the longest name gives the version.
    folder, name = os.path.split(library)
    names = [entry for entry in _entries(folder) if entry.startswith(name) and entry[-1].isdigit()]
    return f"{library} (version {max(names, key=len, default=name).partition('.so.')[2]})"


def _show_cpu_device() -> None:
    # The wheel's .icd file holds a placeholder path. This variable adds to the system's drivers.
    driver = find_library("intel-opencl-rt", "libintelocl.so")
    listed = [path for path in os.environ.get("OCL_ICD_FILENAMES", "").split(":") if path]
    if driver and not any("libintelocl.so" in path and os.path.exists(path) for path in listed):
        os.environ["OCL_ICD_FILENAMES"] = ":".join([driver, *listed])


def _open(path: str) -> None:
    try:
        ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"cannot load {path}: {error}") from error
