"""Loads the SYCL runtime and our adapters into the process. It touches no device."""

import ctypes
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES

from sycl_kernels._runtime import files
from sycl_kernels._vendors import DRIVERS

_LOADER = "libur_loader.so.0"

failure: Exception | None = None
"""Why the package's import could not load its native part, kept for `sycl-kernels doctor`."""


def load() -> None:
    """Makes `sycl_kernels._native` and dpctl importable. Raises ImportError if it cannot."""
    native = files.native_folder()
    if not os.path.exists(os.path.join(native, "_native" + EXTENSION_SUFFIXES[0])):
        raise ImportError(
            f"sycl_kernels in {files.PACKAGE_FOLDER} has not been built for this Python; "
            "run `python setup.py build` or `pip install .` in its source folder"
        )
    search_path = sys.modules["sycl_kernels"].__path__
    if native not in search_path:
        search_path.append(native)

    runtime = files.runtime_folder()
    _load_runtime(runtime)
    _show_cpu_device()
    for driver in DRIVERS.values():
        ours = os.path.join(files.library_folder(), driver.adapter)
        # The loader opens adapters by name, and so finds one that is in the process already.
        if os.path.exists(ours) and not os.path.exists(os.path.join(runtime, driver.adapter)):
            _open(ours)


def _load_runtime(folder: str) -> None:
    for name in (_LOADER, files.SYCL_LIBRARY):
        ours = os.path.join(folder, name)
        present = files.loaded_libraries(name.rpartition(".")[0])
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
    names = [
        entry for entry in files.entries(folder) if entry.startswith(name) and entry[-1].isdigit()
    ]
    return f"{library} (version {max(names, key=len, default=name).partition('.so.')[2]})"


def _show_cpu_device() -> None:
    # The wheel's .icd file holds a placeholder path. This variable adds to the system's drivers.
    driver = files.cpu_driver()
    listed = [path for path in os.environ.get("OCL_ICD_FILENAMES", "").split(":") if path]
    if driver and not any(files.CPU_DRIVER in path and os.path.exists(path) for path in listed):
        os.environ["OCL_ICD_FILENAMES"] = ":".join([driver, *listed])


def _open(path: str) -> None:
    try:
        ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(f"cannot load {path}: {error}") from error
