"""Wraps wheels as a local conda channel, for checking the recipe where a mirror lacks packages.

The wheels are their makers' own, in the versions that this Python has installed.
"""

import json
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

PYTHON = "3.12"
MKL_DOMAINS = [f"onemkl-sycl-{name}" for name in ("blas", "dft", "lapack", "rng", "stats", "vm")]

# Each with the conda packages that it needs.
WRAPPED = {
    "nanobind": [],
    "py-rattler": [],
    "scikit-build-core": ["packaging", "pathspec"],
    "onemkl-sycl-include": [],
    **{domain: ["mkl 2025.3.*", "intel-sycl-rt 2025.3.*"] for domain in MKL_DOMAINS},
    "dpctl": ["numpy", "intel-sycl-rt 2025.3.*"],
    "dpnp": ["dpctl", *MKL_DOMAINS],
}


def wrap(name, needs, channel, work):
    version = metadata.version(name)
    wheels = work / name
    download = ["download", "--quiet", "--no-deps", "--python-version", PYTHON, "--dest", wheels]
    subprocess.run([sys.executable, "-m", "pip", *download, f"{name}=={version}"], check=True)
    recipe = {
        "package": {"name": name, "version": version},
        "source": {"path": str(wheels), "use_gitignore": False},
        "build": {
            "script": "$PYTHON -m pip install --no-deps --no-index --no-compile *.whl",
            "dynamic_linking": {"binary_relocation": False},
        },
        "requirements": {"host": [f"python {PYTHON}.*", "pip"], "run": ["python", *needs]},
    }
    path = work / f"{name}.yaml"
    path.write_text(json.dumps(recipe))
    options = ["--output-dir", channel, "--package-format", "conda:1", "--no-include-recipe"]
    subprocess.run(["rattler-build", "build", "--quiet", "--recipe", path, *options], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, needs in WRAPPED.items():
            wrap(name, needs, Path(sys.argv[1]), Path(folder))
