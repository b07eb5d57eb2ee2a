"""What SYCL settles once in a process: its list of devices, and whether it has been forked."""

import pytest
from processes import output_of, python, require_standalone_dpctl

FORKS = """
import multiprocessing, sys, warnings
import sycl_kernels as sk

warnings.simplefilter("ignore", DeprecationWarning)  # Python's own warning about forks.

def compute():
    try:
        print(int(sk.sum(sk.arange(5))), flush=True)
    except sk.DeviceError as error:
        print("refused" if "spawn" in str(error) else error, flush=True)

def in_child(method):
    child = multiprocessing.get_context(method).Process(target=compute)
    child.start()
    child.join(60)
    assert child.exitcode == 0, child.exitcode

if __name__ == "__main__":
    fork, spawn = lambda: in_child("fork"), lambda: in_child("spawn")
    exec(sys.argv[1])
"""


@pytest.mark.parametrize(
    ("steps", "printed"),
    [
        ("fork(); sk.devices(); fork(); compute(); fork(); spawn()", "10 refused 10 refused 10"),
        ("import dpctl; dpctl.get_devices(); fork()", "refused"),
    ],
    ids=["our-use", "dpctl-use"],
)
def test_fork_works_before_the_first_use_and_names_spawn_after_it(steps, printed, tmp_path):
    script = tmp_path / "forks.py"
    script.write_text(FORKS)
    done = python(script, steps, ONEAPI_DEVICE_SELECTOR=None)
    assert (done.returncode, done.stdout.split()) == (0, printed.split()), done.stderr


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
