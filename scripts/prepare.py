"""Makes .venv, and installs the package there, editable and built for this machine's GPUs.

The arguments name extras. SYCL_KERNELS_BACKEND, if set, replaces the search for GPUs.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("sycl-kernels needs Python 3.11 or later; PYTHON=python3.12 chooses another one")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
VENDORS = runpy.run_path(str(ROOT / "sycl_kernels/toolchain/targets.py"))["VENDORS"]


def nvidia_architecture():
    """The newest architecture whose code runs on all the NVIDIA GPUs that can run any."""
    if not shutil.which("nvidia-smi"):
        return None
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    listing = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    found = [int(major + minor) for major, minor in re.findall(r"^(\d+)\.(\d)$", listing, re.M)]
    known = [int(name[3:]) for name in VENDORS["NVIDIA"].architectures if name[-1].isdigit()]
    oldest = min((number for number in found if number >= min(known)), default=None)
    return oldest and f"sm_{max(number for number in known if number <= oldest)}"


def amd_architecture(topology=Path("/sys/class/kfd/kfd/topology/nodes")):
    """That of the first AMD GPU that we can build for. The driver writes gfx90a as 90010."""
    for properties in sorted(topology.glob("*/properties")):
        if match := re.search(r"gfx_target_version (\d+)(\d\d)(\d\d)", properties.read_text()):
            name = "gfx{}{:x}{:x}".format(*map(int, match.groups()))
            if name in VENDORS["AMD"].architectures:
                return name
    return None


def hardware_settings():
    found = {"NVIDIA": nvidia_architecture(), "AMD": amd_architecture()}
    found = {vendor: architecture for vendor, architecture in found.items() if architecture}
    settings = {f"SYCL_KERNELS_{VENDORS[vendor].option}": arch for vendor, arch in found.items()}
    return {"SYCL_KERNELS_BACKEND": ",".join(["INTEL", *found]), **settings}


def main(extras):
    settings = {**hardware_settings(), **os.environ}
    settings["PATH"] = os.pathsep.join([str(ENVIRONMENT / "bin"), os.environ["PATH"]])
    if shutil.which("nvidia-smi") and "NVIDIA" in settings["SYCL_KERNELS_BACKEND"]:
        extras = [*extras, "cublas"]
    if not (ENVIRONMENT / "bin" / "pip").exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=True)

    def python(*arguments):
        command = [ENVIRONMENT / "bin" / "python", *arguments]
        if status := subprocess.run(command, cwd=ROOT, env=settings, check=False).returncode:
            sys.exit(status)

    tools = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    print("Installing the build tools into .venv", flush=True)
    python("-m", "pip", "install", "--quiet", *tools)
    # pip would hide the build's progress, so the build comes first, and pip finds it done.
    python("setup.py", "--quiet", "build")
    print("Installing the package and what it needs into .venv", flush=True)
    project = f".[{','.join(extras)}]" if extras else "."
    python("-m", "pip", "install", "--quiet", "--no-build-isolation", "--editable", project)


if __name__ == "__main__":
    main(sys.argv[1:])
