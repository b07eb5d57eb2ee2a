"""Selection, copies and groups on a simulated host with four GPUs, which runs no kernels."""

import pytest
import simulated
from processes import command_json, output_of, require_standalone_dpctl
from simulated import on_each_driver

WITH_CPU = "cuda:*;opencl:cpu"


def imports(api):
    import numpy as np
    from simulated_driver import Driver

    import sycl_kernels as sk

    return np, sk, Driver(api)


@on_each_driver(devices=4)
def test_only_the_devices_in_use_are_opened(api):
    _, sk, driver = imports(api)
    assert [device.id for device in sk.devices("gpu")] == [f"{api}:gpu:{n}" for n in range(4)]
    assert sk.current_device() is sk.Device("gpu") is sk.devices()[0]
    group = sk.DeviceGroup([f"{api}:3", f"{api}:1"])
    sk.set_device(group[0])
    sk.synchronize()
    assert driver.open_devices() == []

    arrays = [sk.empty(1000), sk.empty(1000, device=group[1])]
    assert tuple(x.device for x in arrays) == group.devices
    assert driver.open_devices() == [1, 3]
    assert [driver.bytes_used(n) > 0 for n in range(4)] == [False, True, False, True]
    with pytest.raises(sk.DeviceError, match="cannot split it"):
        group[0].partition(2)


def copy_around(api):
    np, sk, driver = imports(api)
    for size in (7, 5 * 2**20 + 3):
        host = np.arange(size, dtype=np.int32)
        x = sk.asarray(host)
        for number in (2, 1, 3, 0):
            x = x.to_device(f"{api}:{number}")
            # This takes over the block that the copy came from, unless the copy is waited for.
            sk.asarray(-host, device=f"{api}:0")
        np.testing.assert_array_equal(sk.asnumpy(x), host)
    return driver.count("peer_copies"), driver.count("staged_copies")


@on_each_driver(devices=4)
def test_copies_are_direct_where_the_driver_allows(api):
    assert copy_around(api) == (8, 0)


@on_each_driver(devices=4, peer_access=False)
def test_copies_go_through_pinned_memory_otherwise(api):
    assert copy_around(api) == (0, 0)


@on_each_driver(devices=4)
def test_a_group_joins_in_order_and_outlives_a_members_fault(api):
    np, sk, driver = imports(api)
    host = np.arange(600).reshape(200, 3)
    group = sk.DeviceGroup([f"{api}:2", f"{api}:0", f"{api}:3"], weights=[1, 2, 1])
    seen = {}
    result = group.map(lambda x: seen.setdefault(x.device, x), sk.asarray(host, device=group[2]))
    assert [seen[member].shape[0] for member in group] == [50, 100, 50]
    assert result.device is group[0]
    np.testing.assert_array_equal(sk.asnumpy(result), host)
    assert driver.open_devices() == [0, 2, 3]

    driver.fault(3)
    with pytest.raises(sk.DeviceError, match=f"on {api}:gpu:3, a member"):
        group.map(lambda x: x, host)
    rest = sk.DeviceGroup(group.devices[:2])
    np.testing.assert_array_equal(sk.asnumpy(rest.map(lambda x: x, host)), host)


@pytest.mark.parametrize(
    ("selector", "physical"),
    [("cuda:1,3", [1, 3]), ("CUDA:GPU", [0, 1, 2, 3]), ("cuda:*;!cuda:0", [1, 2, 3])],
)
def test_selectors(selector, physical):
    code = """
        import sycl_kernels as sk
        from simulated_driver import Driver
        arrays = [sk.empty(1, device=f"cuda:{number}") for number in range(len(sk.devices()))]
        print(Driver("cuda").open_devices())
    """
    assert simulated.run(code, "cuda", devices=4, selector=selector) == str(physical)


def test_a_gpu_older_than_the_build_is_listed_explained_and_not_the_default():
    host = simulated.host("cuda", architecture="5.2,12.0")
    status, (old, new) = command_json("devices", **host)
    assert (status, old["usable"], old["default"], new["default"]) == (0, False, False, True)
    assert "its architecture is sm_52" in old["problem"]["cause"]

    status, report = command_json("doctor", **simulated.host("cuda", architecture="5.2,5.2"))
    assert status == 1
    assert "its architecture is sm_52" in str(report)


def test_a_driver_with_no_gpu_is_told_apart_from_no_driver():
    host = simulated.host("cuda", devices=0) | {"CUDA_VISIBLE_DEVICES": ""}
    status, report = command_json("devices", **host)
    assert status == 1
    assert report["error"].endswith("unset CUDA_VISIBLE_DEVICES")


def test_listing_devices_before_our_import_hides_the_gpu_and_the_error_says_so():
    require_standalone_dpctl()
    code = """
        import dpctl
        dpctl.get_devices()
        import sycl_kernels as sk
        try:
            sk.Device("cuda")
        except sk.DeviceError as error:
            print(error)
    """
    for selector in ("cuda:*", WITH_CPU):
        assert "import sycl_kernels first" in simulated.run(code, "cuda", selector=selector)


BESIDE_DPNP = """
from concurrent.futures import ThreadPoolExecutor

def in_a_thread(function):
    with ThreadPoolExecutor() as pool:
        pool.submit(function).result()

def ours():
    import sycl_kernels as sk
    assert (sk.empty(4) + 1).device.backend == "cuda"

def theirs():
    import dpnp
    x = dpnp.arange(4)
    assert x.sycl_device.backend.name != "cuda" and int(x.sum()) == 6

def mixed():
    import dpnp, sycl_kernels as sk
    x = sk.to_dpnp(sk.ones(4, device=dpnp.ones(1).device))
    assert float((x + dpnp.ones(4)).sum()) == 8
"""


@pytest.mark.parametrize(
    "steps",
    [
        "in_a_thread(ours); theirs(); in_a_thread(theirs); mixed()",
        "import dpnp, sycl_kernels; in_a_thread(theirs); ours(); theirs()",
    ],
    ids=["we-go-first", "dpnp-goes-first"],
)
def test_plain_dpnp_stays_on_its_intel_device(steps, cpu):
    pytest.importorskip("dpnp")
    host = simulated.host("cuda") | {"ONEAPI_DEVICE_SELECTOR": WITH_CPU}
    assert output_of(f"{BESIDE_DPNP}\n{steps}\nprint('done')", **host) == "done"
