import pytest

import sycl_kernels as sk
from sycl_kernels._vendors import ARCHITECTURES


@pytest.fixture
def defaults():
    """Skips unless each vendor in the build has its default architectures."""
    for vendor, built in sk.build_info()["architectures"].items():
        if tuple(built) != ARCHITECTURES[vendor].defaults:
            pytest.skip("needs a build with the default architectures")
