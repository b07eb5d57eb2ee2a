import pytest

import sycl_kernels as sk
from sycl_kernels._libraries import choice

# The generic kernels for GPUs are portable, so the CPU device can check them too.
GPU_KERNELS = "generic_gpu"


def every_backend():
    for device in sk.devices():
        if device.usable:
            names = sk.blas.backends(device) + ((GPU_KERNELS,) if device.kind == "cpu" else ())
            yield from (pytest.param((device, name), id=f"{device.id}-{name}") for name in names)


@pytest.fixture(params=list(every_backend()))
def backend(request, monkeypatch):
    """Each back end of each usable device in turn, with that device as the current one."""
    device, name = request.param
    if name == GPU_KERNELS:
        table = choice.native.load_generic("blas", device.engine, as_gpu=True)
        monkeypatch.setattr(choice.native, "load_generic", lambda *_: table)
    choice._attached.cache_clear()
    with sk.use_device(device), sk.blas.use("generic" if name == GPU_KERNELS else name):
        yield name
    choice._attached.cache_clear()


@pytest.fixture
def dtype(request):
    """For `parametrize(..., indirect=True)`, after a fixture that sets the device."""
    has_float64 = sk.current_device().sycl_device.has_aspect_fp64
    if request.param in ("float64", "complex128") and not has_float64:
        pytest.skip("the device has no double precision")
    return request.param
