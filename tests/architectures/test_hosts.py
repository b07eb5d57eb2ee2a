"""Each GPU gets the best code that it can run. The simulated drivers refuse any other."""

import ast

import pytest
import simulated
from processes import command_json, output_of

from sycl_kernels._runtime.code import release_of

EVERY_FAMILY = """
    import numpy as np, sycl_kernels as sk
    from simulated_driver import Driver
    for gpu in [*sk.devices(), *sk.devices()]:
        with sk.use_device(gpu), sk.blas.use("generic"):
            x, i = sk.ones((300, 5000), sk.float32), sk.zeros(7, sk.int64)
            x + x, x < x, sk.exp(x), x.T.copy(), x.sum(0), x.cumsum(1), x[i], x @ x.T
            sk.sort(x), sk.sort(x[:, :99])
            key = sk.fhe.KeyswitchKey(np.ones((64, 2, 33), "uint64"), base_log=4)
            sk.fhe.keyswitch(np.ones((9, 65), "uint64"), key)
    print([Driver(gpu.backend).code_loaded(int(gpu.id[-1])) for gpu in sk.devices()])
"""


def code_loaded(api, architectures, limit=None, **options):
    host = simulated.host(
        api, devices=len(architectures), architecture=",".join(architectures), **options
    )
    return ast.literal_eval(output_of(EVERY_FAMILY, **host | {"SYCL_KERNELS_MAX_ARCH": limit}))


def findings(host):
    _, report = command_json("doctor", **host)
    return {(f["area"], f["subject"]): f for f in report["findings"]}


@pytest.mark.parametrize("version", ["12.0", "13.0"], ids=["driver-525", "driver-580"])
def test_a_t4_beside_an_h100(version):
    loaded = code_loaded("cuda", ["7.5", "9.0"], version=version)
    assert loaded == [["sm_70"], ["sm_90", "sm_90a"]]


def test_only_gpus_after_hopper_need_the_driver_to_compile():
    loaded = code_loaded("cuda", ["12.0", "8.9", "8.0", "7.0"], version="12.8")
    assert loaded == [["compute_90"], ["sm_80"], ["sm_80"], ["sm_70"]]


@pytest.mark.parametrize("version", ["6.0", "7.0"])
def test_gfx942_beside_gfx1100(version):
    architectures = ["gfx942:sramecc+:xnack-", "gfx1100", "gfx90a:xnack-"]
    loaded = code_loaded("hip", architectures, version=version)
    assert loaded == [["gfx942"], ["gfx1100"], ["gfx90a"]]


def test_a_limit_holds_later_gpus_to_older_code():
    loaded = code_loaded("cuda", ["9.0", "7.0"], version="12.0", limit=" SM_75")
    assert loaded == [["compute_70"], ["sm_70"]]


def test_a_limit_gives_no_gpu_code_that_it_cannot_run():
    loaded = code_loaded("cuda", ["12.0", "9.0"], limit="sm_90")
    assert loaded == [["compute_90"], ["sm_90", "sm_90a"]]


@pytest.mark.parametrize("limit", ["volta", "sm_90a", "gfx90a"])
def test_a_wrong_limit_is_named(limit):
    host = simulated.host("cuda", architecture="9.0") | {"SYCL_KERNELS_MAX_ARCH": limit}
    status, report = command_json("selftest", **host | {"ONEAPI_DEVICE_SELECTOR": None})
    assert status == 1
    assert f"{limit!r} is not valid" in report["error"] and "sm_70, sm_75" in report["error"]


def test_native_includes_a_gpu_that_the_package_has_no_code_for():
    code = """
        from sycl_kernels.kernels import choose_targets
        print(choose_targets(), choose_targets("hip", hip_arch="native"))
    """
    found = simulated.run(code, "hip", architecture="gfx1151")
    assert found == "{'INTEL': []} {'INTEL': [], 'AMD': ['gfx1151']}"


def test_the_versions_of_either_adapter_are_read():
    assert release_of("HIP 6.1") == release_of("HIP 60140.9") == (6, 1)


def test_doctor_gives_each_devices_code():
    found = findings(simulated.host("cuda", architecture="7.5,9.0", version="12.2"))
    assert [found["code", f"cuda:gpu:{number}"]["detail"] for number in range(2)] == [
        "sm_70 on a GPU of sm_75; the driver is CUDA 12.2",
        "sm_90 and sm_90a on a GPU of sm_90; the driver is CUDA 12.2",
    ]
    assert found["driver", "cuda"]["detail"].endswith("/libcuda.so.1")


@pytest.mark.parametrize(
    ("api", "version", "needed"),
    [("cuda", "11.8", "NVIDIA driver 525 (CUDA 12.0) or later"), ("hip", "5.7", "6.0 or later")],
)
def test_a_driver_that_is_too_old_is_told_which_is_needed(api, version, needed):
    finding = findings(simulated.host(api, version=version))["device", f"{api}:gpu:0"]
    assert f"{version}, is too old" in finding["detail"]
    assert finding["fix"].endswith(needed)


def test_an_amd_gpu_with_no_code_is_told_how_to_add_it():
    _, (lacking, served) = command_json(
        "devices", **simulated.host("hip", architecture="gfx1151,gfx942")
    )
    assert (lacking["code"], served["code"], served["default"]) == ([], ["gfx942"], True)
    assert lacking["problem"]["fix"].endswith("HIP_ARCH=gfx90a,gfx942,gfx1100,gfx1151")
