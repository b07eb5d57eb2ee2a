import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import sycl_kernels as sk

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def usable_devices():
    return [device for device in sk.devices() if device.usable]


def pytest_sessionstart():
    try:
        sk.current_device()
    except sk.DeviceError as error:
        pytest.exit(f"no device to test on: {error}", returncode=1)


def pytest_report_header():
    build = sk.build_info()
    return [
        f"sycl-kernels {build['version']}, back ends: {', '.join(build['backends'])}",
        *(
            f"device {d.id}: {d.name}, {d.code[0]}, BLAS {sk.blas.backend(d)}"
            for d in usable_devices()
        ),
    ]


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        metafunc.parametrize("device", usable_devices(), ids=lambda d: d.id, indirect=True)


@pytest.fixture
def device(request):
    """Each usable device in turn, as the current one."""
    with sk.use_device(request.param):
        yield request.param


@pytest.fixture(scope="session")
def cpu():
    usable = [device for device in sk.devices("cpu") if device.usable]
    if not usable:
        pytest.skip("the selector hides the CPU device")
    return usable[0]


@pytest.fixture(scope="session")
def prebuilt(tmp_path_factory):
    """`prebuilt(name, build)` loads the module that `build(backends)` makes for this package's
    vendors. With SYCL_KERNELS_TEST_MODULES naming a folder, the files are kept there, so that a
    machine with no compiler can test those that another has built."""
    kept = os.getenv("SYCL_KERNELS_TEST_MODULES")
    folder = Path(kept or tmp_path_factory.mktemp("modules"))
    backends = sk.build_info()["backends"] + ([] if kept else ["native"])

    def load(name, build):
        if not (folder / name).exists():
            build(backends).save(folder / name)
        return sk.load(folder / name)

    return load
