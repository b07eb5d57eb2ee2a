"""Sharing HIP with other libraries: one copy of the runtime, and no failures left behind."""

import shutil

import pytest
import simulated
from processes import command_json, output_of
from simulated_driver import LIBRARIES

WHICH = """
    import ctypes, sycl_kernels as sk
    {before}
    assert sk.devices("hip")
    print(*sk._runtime.loaded_libraries("libamdhip64"))
"""


def runtime_at(path):
    path.parent.mkdir(exist_ok=True)
    built = simulated.driver_folder("hip", path.name)
    return shutil.copy(built / path.name, path)


def test_the_copy_in_the_process_is_used_whatever_its_name(tmp_path):
    host = simulated.host("hip")
    pytorchs = runtime_at(tmp_path / "libamdhip64.so")
    assert output_of(WHICH.format(before=f"ctypes.CDLL({str(pytorchs)!r})"), **host) == str(
        pytorchs
    )


def test_rocm_path_comes_before_the_loaders_path(tmp_path):
    host = simulated.host("hip")
    chosen = runtime_at(tmp_path / "lib" / LIBRARIES["hip"])
    assert output_of(WHICH.format(before=""), **host | {"ROCM_PATH": tmp_path}) == str(chosen)


def test_rocm_5_is_reported_as_too_old():
    host = simulated.host("hip") | {"LD_LIBRARY_PATH": simulated.build("libamdhip64.so.5", [])}
    _, report = command_json("doctor", **host)
    (finding,) = (f for f in report["findings"] if (f["area"], f["subject"]) == ("driver", "hip"))
    if finding["status"] == "ok":
        pytest.skip("this machine has a later ROCm")
    assert "too old" in finding["detail"] and "6.0 or later" in finding["fix"]


def test_no_failure_is_left_for_the_next_library():
    code = """
        import numpy as np, pytest, sycl_kernels as sk
        from simulated_driver import Driver
        driver = Driver("hip")
        x = sk.asarray(np.ones(9))
        with pytest.raises(MemoryError):
            [sk.empty(2**30, sk.int8) for _ in range(2)]
        print(driver.library.hipPeekAtLastError())
        (x + 1).device.engine.mark().done()
        print(driver.library.hipPeekAtLastError())
    """
    assert simulated.run(code, "hip", memory=3 << 29).split() == ["0", "0"]
