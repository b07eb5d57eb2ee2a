"""Simulated CUDA and HIP drivers: build them, and start Python on them.

A test calls `run(code, "cuda", devices=4)`. That code can import `simulated_driver`.
"""

import hashlib
import os
import subprocess
from pathlib import Path

import filelock
import processes
import pytest
from simulated_driver import LIBRARIES

SOURCES = Path(__file__).parents[1] / "simulated"
BACKENDS = {"cuda": "NVIDIA", "hip": "AMD"}


def build(library, sources, *flags):
    """The folder of a shared library made from files in tests/simulated, compiled if need be."""
    contents = [path.read_bytes() for path in sorted(SOURCES.glob("*.hpp"))]
    contents += [(SOURCES / source).read_bytes() for source in sources]
    key = hashlib.sha256(repr((library, flags, contents)).encode()).hexdigest()[:16]
    folder = SOURCES.parents[1] / "build" / "simulated" / key
    folder.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder / "lock"):
        if not (folder / library).exists():
            partial = folder / "partial"
            compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-shared", "-fPIC", "-Wall"]
            # Both drivers may be in one process, and must not share their state.
            linking = [f"-Wl,-soname,{library}", "-Wl,-Bsymbolic", "-fno-gnu-unique", "-o", partial]
            includes = "".join(f'#include "{SOURCES / source}"\n' for source in sources)
            command = [*compiler, "-x", "c++", "-", "-x", "none", *flags, *linking]
            environment = processes.environment(LD_PRELOAD=None)  # a sanitizer's, if any
            subprocess.run(command, input=includes, text=True, check=True, env=environment)
            partial.rename(folder / library)
    return folder


def driver_folder(api, soname=None):
    sources = ["machine.cpp", "calls.cpp", f"{api}.cpp"]
    return build(soname or LIBRARIES[api], sources, f"-DSIMULATE_{api.upper()}")


def blas_folder(soname):
    """That of a simulated libcublas.so.N or librocblas.so.N. The latter lacks kernels for RDNA."""
    name, _, major = soname.removeprefix("lib").split(".")
    api = "cuda" if name == "cublas" else "hip"
    require_backend(api)
    driver = driver_folder(api) / LIBRARIES[api]
    folder = build(soname, [f"{name}.cpp"], f"-DMAJOR={major}", str(driver))
    if name == "rocblas":
        (kernels := folder / "rocblas" / "library").mkdir(parents=True, exist_ok=True)
        for architecture in "gfx90a", "gfx942":
            (kernels / f"TensileLibrary_lazy_{architecture}.dat").touch()
    return folder


def require_backend(api):
    from sycl_kernels import build_info
    from sycl_kernels._vendors import ARCHITECTURES

    built = build_info()["architectures"].get(BACKENDS[api], [])
    if tuple(built) != ARCHITECTURES[BACKENDS[api]].defaults:
        pytest.skip(f"needs a build with BACKEND={BACKENDS[api]} and its default architectures")


def host(
    *apis,
    devices=2,
    architecture=None,
    peer_access=True,
    memory=None,
    fail_at=None,
    folders=(),
    version=None,
):
    """Environment variables for a host with these drivers. Skips if the build lacks their code.

    `architecture` is like "8.0" or "gfx90a", or a comma list with one for each device. `version` is
    the driver's, like "12.0". `folders` hold further simulated libraries. The selector shows only
    the simulated GPUs.
    """
    for api in apis:
        require_backend(api)
    search = [*map(driver_folder, apis), *folders, os.environ.get("LD_LIBRARY_PATH")]
    settings = {
        "LD_LIBRARY_PATH": os.pathsep.join(str(folder) for folder in search if folder),
        "ONEAPI_DEVICE_SELECTOR": ";".join(f"{api}:*" for api in apis),
        "PYTHONPATH": f"{Path(__file__).parent}{os.pathsep}{processes.environment()['PYTHONPATH']}",
        "ROCM_PATH": None,
        "SYCL_KERNELS_MAX_ARCH": None,
        "SIMULATED_DEVICES": devices,
        "SIMULATED_ARCHITECTURE": architecture,
        "SIMULATED_VERSION": version,
        "SIMULATED_PEER_ACCESS": int(peer_access),
        "SIMULATED_MEMORY": memory,
        "SIMULATED_FAIL_AT": fail_at,
    }
    return {name: None if value is None else str(value) for name, value in settings.items()}


def run(code, *apis, selector=None, **options):
    """What `code` prints in a new Python on a simulated host. The options are those of `host`."""
    environment = host(*apis, **options)
    if selector is not None:
        environment["ONEAPI_DEVICE_SELECTOR"] = selector
    return processes.output_of(code, **environment)


def on_each_driver(**options):
    """Makes a test of `function(api)`, which runs in a new process on each simulated driver."""

    def decorate(function):
        @pytest.mark.parametrize("api", LIBRARIES)
        def test(api):
            module = f"runpy.run_path({function.__code__.co_filename!r})"
            run(f"import runpy; {module}[{function.__name__!r}].body({api!r})", api, **options)

        test.body = function
        return test

    return decorate
