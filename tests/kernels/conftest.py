from pathlib import Path

import pytest

import sycl_kernels as sk
from sycl_kernels import kernels, toolchain


@pytest.fixture(scope="session")
def compiler():
    if not toolchain.has_toolchain(kernels.choose_targets()):
        pytest.skip("there is no compiler here")


def module_named(prebuilt, name, **options):
    source = Path(__file__).with_name(f"{name}.cpp")
    return prebuilt(name, lambda backends: sk.compile(source, backends=backends, **options))


@pytest.fixture(scope="session")
def samples(prebuilt):
    return module_named(prebuilt, "samples")


@pytest.fixture(scope="session")
def checked(prebuilt):
    return module_named(prebuilt, "checked", check_bounds=True)
