import contextlib

import pytest

import sycl_kernels as sk
from sycl_kernels._libraries import GENERIC, Domain, choice
from sycl_kernels.linalg import _small

LAPACK = Domain("lapack")
# What serves GPUs is portable, so the CPU device can check it too.
GPU_KERNELS, GPU_MKL = "generic_gpu", "mklgpu"


def routes(with_kernels):
    for device in sk.devices():
        if not device.usable:
            continue
        names = list(LAPACK.available(device))
        if device.kind == "cpu":
            names += [GPU_KERNELS, *([GPU_MKL] if "mklcpu" in names else [])]
        for name in names:
            if with_kernels or not name.startswith(GENERIC):
                yield pytest.param((device, name), id=f"{device.id}-{name}")


@contextlib.contextmanager
def following(device, name):
    with pytest.MonkeyPatch.context() as patch:
        if name == GPU_MKL and device.kind == "cpu":
            patch.setitem(device._vendor.cpu_libraries, "lapack", name)
            if name not in LAPACK.available(device):
                pytest.skip("needs onemkl-sycl-lapack")
        token = _small.AS_GPU.set(name == GPU_KERNELS)
        with sk.use_device(device), LAPACK.use(GENERIC if name == GPU_KERNELS else name):
            yield name
        _small.AS_GPU.reset(token)
    choice._attached.cache_clear()


@pytest.fixture(params=list(routes(with_kernels=True)))
def route(request):
    """Each library of each device in turn, and our kernels, whatever the size."""
    with following(*request.param) as name:
        yield name


@pytest.fixture(params=list(routes(with_kernels=False)))
def library(request):
    with following(*request.param) as name:
        yield name


@pytest.fixture
def gpu_kernels(device):
    with following(device, GPU_KERNELS):
        yield
