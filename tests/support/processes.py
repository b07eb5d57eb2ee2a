"""Fresh Python processes, for whatever SYCL settles once in a process."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import sycl_kernels


def environment(**changes):
    """This process's environment, with our package importable. None removes a variable."""
    package_parent = str(Path(sycl_kernels.__file__).parents[1])
    path = os.pathsep.join(filter(None, [package_parent, os.environ.get("PYTHONPATH")]))
    merged = {**os.environ, "PYTHONPATH": path, **changes}
    return {name: str(value) for name, value in merged.items() if value is not None}


def python(*arguments, **changes):
    """Runs Python to its end, whatever its exit status."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(**changes), capture_output=True, text=True, timeout=300
    )


def output_of(code, **changes):
    """What `code` prints. It must succeed."""
    done = python("-c", textwrap.dedent(code), **changes)
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done.stdout.strip()


def require_standalone_dpctl():
    if python("-c", "import dpctl").returncode != 0:
        pytest.skip("an offline bundle's dpctl imports only after sycl_kernels")


def command_json(*arguments, **changes):
    """The exit status and the parsed output of a `sycl-kernels` command."""
    done = python("-m", "sycl_kernels", *arguments, "--json", **changes)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)
