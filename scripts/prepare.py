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


def hardware():
    """The architectures to build for, of each vendor with a GPU here that can run our code."""
    suited = {
        name: known.suited_to(known.installed())
        for name, vendor in VENDORS.items()
        if (known := vendor.architectures)
    }
    return {
        name: ",".join(architectures) for name, architectures in suited.items() if architectures
    }


def main(extras):
    found = hardware()
    settings = {f"SYCL_KERNELS_{VENDORS[name].architectures.option}": found[name] for name in found}
    settings |= {"SYCL_KERNELS_BACKEND": ",".join(found), **os.environ}
    settings["PATH"] = os.pathsep.join([str(ENVIRONMENT / "bin"), os.environ["PATH"]])
    chosen = settings["SYCL_KERNELS_BACKEND"].lower()
    for vendor in map(VENDORS.get, found):
        if any(word in chosen for word in (vendor.name.lower(), vendor.target, "all")):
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
