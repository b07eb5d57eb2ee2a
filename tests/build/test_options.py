"""pip and setup.py hand over to a second CMake, which must get their options."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from processes import environment

from sycl_kernels import toolchain

ROOT = Path(__file__).parents[2]
PROBE = """
sk_add_library(probe SOURCES probe.cpp)
target_compile_definitions(sk_probe PRIVATE ${PROBE})
"""


@pytest.fixture
def project(tmp_path):
    """A copy of the project whose only C++ is one empty file."""
    pytest.importorskip("scikit_build_core")
    if not toolchain.has_toolchain(toolchain.select_targets("intel")):
        pytest.skip("there is no compiler here")
    for folder in ("cmake", "include", "src", "sycl_kernels"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, tmp_path)
    for listing in (tmp_path / "src").rglob("CMakeLists.txt"):
        listing.write_text("")
    (tmp_path / "src/core/CMakeLists.txt").write_text(PROBE)
    (tmp_path / "src/core/probe.cpp").touch()
    return tmp_path


def build(project, *arguments, **changes):
    """The probe's compiler flags, and when it was last configured and last linked."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = environment(PATH=path, PYTHONPATH=None, SYCL_KERNELS_BACKEND="intel", **changes)
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    package = (project / "build" / "current").resolve()
    (entry,) = json.loads((package.parent / "compile_commands.json").read_text())
    outputs = package.parent / "build.ninja", package / "lib" / "libsk_probe.so"
    return shlex.split(entry["command"]), *(output.stat().st_mtime_ns for output in outputs)


def test_setup_py_builds_again_exactly_when_an_option_changes(project):
    first = build(project, "setup.py", "build", CMAKE_ARGS="-DPROBE='ONE;TWO'")
    assert {"-DONE", "-DTWO", "-DNDEBUG"} <= set(first[0])

    flags, *_ = build(project, "setup.py", "build", "--debug")
    assert {"-g", "-O0"} <= set(flags) and "-DNDEBUG" not in flags
    assert build(project, "setup.py", "build", CMAKE_ARGS="-DPROBE='ONE;TWO'") == first

    flags, _, linked = build(project, "setup.py", "build")
    assert "-DONE" not in flags and linked != first[2]


def test_pip_passes_options_on_and_no_flags_replace_ours(project):
    pytest.importorskip("pip")
    pip = ["-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--no-index", "."]
    options = ["-Ccmake.build-type=RelWithDebInfo", "-Ccmake.define.CMAKE_CXX_FLAGS=-DONE -DTWO"]
    flags, *_ = build(project, *pip, *options)
    assert {"-g", "-O2", "-DONE", "-DTWO", "-fp-model=precise"} <= set(flags)

    with zipfile.ZipFile(next(project.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    patterns = ("sycl_kernels/**/*.py", "sycl_kernels/**/*.pyi", "sycl_kernels/py.typed")
    sources = {str(path.relative_to(project)) for glob in patterns for path in project.glob(glob)}
    assert sources | {"sycl_kernels/lib/libsk_probe.so"} <= packed
