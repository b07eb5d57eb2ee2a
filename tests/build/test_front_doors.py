"""Mistakes stop the build before anything is compiled, and say what to do."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from processes import environment

ROOT = Path(__file__).parents[2]
CMAKE = shutil.which("cmake", path=Path(sys.executable).parent) or shutil.which("cmake")


def failure_of(*command, **changes):
    env = environment(**changes)
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode != 0, done.stdout
    return " ".join(done.stderr.split())


@pytest.mark.skipif(not CMAKE, reason="there is no CMake here")
@pytest.mark.parametrize(
    ("project", "option", "message"),
    [
        (".", "-DBACKEND=nvidia;apple", "unknown back end 'apple'; choose from INTEL"),
        (".", "-DCUDA_ARCH=80;sm_20", "CUDA_ARCH='sm_20' is not valid; choose from sm_70"),
        ("examples/package", "-DBACKEND=apple", "unknown back end 'apple'; choose from INTEL"),
    ],
)
def test_cmake_refuses_a_wrong_target(tmp_path, project, option, message):
    found = [f"-DPython_EXECUTABLE={sys.executable}", f"-DSyclKernels_DIR={ROOT / 'cmake'}"]
    assert message in failure_of(CMAKE, "-S", project, "-B", tmp_path, *found, option)


def test_setup_py_passes_its_target_to_cmake(tmp_path):
    pytest.importorskip("scikit_build_core")
    pytest.importorskip("rattler")
    command = [sys.executable, "setup.py", "build", "--build-base", tmp_path, "--target=cuda,metal"]
    assert "unknown back end 'metal'" in failure_of(*command)


def test_setup_py_without_its_requirements_gives_the_install_command():
    message = failure_of(sys.executable, "-S", "setup.py", "build", PYTHONPATH=None)
    assert "-m pip install" in message and "dpctl" in message and "pytest" in message
    assert "scikit-build-core" in message
