import pytest


@pytest.fixture(scope="session")
def halves(cpu):
    if cpu.sycl_device.max_compute_units < 2:
        pytest.skip("the CPU device has one core")
    return cpu.partition(2)
