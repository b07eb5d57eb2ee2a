"""The LAPACK and FFT domains: which back end a device has, and what happens without one."""

from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent
from types import SimpleNamespace

import pytest
from processes import command_json, output_of

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels._libraries.catalogue import DOMAINS, LIBRARIES
from sycl_kernels._vendors import BACKENDS, VENDORS

# `solve` is too large for our own kernels.
CALLS = """
import numpy as np, sycl_kernels as sk
sk.set_device("cpu")

def solve():
    return float(sk.linalg.solve(sk.eye(300) * 2, sk.ones(300))[-1])

def transform():
    return float(sk.real(sk.fft.fft(sk.ones(8)))[0])

def outcome(call):
    try:
        return call()
    except sk.DeviceError as error:
        return error
"""


def lines_of(code, **settings):
    return output_of(CALLS + dedent(code), **settings).splitlines()


@pytest.fixture
def no_libraries(cpu, tmp_path):
    return {f"SYCL_KERNELS_{name}": tmp_path / "absent.so" for name in ("OPENBLAS", "MKL")}


def test_every_vendor_has_a_library_for_every_domain():
    for vendor in VENDORS.values():
        assert list(vendor.gpu_libraries) == list(DOMAINS) == list(LIBRARIES)
        for domain, name in [*vendor.gpu_libraries.items(), *vendor.cpu_libraries.items()]:
            assert name in LIBRARIES[domain]


@pytest.mark.parametrize(
    ("name", "kind", "driver", "lapack", "fft"),
    [
        ("INTEL(R) XEON(R) PLATINUM 8570", "cpu", "opencl", ["mklcpu", "openblas"], "mklcpu"),
        ("AMD EPYC 9755", "cpu", "opencl", ["openblas", "mklcpu"], "mklcpu"),
        ("Intel(R) Arc(TM) A770 Graphics", "gpu", "level_zero", ["mklgpu"], "mklgpu"),
        ("NVIDIA H200", "gpu", "cuda", ["cusolver"], "cufft"),
        ("AMD Instinct MI210", "gpu", "hip", ["rocsolver"], "rocfft"),
    ],
)
def test_the_candidates_follow_the_processor(name, kind, driver, lapack, fft):
    device = SimpleNamespace(name=name, kind=kind, _vendor=BACKENDS[driver])
    assert Domain("lapack").candidates(device) == (*lapack, "generic")
    assert Domain("fft").candidates(device) == (fft,)


def test_a_plain_install_has_every_library_for_the_cpu(cpu):
    assert sk.libraries(cpu.id) == {name: Domain(name).candidates(cpu)[0] for name in DOMAINS}
    assert not any(Domain(name).problems(cpu) for name in DOMAINS)


def test_a_request_holds_for_one_domain_in_one_thread(device):
    lapack, before = Domain("lapack"), sk.libraries()
    with ThreadPoolExecutor(1) as other, lapack.use("generic"):
        assert (lapack.requested(), Domain("blas").requested()) == ("generic", None)
        assert sk.libraries() == before | {"lapack": "generic"}
        assert other.submit(lapack.requested).result() is None
    assert lapack.requested() is None


def test_the_fft_has_no_generic_back_end():
    with (
        pytest.raises(ValueError, match=r"fft.use: unknown.*mklcpu$"),
        Domain("fft").use("generic"),
    ):
        pass


def test_the_error_for_a_missing_library_gives_each_install_command(cpu):
    code = """
        sk._libraries.catalogue.find_library = lambda *_: None
        print(sk.libraries(), outcome(solve), outcome(transform), sep="\\n")
        print(sk.linalg.solve(sk.eye(3) * 2, sk.ones(3)).tolist())
    """
    in_use, solve, transform, small = lines_of(code)
    assert in_use == str({"blas": "generic", "lapack": "generic", "fft": None})
    assert f"linalg: this matrix needs a library, and {cpu.id} cannot use" in solve
    assert "pip install scipy-openblas64" in solve and "pip install 'mkl==2025.3.*'" in solve
    assert transform.endswith(
        "mklcpu: its library is not installed. To fix it: pip install 'mkl==2025.3.*'"
    )
    assert small == "[0.5, 0.5, 0.5]"


def test_numpys_functions_use_the_host_where_there_is_no_library(no_libraries):
    code = """
        for result in np.fft.fft(sk.ones(2)), np.linalg.inv(sk.eye(300) / 2)[0]:
            print(type(result).__name__, result[0].real)
    """
    assert lines_of(code, **no_libraries) == ["ndarray 2.0"] * 2


def test_the_error_for_a_broken_library_gives_the_loaders_words(no_libraries):
    for error in lines_of("print(outcome(solve)); print(outcome(transform))", **no_libraries):
        assert "absent.so: cannot open" in error and "unset SYCL_KERNELS_MKL" in error


def test_a_large_matrix_is_refused_where_only_our_kernels_were_asked_for(cpu):
    code = """
        with sk._libraries.Domain("lapack").use("generic"):
            print(outcome(solve))
        print(solve())
    """
    refused, after = lines_of(code)
    assert 'linalg.use("generic") rules it out' in refused and after == "0.5"


REFUSING = """
    from sycl_kernels._libraries import choice
    real_load = choice.native.load

    class Refusing:
        def attach(self, engine):
            raise sk.DeviceError("it ran out of handles")

    def refuse(folder):
        choice.native.load = lambda *given: Refusing() if given[1] == folder else real_load(*given)
"""


def test_the_next_library_serves_where_one_will_not_start(cpu):
    code = """
    import pytest
    first, second, _ = choice.Domain("lapack").candidates(sk.current_device())
    refuse(choice.LIBRARIES["lapack"][first].folder)
    with pytest.warns(RuntimeWarning, match=f"{first} would not start.*out of handles"):
        print(solve(), sk.libraries()["lapack"] == second)
    """
    assert lines_of(REFUSING + code) == ["0.5 True"]


def test_the_only_library_gives_its_cause_for_not_starting_and_is_tried_again(cpu):
    code = """
    refuse("mkl")
    print(outcome(transform))
    Refusing.attach = lambda self, engine: print("again", end=" ") or 1 / 0
    try:
        transform()
    except ZeroDivisionError:
        print(sk.libraries()["fft"])
    """
    error, again = lines_of(REFUSING + code, PYTHONWARNINGS="error::RuntimeWarning")
    assert "mklcpu: it ran out of handles. To fix it: free some" in error
    assert again == "again mklcpu"


def test_without_libraries_the_commands_advise_and_succeed(cpu, no_libraries):
    status, listed = command_json("devices", **no_libraries)
    (record,) = (record for record in listed if record["id"] == cpu.id)
    assert (status, record["lapack"], record["fft"]) == (0, "generic", None)

    status, report = command_json("doctor", **no_libraries)
    found = [f for f in report["findings"] if (f["area"], f["subject"]) == ("fft", cpu.id)]
    assert status == 0 and [f["fix"] for f in found] == ["correct or unset SYCL_KERNELS_MKL"]
    assert found[0]["detail"].endswith("sk.fft needs it")

    status, report = command_json("selftest", cpu.id, **no_libraries)
    assert status == 0 and [each["check"] for each in report["skipped"]] == ["lapack", "fft"]
    assert all("unset SYCL_KERNELS_MKL" in each["reason"] for each in report["skipped"])
    assert {"linalg", "random"} <= {result["check"] for result in report["results"]}


def test_bench_leaves_out_the_cases_that_lack_a_library(cpu, no_libraries):
    options = "bench", cpu.id, "--scale", "0.02", "--only"
    status, results = command_json(*options, "solve", **no_libraries)
    ((row,),) = results.values()
    assert status == 0 and row["case"].endswith("3 x 3")
    status, result = command_json(*options, "fft", **no_libraries)
    assert status == 1 and "unset SYCL_KERNELS_MKL" in result["error"]
