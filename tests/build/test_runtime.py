"""Finding and loading the SYCL runtime."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from processes import environment, output_of

from sycl_kernels import _runtime

RUNTIME = Path(_runtime.runtime_folder())
DRIVER = _runtime.find_library("intel-opencl-rt", "libintelocl.so")
COMPUTE = """
import sycl_kernels as sk
try:
    print(int(sk.sum(sk.arange(5))))
except sk.DeviceError as error:
    print(error)
"""
EMPTY = {name: None for name in environment() if name not in ("PYTHONPATH", "SYCL_KERNELS_NATIVE")}


@pytest.mark.skipif(not DRIVER, reason="the CPU device is not installed from its wheel")
@pytest.mark.parametrize("first", ["sycl_kernels", "dpctl", "dpnp"])
def test_the_cpu_computes_in_an_empty_environment_with_imports_in_any_order(first):
    pytest.importorskip(first)
    if first == "dpctl" and Path(sys.prefix, "lib") != RUNTIME:
        pytest.skip("outside an environment of its own, dpctl needs us to find the runtime")
    settings = {**EMPTY, "ONEAPI_DEVICE_SELECTOR": "*:cpu"}
    assert output_of(f"import {first}\n{COMPUTE}", **settings) == "10"


@pytest.mark.skipif(not DRIVER, reason="the CPU device is not installed from its wheel")
def test_the_users_own_opencl_drivers_stay_listed_and_ours_is_listed_once(monkeypatch):
    monkeypatch.setenv("OCL_ICD_FILENAMES", "/opt/other.so")
    _runtime.load()
    _runtime.load()
    assert os.environ["OCL_ICD_FILENAMES"] == f"{DRIVER}:/opt/other.so"


def test_import_loads_no_driver_no_kernels_and_no_blas():
    loaded = output_of("import sycl_kernels as sk; print(*sk._runtime.loaded_libraries('lib'))")
    assert "libsk_core" in loaded
    for name in ("libintelocl", "libcuda.", "libsk_arithmetic", "libmkl", "libcublas"):
        assert name not in loaded


@pytest.mark.parametrize("name", ["libsycl.so.8", "libur_loader.so.0"])
def test_another_runtime_on_the_library_path(tmp_path, name):
    other = Path(shutil.copy(RUNTIME / name, tmp_path))
    path = os.pathsep.join([str(tmp_path), str(RUNTIME), os.environ.get("LD_LIBRARY_PATH", "")])
    too_early = f"import ctypes; ctypes.CDLL({name!r})\n{COMPUTE}"
    assert output_of(too_early, LD_LIBRARY_PATH=path) == "10"  # An identical copy does no harm.
    with other.open("ab") as file:
        file.write(b"another build")
    assert output_of(COMPUTE, LD_LIBRARY_PATH=path) == "10"
    message = output_of(too_early, LD_LIBRARY_PATH=path)
    assert f"loaded {other} (version " in message
    assert f"needs {RUNTIME / name} (version " in message


def test_a_source_tree_without_a_build_says_how_to_build(tmp_path):
    assert "python setup.py build" in output_of(COMPUTE, SYCL_KERNELS_NATIVE=tmp_path)


def test_libraries_are_found_through_a_wheels_record_or_in_a_lib_folder(tmp_path, monkeypatch):
    site = tmp_path / "un été" / "site"
    for name in ("Some_Thing-1.0.dist-info/RECORD", "../libs/libthing-1f.so", "lib/libbare.so"):
        (site / name).parent.mkdir(parents=True)
        (site / name).write_text("../libs/libthing-1f.so,sha256=0,1\n")
    monkeypatch.syspath_prepend(site)
    found = _runtime.find_library("some-thing", "libthing*.so")
    assert found == str(site.parent / "libs" / "libthing-1f.so")
    assert _runtime.find_library("some-thing", "libbare.so") == str(site / "lib" / "libbare.so")
    assert _runtime.find_library("some", "libthing*.so") is None
