"""Compiles every kernel that an Intel GPU runs with `ocloc`, Intel's compiler. It needs no GPU.

Run it with the Python of .venv. Debian's intel-opencl-icd has an ocloc.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sycl_kernels import _runtime, toolchain
from sycl_kernels._vendors import SPIRV_CODE

FOR_CPUS = ("libsk_blas_generic_cpu.so", "libsk_exact_*.so")
SPIRV_MAGIC = b"\x03\x02\x23\x07"


def extract_images(folder: Path) -> list[Path]:
    extract = toolchain.find_compiler().prefix / "bin" / "compiler" / "clang-offload-extract"
    for library in Path(_runtime.library_folder(), SPIRV_CODE).iterdir():
        if not any(map(library.match, FOR_CPUS)):
            subprocess.run([extract, "-q", f"--stem={folder / library.stem}", library], check=True)
    return sorted(path for path in folder.iterdir() if path.read_bytes().startswith(SPIRV_MAGIC))


def complaint(image: Path, device: str) -> str | None:
    """What ocloc says, if the kernel fails to compile."""
    command = ["ocloc", "compile", "-spirv_input", "-device", device, "-file", image]
    done = subprocess.run(command, cwd=image.parent, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        return None
    kernel = re.search(rb"_ZTS\w+", image.read_bytes())
    return f"{image.name} {kernel[0].decode() if kernel else ''}\n{done.stdout}{done.stderr}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", help="as ocloc names it, such as pvc or dg2")
    device = parser.parse_args().device
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        images = extract_images(Path(folder))
        failures = list(filter(None, pool.map(complaint, images, [device] * len(images))))
    print(*failures, f"{len(images) - len(failures)} of {len(images)} images compile.", sep="\n")
    sys.exit(bool(failures) or not images)


if __name__ == "__main__":
    main()
