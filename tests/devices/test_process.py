"""What SYCL settles once in a process: its list of devices, and whether it has been forked."""

import pytest
import simulated
from processes import output_of, python, require_standalone_dpctl
from simulated_driver import LIBRARIES

FORKS = """
import ctypes, multiprocessing, sys, warnings

warnings.simplefilter("ignore", DeprecationWarning)  # Python's own warning about forks.

def compute(device=None):
    import sycl_kernels as sk
    try:
        print(sum(sk.asarray([1, 2, 3, 4], device=device).tolist()), flush=True)
    except sk.DeviceError as error:
        print("refused" if "spawn" in str(error) else error, flush=True)

def in_child(method, *arguments):
    child = multiprocessing.get_context(method).Process(target=compute, args=arguments)
    child.start()
    child.join(60)
    assert child.exitcode == 0, child.exitcode

if __name__ == "__main__":
    fork, spawn = lambda *device: in_child("fork", *device), lambda: in_child("spawn")
    exec(sys.argv[1])
"""
IMPORT = "import sycl_kernels as sk; "
USES_OF_SYCL = {
    "ours": (
        "fork(); sk.devices(); fork(); compute(); fork(); spawn()",
        "10 refused 10 refused 10",
    ),
    "dpctl": ("import dpctl; dpctl.get_devices(); fork()", "refused"),
}
# As PyTorch and CuPy do, without SYCL.
START = {
    "cuda": f"assert ctypes.CDLL({LIBRARIES['cuda']!r}).cuInit(0) == 0; ",
    "hip": f"assert ctypes.CDLL({LIBRARIES['hip']!r}).hipInit(0) == 0; ",
}


@pytest.fixture
def printed_by(tmp_path):
    def run(steps, **environment):
        script = tmp_path / "forks.py"
        script.write_text(FORKS)
        done = python(script, steps, **environment)
        assert done.returncode == 0, done.stderr
        return " ".join(done.stdout.split())

    return run


@pytest.mark.parametrize("host", ["real", *LIBRARIES])
@pytest.mark.parametrize("use", USES_OF_SYCL)
def test_fork_works_before_the_first_use_and_names_spawn_after_it(use, host, printed_by):
    steps, expected = USES_OF_SYCL[use]
    environment = {} if host == "real" else simulated.host(host)
    assert printed_by(IMPORT + steps, **environment) == expected


@pytest.mark.parametrize("api", LIBRARIES)
@pytest.mark.parametrize("first", [IMPORT, ""], ids=["imported-before", "imported-after"])
def test_a_fork_after_another_library_started_the_driver_names_spawn(api, first, printed_by):
    steps = f"{first}fork(); {START[api]}fork(); fork('gpu'); spawn(); compute()"
    assert printed_by(steps, **simulated.host(api)) == "10 refused refused 10 10"


def test_a_fork_after_a_real_gpus_driver_was_started_names_spawn(device, printed_by):
    if device.backend not in START:
        pytest.skip("no other library starts this device's driver")
    if device.backend == "hip":
        pytest.importorskip("torch")
    start = START["cuda"] if device.backend == "cuda" else "import torch; torch.cuda.init(); "
    assert printed_by(f"{IMPORT}{start}fork({device.id!r}); compute({device.id!r})") == "refused 10"


@pytest.mark.parametrize("api", LIBRARIES)
def test_the_cpu_still_works_in_such_a_fork(api, cpu, printed_by):
    # HIP does not notice a fork, so we look for its device file. This script stands in for that.
    device_file = (
        "from sycl_kernels._vendors import DRIVERS; import os; kept = open(__file__); "
        "DRIVERS['hip'] = DRIVERS['hip']._replace(device_file=os.path.realpath(__file__)); "
    )
    steps = f"{IMPORT}{START[api]}{device_file}fork(); fork('cpu'); fork({api!r})"
    host = simulated.host(api) | {"ONEAPI_DEVICE_SELECTOR": f"{api}:*;opencl:cpu"}
    assert printed_by(steps, **host) == "10 10 refused"


def test_import_touches_no_device():
    code = """
        import sycl_kernels as sk
        from sycl_kernels import _runtime
        sk.use_device("cpu")(print)
        print(_runtime.loaded_libraries("libintelocl") + _runtime.loaded_libraries("libcuda."))
    """
    assert output_of(code) == "[]"


def test_listing_devices_before_our_import_works_or_says_to_import_us_first(cpu):
    require_standalone_dpctl()
    code = """
        import dpctl
        dpctl.get_devices()
        import sycl_kernels as sk
        try:
            print(int(sk.sum(sk.arange(5, device="cpu"))))
        except sk.DeviceError as error:
            print(error)
    """
    printed = output_of(code, OCL_ICD_FILENAMES=None, ONEAPI_DEVICE_SELECTOR=None)
    assert printed == "10" or "import sycl_kernels first" in printed
