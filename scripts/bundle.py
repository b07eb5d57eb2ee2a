"""Packs the installed sycl-kernels for machines with no network and no compiler.

The archive holds the package and only the libraries that the chosen devices need. There, with the
same minor version of Python:

    tar xf sycl-kernels-bundle.tar.xz
    export PYTHONPATH=$PWD/sycl-kernels-bundle
    python -m sycl_kernels selftest
"""

import argparse
import re
import sys
import tarfile
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from sycl_kernels import _runtime
from sycl_kernels._vendors import BACKENDS, DRIVERS, SPIRV

NAME = "sycl-kernels-bundle"
Files = dict[str, Path]

# By the names that their users ask for: wheels hold a copy under each of a library's names.
RUNTIME = [
    "libsycl.so.8",
    "libur_loader.so.0",
    "libimf.so",
    "libsvml.so",
    "libintlc.so.5",
    "libirng.so",
]
INTEL = ["libumf.so.1", "libhwloc.so.15", "libsycl-fallback-*.spv", "libsycl-native-*.spv"]
CPU = ["libur_adapter_opencl.so.0", "libOpenCL.so.1", "libintelocl.so", "libcommon_clang.so.*"]
CPU += ["libtbb.so.12", "libtbbmalloc.so.2", "libtcm.so.1", "libocl_svml_*", "cl.cfg", "cl[bl]*"]
LIBRARIES = {
    **{backend: [] for backend in DRIVERS},  # Their adapters are among our own files.
    "cpu": [*INTEL, *CPU],
    SPIRV.gpu_backend: [*INTEL, "libur_adapter_level_zero*.so.0"],
}
MKL_LAYERS = ["libmkl_intel_ilp64.so.2", "libmkl_tbb_thread.so.2", "libmkl_core.so.2"]
# The core opens those that suit the processor.
MKL_LAYERS += ["libmkl_def.so.2", "libmkl_mc3.so.2", "libmkl_avx*.so.2", "libmkl_vml_*.so.2"]
MKL_SYCL = [f"libmkl_sycl_{part}.so.5" for part in ("blas", "lapack", "dft")]
MKL = {
    "cpu": MKL_LAYERS,
    SPIRV.gpu_backend: [*MKL_LAYERS, *MKL_SYCL, "libtbb.so.12", "libOpenCL.so.1"],
}
PACKAGES = ["dpctl", "numpy", "filelock", "packaging", "platformdirs"]
CPU_PACKAGES = ["scipy-openblas64"]
UNUSED = ("dpctl/tensor/", "dpctl/tests/")


def own_files() -> Files:
    """The package's files. In a source tree, the native ones come from the latest build."""
    from sycl_kernels._modules.building import include_folder

    folders = [
        (Path(_runtime.PACKAGE_FOLDER), "sycl_kernels"),
        (Path(_runtime.native_folder()), "sycl_kernels"),
        (include_folder(), "sycl_kernels/include"),
    ]
    return {
        f"{name}/{path.relative_to(folder)}": path
        for folder, name in folders
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }


def library_files(patterns: Iterable[str]) -> Files:
    folder = Path(_runtime.runtime_folder())
    files = {}
    for pattern in patterns:
        found = {f"lib/{path.name}": path for path in folder.glob(pattern)}
        if not found:
            raise FileNotFoundError(f"{pattern} is not in {folder}")
        files |= found
    return files


def package_files(names: Iterable[str]) -> Files:
    return {
        str(file): Path(file.locate())
        for name in names
        for file in metadata.files(name) or ()
        if file.parts[0] != ".." and file.suffix != ".pyc" and not str(file).startswith(UNUSED)
    }


def with_dependencies(name: str) -> Iterator[str]:
    yield name
    for requirement in map(Requirement, metadata.requires(name) or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            yield from with_dependencies(requirement.name)


def licence_files(name: str) -> Files:
    """Intel's terms, which go wherever its libraries go."""
    files = metadata.files(name) or ()
    terms = (f for f in files if re.match("LICENSE|THIRD-PARTY-PROGRAMS", f.name.upper()))
    return {f"licenses/{name}/{f.name}": Path(f.locate()) for f in terms}


def choose_files(devices: list[str], added: list[str], left_out: list[str]) -> Files:
    built = _runtime.build_info()["backends"]
    for device in devices:
        if device not in LIBRARIES:
            raise ValueError(f"unknown device {device!r}; choose from {', '.join(LIBRARIES)}")
        if device != "cpu" and BACKENDS[device].name not in built:
            raise ValueError(f"this build cannot run on {device}; it has {', '.join(built)}")
    packages = {*PACKAGES, *(CPU_PACKAGES if "cpu" in devices else ())}
    packages.update(*map(with_dependencies, added))
    patterns = [*RUNTIME, *(pattern for device in devices for pattern in LIBRARIES[device])]
    files = package_files(packages - set(left_out)) | licence_files("intel-sycl-rt")
    if "mkl" not in left_out and (of_mkl := [p for d in devices for p in MKL.get(d, ())]):
        files |= library_files(of_mkl) | licence_files("onemkl-license")
    return own_files() | files | library_files(patterns)


def write(files: Files, output: Path) -> None:
    compression = {".xz": "xz", ".gz": "gz", ".tar": ""}.get(output.suffix)
    if compression is None:
        raise ValueError(f"{output} must end in .tar.xz, .tar.gz or .tar")
    with tarfile.open(output, f"w:{compression}", dereference=True) as archive:
        for done, (name, path) in enumerate(sorted(files.items()), 1):
            archive.add(path, f"{NAME}/{name}")
            if sys.stderr.isatty():
                print(f"\r{done} of {len(files)} files", end="\r", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("devices", help=f"a comma list of {', '.join(LIBRARIES)}")
    add("-o", "--output", type=Path, default=Path(f"{NAME}.tar.xz"))
    add("--add", action="append", default=[], help="another installed distribution to take along")
    add("--without", action="append", default=[], help="one to leave out, such as numpy or mkl")
    options = parser.parse_args()
    try:
        devices = options.devices.lower().replace(",", " ").split()
        write(choose_files(devices, options.add, options.without), options.output)
    except (ValueError, OSError, ImportError) as error:
        sys.exit(f"error: {error}")
    print(f"Wrote {options.output} ({options.output.stat().st_size / 1e6:.0f} MB).")


if __name__ == "__main__":
    main()
