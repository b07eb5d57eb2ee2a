"""Where our native files and other packages' libraries are, with no help from the environment."""

import os
import sys
from fnmatch import fnmatchcase
from typing import Any

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
SYCL_LIBRARY = "libsycl.so.8"
CPU_DRIVER = "libintelocl.so"


def native_folder() -> str:
    """The folder of the extension module: the package's own, or a source tree's latest build."""
    if chosen := os.environ.get("SYCL_KERNELS_NATIVE"):
        return os.path.abspath(chosen)
    if os.path.exists(os.path.join(PACKAGE_FOLDER, "build_info.json")):
        return PACKAGE_FOLDER
    return os.path.realpath(os.path.join(PACKAGE_FOLDER, os.pardir, "build", "current"))


def library_folder() -> str:
    """That of our libraries and adapters, with a folder of kernels for each architecture."""
    return os.path.join(native_folder(), "lib")


def runtime_folder() -> str:
    """The folder of the SYCL runtime that was installed with us."""
    path = find_library("intel-sycl-rt", SYCL_LIBRARY)
    if path is None:
        raise ImportError(
            f"the SYCL runtime ({SYCL_LIBRARY}) is not installed in {sys.prefix}; "
            "install sycl-kernels again with its dependencies"
        )
    return os.path.dirname(path)


def build_info() -> dict[str, Any]:
    """Says how this package was built.

    Returns:
        A new dictionary. "backends" lists the vendors that the build has code for, and
        "architectures" has a list for each one that needs them. "version" is the package's,
        "compiler" names the compiler, and "platform" is the manylinux tag that it fits, if any.

    Raises:
        FileNotFoundError: In a source tree that has not been built.

    Examples:
        >>> "INTEL" in sk.build_info()["backends"]
        True
    """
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
        for entry in entries(site):
            if entry.lower().startswith(stem) and entry.endswith(".dist-info"):
                for path in _recorded_files(site, entry, name):
                    if os.path.exists(path):
                        return path
    for root in (*sys.path, sys.prefix):
        folder = os.path.abspath(os.path.join(root, "lib"))
        for entry in entries(folder):
            if fnmatchcase(entry, name):
                return os.path.join(folder, entry)
    return None


def entries(folder: str) -> list[str]:
    """The names in a folder. One that cannot be read has none."""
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


def cpu_driver() -> str | None:
    """The path of Intel's OpenCL driver for CPUs, if it was installed with us."""
    return find_library("intel-opencl-rt", CPU_DRIVER)


def loaded_libraries(prefix: str) -> list[str]:
    """The paths of the files in this process whose names start with `prefix`."""
    with open("/proc/self/maps", "rb") as maps:
        wanted = os.fsencode("/" + prefix)
        paths = {line[line.index(b"/") : -1] for line in maps if wanted in line}
    return sorted(os.fsdecode(path) for path in paths)
