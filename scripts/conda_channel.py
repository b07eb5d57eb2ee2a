"""Makes a local conda channel of dpctl's own wheel, if a partial mirror of conda-forge lacks dpctl.

It makes nothing otherwise. Every other package of the recipe must come from conda-forge.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import rattler

PYTHON = "3.12"  # That of conda-recipe/variants.yaml.
VERSION = metadata.version("dpctl")
# What conda-forge's own build of it requires.
NEEDS = ["python", "numpy", "intel-sycl-rt", "intel-cmplr-lib-rt"]


def is_on_conda_forge() -> bool:
    spec = f"dpctl =={VERSION} py{PYTHON.replace('.', '')}*"
    gateway = rattler.Gateway(client=rattler.Client.default_client())
    return any(asyncio.run(gateway.query(["conda-forge"], ["linux-64"], [spec], recursive=False)))


def wrap(channel: Path, work: Path) -> None:
    wheels = work / "wheels"
    download = ["download", "--quiet", "--no-deps", "--python-version", PYTHON, "--dest", wheels]
    subprocess.run([sys.executable, "-m", "pip", *download, f"dpctl=={VERSION}"], check=True)
    recipe = {
        "package": {"name": "dpctl", "version": VERSION},
        "source": {"path": str(wheels), "use_gitignore": False},
        "build": {
            "script": "$PYTHON -m pip install --no-deps --no-index --no-compile *.whl",
            "dynamic_linking": {"binary_relocation": False},
        },
        "requirements": {"host": [f"python {PYTHON}.*", "pip"], "run": NEEDS},
    }
    path = work / "recipe.yaml"
    path.write_text(json.dumps(recipe))
    options = ["--output-dir", channel, "--package-format", "conda:1", "--no-include-recipe"]
    subprocess.run(["rattler-build", "build", "--quiet", "--recipe", path, *options], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("channel", type=Path, help="the folder to make")
    channel = parser.parse_args().channel
    if not is_on_conda_forge():
        print(f"This mirror lacks dpctl {VERSION}, so its wheel stands in.", flush=True)
        with tempfile.TemporaryDirectory() as work:
            wrap(channel, Path(work))


if __name__ == "__main__":
    main()
