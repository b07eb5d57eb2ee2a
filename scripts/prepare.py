"""Makes .venv, and installs the package there, editable and built for this machine's GPUs.

The arguments name extras. SYCL_KERNELS_BACKEND, if set, replaces the search for GPUs.
"""

import os
import runpy
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("sycl-kernels needs Python 3.11 or later; PYTHON=python3.12 chooses another one")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
VENDORS = runpy.run_path(str(ROOT / "sycl_kernels" / "_vendors.py"))["VENDORS"]


def vendors_found():
    """Those with a GPU here that can run our code."""
    return [v for v in VENDORS.values() if (k := v.architectures) and k.suited_to(k.installed())]


def main(extras):
    settings = {"SYCL_KERNELS_BACKEND": "native", **os.environ}
    settings["PATH"] = os.pathsep.join([str(ENVIRONMENT / "bin"), os.environ["PATH"]])
    chosen = settings["SYCL_KERNELS_BACKEND"].lower()
    for vendor in vendors_found():
        settings.setdefault(f"SYCL_KERNELS_{vendor.architectures.option}", "native")
        if any(word in chosen for word in (vendor.name.lower(), vendor.target, "all", "native")):
            extras = [*extras, *vendor.extras]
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
