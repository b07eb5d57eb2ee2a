"""Compiles every kernel that an Intel GPU runs with `ocloc`, Intel's compiler. It needs no GPU.

Run it with the Python of .venv. Debian's intel-opencl-icd has an ocloc. That of Debian 12 crashes
on the way in which this icpx reads a work-item's index, in any kernel, and needs --rewrite.
"""

import argparse
import functools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sycl_kernels import _runtime, toolchain
from sycl_kernels._vendors import SPIRV_CODE

FOR_CPUS = ("libsk_*_cpu.so", "libsk_exact_*.so")
SPIRV_MAGIC = b"\x03\x02\x23\x07"


def run_tool(name: str, *arguments: object) -> None:
    tool = toolchain.find_compiler().prefix / "bin" / "compiler" / name
    subprocess.run([tool, *map(str, arguments)], check=True)


def extract_images(folder: Path) -> list[Path]:
    for library in Path(_runtime.library_folder(), SPIRV_CODE).iterdir():
        if not any(map(library.match, FOR_CPUS)):
            run_tool("clang-offload-extract", "-q", f"--stem={folder / library.stem}", library)
    return sorted(path for path in folder.iterdir() if path.read_bytes().startswith(SPIRV_MAGIC))


def complaint(image: Path, device: str, rewrite: bool) -> str | None:
    """What ocloc says, if the kernel fails to compile."""
    if rewrite:
        run_tool("llvm-spirv", "-r", image, "-o", f"{image}.bc")
        extensions = "--spirv-ext=+SPV_INTEL_subgroups,+SPV_INTEL_vector_compute"
        run_tool("llvm-spirv", extensions, f"{image}.bc", "-o", image)
    command = ["ocloc", "compile", "-spirv_input", "-device", device, "-file", image]
    done = subprocess.run(command, cwd=image.parent, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return None
    kernel = re.search(rb"_ZTS\w+", image.read_bytes())
    return f"{image.name} {kernel[0].decode() if kernel else ''}\n{done.stdout}{done.stderr}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", help="as ocloc names it, such as pvc or acm-g10")
    parser.add_argument("--rewrite", action="store_true", help="through LLVM's form and back first")
    check = functools.partial(complaint, **vars(parser.parse_args()))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        images = extract_images(Path(folder))
        failures = list(filter(None, pool.map(check, images)))
    print(*failures, f"{len(images) - len(failures)} of {len(images)} images compile.", sep="\n")
    sys.exit(bool(failures) or not images)


if __name__ == "__main__":
    main()
