import json

import pytest
from processes import command_json, output_of, python, require_standalone_dpctl

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels.cli import main


def run_json(capsys, *arguments):
    status = main([*arguments, "--json"])
    return status, json.loads(capsys.readouterr().out)


def problems(report):
    return {f["area"]: f for f in report["findings"] if f["status"] == "problem"}


def test_devices(capsys):
    status, listed = run_json(capsys, "devices")
    assert status == 0
    assert [(d["id"], d["memory"], d["usable"]) for d in listed] == [
        (d.id, d.memory, d.usable) for d in sk.devices()
    ]
    (default,) = (d for d in listed if d["default"])
    assert (default["id"], default["blas"]) == (sk.current_device().id, sk.blas.backend(None))
    assert sk.libraries().items() <= default.items()
    assert main(["devices"]) == 0
    assert default["id"] in capsys.readouterr().out


def test_selftest(device, capsys):
    status, report = run_json(capsys, "selftest", device.id)
    assert (status, report["ok"]) == (0, True)
    lacking = [name for name in ("lapack", "fft") if sk.libraries()[name] in (None, "generic")]
    names = "allocation", "elementwise", "reduction", "gemm", "linalg", "lapack", "fft", "random"
    checks = [(result["device"], result["check"]) for result in report["results"]]
    assert checks == [(device.id, name) for name in names if name not in lacking]
    assert [each["check"] for each in report["skipped"]] == lacking


def test_selftest_fails_on_a_wrong_result(capsys, monkeypatch):
    monkeypatch.setattr(sk, "sum", sk.max)
    monkeypatch.setattr(sk.linalg, "solve", lambda a, b: b)
    draw = sk.random.Generator.random
    monkeypatch.setattr(sk.random.Generator, "random", lambda *a, **k: draw(*a, **k) * 0.99)
    assert main(["selftest", sk.current_device().id]) == 1
    printed = capsys.readouterr().out
    for name in "reduction", "linalg", "random":
        assert f"{name}: the result differs from NumPy's" in printed


def test_an_error_is_a_message_and_an_exit_status(capsys):
    status, report = run_json(capsys, "selftest", "gpu:99")
    assert status == 1
    assert "no usable device matches 'gpu:99'" in report["error"]
    with pytest.raises(SystemExit, match="2"):
        main(["dotcor"])


def test_doctor_runs_a_kernel_on_every_usable_device(capsys):
    status, report = run_json(capsys, "doctor")
    working = [
        f["subject"] for f in report["findings"] if (f["area"], f["status"]) == ("device", "ok")
    ]
    assert (status, working) == (0, [device.id for device in sk.devices() if device.usable])
    assert all(f["fix"] for f in report["findings"] if f["status"] != "ok")


def test_doctor_says_what_to_install_for_a_missing_blas_library(capsys, monkeypatch):
    missing = sk.blas.Problem("cublas", "libcublas.so.12 was not found", "pip install it")
    monkeypatch.setattr(Domain, "problems", lambda domain, device: (missing,))
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "libcublas.so.12 was not found" in printed
    assert "fix: pip install it" in printed


def test_doctor_with_a_malformed_selector():
    status, report = command_json("doctor", ONEAPI_DEVICE_SELECTOR="gpu")
    assert status == 1
    assert problems(report)["selector"]["fix"] == "export ONEAPI_DEVICE_SELECTOR='*:gpu'"


def test_doctor_when_nothing_matches(cpu):
    status, report = command_json("doctor", ONEAPI_DEVICE_SELECTOR="opencl:99")
    assert status == 1
    assert "check the numbers in ONEAPI_DEVICE_SELECTOR" in problems(report)["device"]["fix"]


def test_the_commands_explain_a_native_module_that_cannot_load(tmp_path):
    status, report = command_json("doctor", SYCL_KERNELS_NATIVE=tmp_path)
    assert status == 1
    assert "has not been built" in problems(report)["runtime"]["detail"]
    done = python("-m", "sycl_kernels", "devices", SYCL_KERNELS_NATIVE=tmp_path)
    assert done.returncode == 1
    assert "has not been built" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_dpctl_that_lacks_a_private_function_is_refused_by_name():
    require_standalone_dpctl()
    code = """
        import dpctl
        del dpctl._sycl_device_factory._cached_default_device
        from sycl_kernels.cli import main
        assert main(["doctor"]) == 1
    """
    assert "lacks _sycl_device_factory._cached_default_device" in output_of(code)
