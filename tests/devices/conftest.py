import pytest

import sycl_kernels as sk


@pytest.fixture(scope="session")
def cpu():
    usable = [device for device in sk.devices("cpu") if device.usable]
    if not usable:
        pytest.skip("the selector hides the CPU device")
    return usable[0]


@pytest.fixture(scope="session")
def halves(cpu):
    if cpu.sycl_device.max_compute_units < 2:
        pytest.skip("the CPU device has one core")
    return cpu.partition(2)
