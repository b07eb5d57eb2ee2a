"""ONEAPI_DEVICE_SELECTOR: our reading of it, and the errors when it fails."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import output_of

import sycl_kernels as sk
from sycl_kernels._runtime import causes, selector
from sycl_kernels._vendors import DRIVERS

FIRST_USE = """
    import sycl_kernels as sk
    try:
        print(sk.zeros(1).device)
    except sk.DeviceError as error:
        print("DeviceError:", error)
"""

VALID = {
    "*:*": "cpu cuda hip",
    "*:gpu": "cuda hip",
    "opencl:cpu": "cpu",
    "cuda:1": "cuda",
    "hip:1,3": "hip",
    "opencl:cpu,gpu": "cpu",
    "cuda:gpu;opencl:cpu": "cpu cuda",
    "CUDA:GPU": "cuda",
    "level_zero:0.*": "",
    "*:gpu;!opencl:*": "cuda hip",
    "!cuda:*": "cpu hip",
    "cuda:*;!cuda:0": "cuda",
}

INVALID = {
    "cuda": "cuda:*",
    "gpu": "*:gpu",
    "level_zero:gpu:0": "level_zero:0",
    "nvidia:*": "cuda:*",
    "cuda:0,opencl:cpu": "cuda:0;opencl:cpu",
    "!opencl:*;cuda:*": "cuda:*;!opencl:*",
    "level_zero:gpu.0": "level_zero:0",
    "level_zero:*.1": "level_zero:0.1",
    '"opencl:cpu"\r': "opencl:cpu",
}


@pytest.mark.parametrize(("value", "left"), VALID.items())
def test_valid_selectors(value, left, monkeypatch):
    monkeypatch.setenv(selector.VARIABLE, value)
    families = {"cpu": ("opencl", "cpu"), "cuda": ("cuda", "gpu"), "hip": ("hip", "gpu")}
    assert selector.syntax_problem(value) is None
    assert [name for name in families if not selector.hides(*families[name])] == left.split()


@pytest.mark.parametrize(("value", "spelling"), INVALID.items())
def test_a_malformed_selector_is_quoted_with_its_right_spelling(value, spelling):
    message = output_of(FIRST_USE, ONEAPI_DEVICE_SELECTOR=value)
    assert message.startswith(f"DeviceError: ONEAPI_DEVICE_SELECTOR={value!r} is malformed")
    assert message.endswith(f"export ONEAPI_DEVICE_SELECTOR='{spelling}'")


def test_an_empty_selector_is_explained():
    message = output_of(FIRST_USE, ONEAPI_DEVICE_SELECTOR="")
    assert "hides every device" in message
    assert message.endswith("unset ONEAPI_DEVICE_SELECTOR")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"!:;,.*01 '$`", "cuda", "nvidia", "GPU", "x"]), max_size=9))
def test_whatever_is_offered_is_valid_and_safe_to_paste(pieces):
    problem = selector.syntax_problem("".join(pieces))
    if problem and problem.fix.startswith("export"):
        _, offered, rest = problem.fix.split("'")
        assert selector.syntax_problem(offered) is None
        assert not rest


def test_excluding_one_device_keeps_the_rest_of_its_back_end(cpu):
    assert output_of(FIRST_USE, ONEAPI_DEVICE_SELECTOR="opencl:cpu;!opencl:99").startswith("opencl")


@pytest.mark.parametrize(("backend", "vendor"), [("cuda", "NVIDIA"), ("hip", "AMD")])
def test_when_nothing_matches_the_error_says_whether_build_or_driver_is_missing(backend, vendor):
    built = vendor in sk.build_info()["backends"]
    if built and not causes.driver_problem(backend):
        pytest.skip("this machine has such a GPU")
    message = output_of(FIRST_USE, ONEAPI_DEVICE_SELECTOR=f"{backend}:*")
    assert f"no usable device with ONEAPI_DEVICE_SELECTOR='{backend}:*'" in message
    assert "opencl" not in message
    if built:
        assert DRIVERS[backend].tool in message
    else:
        assert f"this build has no {vendor} back end" in message
        assert message.endswith(vendor)


def test_asking_for_a_hidden_device_blames_the_selector():
    code = FIRST_USE.replace("sk.zeros(1)", "sk.zeros(1, device='cpu')")
    message = output_of(code, ONEAPI_DEVICE_SELECTOR="level_zero:*")
    assert "'level_zero:*' hides opencl:cpu" in message
