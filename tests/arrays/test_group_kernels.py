"""The kernels that GPUs sort, scan, scatter and transpose with, run on the CPU device too."""

from pathlib import Path

import pytest
from processes import python


def test_the_cpu_device_gives_the_same_results_with_them(device):
    if device.kind != "cpu":
        pytest.skip("a GPU runs them in every test")
    chosen = "test_every_length or running or test_nonzero or repeated or (layouts and transposed)"
    run = python(
        *("-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", chosen, str(Path(__file__).parent)),
        SYCL_KERNELS_GROUP_KERNELS="1",
        ONEAPI_DEVICE_SELECTOR="opencl:cpu",
    )
    assert run.returncode == 0, run.stdout
