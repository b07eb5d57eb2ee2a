import contextlib

import pytest

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels.linalg import _small

LAPACK = Domain("lapack")
# The kernels for GPUs are portable, so the CPU device can check them too.
GPU_KERNELS = "generic_gpu"


def every_route():
    for device in sk.devices():
        if device.usable:
            names = [*LAPACK.available(device), *([GPU_KERNELS] if device.kind == "cpu" else [])]
            yield from (pytest.param((device, name), id=f"{device.id}-{name}") for name in names)


@contextlib.contextmanager
def following(device, name):
    token = _small.AS_GPU.set(name == GPU_KERNELS)
    with sk.use_device(device), LAPACK.use("generic" if name == GPU_KERNELS else name):
        yield name
    _small.AS_GPU.reset(token)


@pytest.fixture(params=list(every_route()))
def route(request):
    """Each library of each device in turn, and our kernels, whatever the size."""
    with following(*request.param) as name:
        yield name


@pytest.fixture
def gpu_kernels(device):
    with following(device, GPU_KERNELS):
        yield
