"""Devices that SYCL shows and this build cannot compute on."""

import pytest

import sycl_kernels as sk
from sycl_kernels._devices import device as device_module
from sycl_kernels._runtime import code, files
from sycl_kernels._runtime.causes import why_unusable

POCL = "Portable Computing Language"


def pretend_build(monkeypatch, **architectures):
    info = {
        "backends": ["INTEL", *architectures],
        "architectures": {vendor: built.split() for vendor, built in architectures.items()},
    }
    monkeypatch.setattr(code, "_limit", "")
    monkeypatch.setattr(files, "build_info", lambda: info)


@pytest.mark.parametrize(
    ("built", "found", "advice"),
    [
        ("sm_80", "8.0", None),
        ("sm_80", "9.0", None),
        ("sm_90", "12.0", None),
        ("sm_90a", "9.0", None),
        ("sm_90a", "10.0", "CUDA_ARCH=sm_90a,sm_90"),
        ("sm_90", "8.6", "-C cmake.define.BACKEND=NVIDIA -C cmake.define.CUDA_ARCH=sm_90,sm_86"),
        ("sm_80", "5.2", "choose another device"),
    ],
)
def test_nvidia_architectures(built, found, advice, monkeypatch):
    pretend_build(monkeypatch, NVIDIA=built)
    problem = why_unusable("cuda", "gpu", "", found, "CUDA 12.0")
    assert problem is None if advice is None else advice in problem.fix and built in problem.cause


def test_amd_code_runs_on_its_own_architecture_alone(monkeypatch):
    pretend_build(monkeypatch, AMD="gfx90a")
    assert why_unusable("hip", "gpu", "", "gfx90a:sramecc+:xnack-", "HIP 6.0") is None
    assert why_unusable("hip", "gpu", "", "gfx942:xnack-", "HIP 6.0").fix.endswith(
        "HIP_ARCH=gfx90a,gfx942"
    )


def test_the_command_that_adds_a_vendor_keeps_the_others(monkeypatch):
    pretend_build(monkeypatch, AMD="gfx90a")
    assert why_unusable("cuda", "gpu", "", "9.0", "CUDA 12.0").fix.endswith("BACKEND=NVIDIA,AMD")


def test_of_the_opencl_drivers_only_intels_are_usable():
    assert why_unusable("opencl", "cpu", "Intel(R) OpenCL", "", "") is None
    assert why_unusable("opencl", "gpu", "Intel(R) OpenCL Graphics", "", "") is None
    assert POCL in why_unusable("opencl", "cpu", POCL, "", "").cause
    assert why_unusable("opencl", "gpu", "NVIDIA CUDA", "", "")
    assert why_unusable("opencl", "accelerator", "Intel(R) FPGA Emulation Platform", "", "")


def test_an_intel_gpus_driver_from_2022_is_too_old():
    def problem(backend, version):
        return why_unusable(backend, "gpu", "Intel(R)", "", version)

    assert "too old" in problem("opencl", "22.43.24595").cause
    assert "too old" in problem("level_zero", "1.3.22549").cause
    assert problem("level_zero", "1.6.33578+15") is problem("opencl", "25.18.33578") is None


@pytest.fixture
def unusable(cpu):
    """The machine's own such device, or else the CPU posing as a large PoCL device."""
    if real := [device for device in sk.devices() if not device.usable]:
        return real[0]
    stand_in = sk.Device._create("opencl:cpu:9", cpu.sycl_device)
    stand_in.problem = why_unusable("opencl", "cpu", POCL, "", "")
    stand_in.lanes = 10**6
    return stand_in


def test_an_unusable_device_is_never_the_default(unusable, cpu, monkeypatch):
    monkeypatch.setattr(device_module, "_roots", (unusable, cpu))
    assert device_module.default_device() is cpu
    assert sk.DeviceGroup("cpu").devices == (cpu,)
    monkeypatch.setattr(device_module, "_roots", (unusable,))
    with pytest.raises(sk.DeviceError, match="no usable device") as caught:
        device_module.default_device()
    assert unusable.problem.cause in str(caught.value)
    with pytest.raises(sk.DeviceError, match="no usable device matches") as caught:
        device_module._named.__wrapped__(unusable.kind)
    assert unusable.problem.cause in str(caught.value)


def test_asking_for_an_unusable_device_says_why(unusable):
    for attempt in (
        lambda: sk.zeros(1, device=unusable),
        lambda: sk.set_device(unusable),
        lambda: sk.use_device(unusable).__enter__(),
        lambda: sk.DeviceGroup([unusable]),
    ):
        with pytest.raises(sk.DeviceError, match=f"cannot compute on {unusable.id}") as caught:
            attempt()
        assert unusable.problem.cause in str(caught.value)
