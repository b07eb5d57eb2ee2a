import contextlib

import pytest

import sycl_kernels as sk
from sycl_kernels._libraries import Domain, choice

FFT = Domain("fft")
# oneMKL's interface for Intel's GPUs runs on the CPU device too.
FOR_INTEL_GPUS = "mklgpu"


@pytest.fixture(params=["default", "other"])
def backend(request, device, monkeypatch):
    """Each device as users have it, and then its other way: on a GPU its library for every length,
    and on the CPU the library of Intel's GPUs."""
    names = list(FFT.available(device))
    if not names:
        pytest.skip("the device has no FFT library")
    if request.param == "default":
        context = contextlib.nullcontext()
    elif device.kind == "gpu":
        context = FFT.use(names[0])
    else:
        if isinstance(choice._load("fft", FOR_INTEL_GPUS), choice.Problem):
            pytest.skip("needs onemkl-sycl-dft")
        monkeypatch.setattr(Domain, "candidates", lambda *_: (FOR_INTEL_GPUS,))
        context = FFT.use(FOR_INTEL_GPUS)
    with context:
        yield
    sk.synchronize()


@pytest.fixture(params=["float32", "float64"])
def real(request, device):
    if request.param == "float64" and not device.sycl_device.has_aspect_fp64:
        pytest.skip("the device has no double precision")
    return request.param
