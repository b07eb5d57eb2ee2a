import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import dpctl
import numpy as np
import pytest

import sycl_kernels as sk


def test_devices_are_those_that_dpctl_lists():
    assert [d.sycl_device for d in sk.devices()] == dpctl.get_devices()


def test_properties_agree_with_dpctl(device):
    theirs = dpctl.SyclDevice(device.id)
    assert device.sycl_device == theirs
    assert device.name == theirs.name.strip()
    assert device.id.startswith(f"{device.backend}:{device.kind}:")
    assert device.memory == theirs.global_mem_size
    assert device.usable
    assert device.problem is None


def test_the_queue_is_in_order_and_in_the_context_that_dpctl_uses(device):
    assert device.sycl_queue.is_in_order
    assert device.sycl_queue is device.sycl_queue
    assert device.sycl_queue.sycl_context == dpctl.SyclQueue(device.id).sycl_context


def test_every_way_of_naming_a_device_gives_one_object(device):
    spellings = [device.id, device.id.upper(), f" {device.id}\n", device.id.replace(":", " : ")]
    for name in [*spellings, device, device.sycl_device, device.sycl_queue]:
        assert sk.Device(name) is device
    assert pickle.loads(pickle.dumps(device)) is device
    assert copy.deepcopy(device) is device
    assert eval(repr(device), {"Device": sk.Device}) is device
    assert str(device) == device.id
    assert {device: 1}[sk.Device(device.id)] == 1


def test_filters(device):
    assert device in sk.devices(device.kind)
    assert device in sk.devices(device.backend)
    assert sk.devices(device.id) == (device,)
    assert sk.devices(f"{device.id},{device.id}") == (device,)
    assert sk.Device(device.kind).kind == device.kind
    assert sk.devices(f"{device.backend}:99") == ()
    assert set(sk.devices("cpu,gpu,accelerator")) == set(sk.devices())


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("", "backend:kind:number"),
        ("nvidia:0", "did you mean 'cuda'"),
        ("level-zero", "did you mean 'level_zero'"),
        ("cuda:*", "ONEAPI_DEVICE_SELECTOR"),
        ("cpu:gpu", "backend:kind:number"),
        ("cuda:-1", "backend:kind:number"),
        ("cpu:" + "9" * 5000, "backend:kind:number"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_name_is_explained(name, hint):
    for look_up in (sk.Device, sk.devices):
        with pytest.raises(sk.DeviceError, match="does not name a device") as caught:
            look_up(name)
        assert hint in str(caught.value)


@pytest.mark.parametrize("value", [0, None, 1.5, ["cpu"]])
def test_other_types_are_refused(value):
    with pytest.raises(TypeError, match=type(value).__name__):
        sk.Device(value)


def test_a_number_out_of_range_lists_the_visible(device):
    with pytest.raises(sk.DeviceError, match=f"no usable device matches .*visible: .*{device.id}"):
        sk.Device(f"{device.backend}:99")


def test_parts_are_stable_equal_and_named(cpu, halves):
    assert cpu.partition(2) == halves
    assert cpu.partition(1) == (cpu,)
    assert len({cpu, *halves}) == 3
    for part in halves:
        assert part.sycl_device.max_compute_units == cpu.sycl_device.max_compute_units // 2
        assert part.kind == "cpu"
        assert sk.Device(part.id) is sk.Device(part.sycl_device) is part
        assert pickle.loads(pickle.dumps(part)) is part
    assert halves[0].sycl_queue.sycl_context == halves[1].sycl_queue.sycl_context


def test_parts_compute_and_do_not_mix(halves):
    x, y = (sk.arange(5, device=part) for part in halves)
    np.testing.assert_array_equal(sk.asnumpy(x + y.to_device(halves[0])), 2 * np.arange(5))
    with pytest.raises(ValueError, match=f"{halves[0].id}.*{halves[1].id}"):
        x + y


def test_impossible_partitions(cpu, halves):
    with pytest.raises(ValueError, match="1 or more"):
        cpu.partition(0)
    with pytest.raises(TypeError):
        cpu.partition(2.0)
    with pytest.raises(sk.DeviceError, match="at most"):
        cpu.partition(10**6)
    with pytest.raises(sk.DeviceError, match="numbered from 0"):
        sk.Device(f"{cpu.id}/2of2")
    with pytest.raises(sk.DeviceError, match=r"Device\.partition"):
        sk.Device(cpu.sycl_device.create_sub_devices(partition=1)[0])


def test_threads_that_open_a_device_at_once_share_one_engine(cpu):
    fresh = sk.Device._create(cpu.id, cpu.sycl_device)
    start = threading.Barrier(8)

    def open_it(_):
        start.wait()
        return fresh.engine

    with ThreadPoolExecutor(8) as pool:
        engines = list(pool.map(open_it, range(8)))
    assert all(engine is engines[0] for engine in engines)


def test_timer(device):
    x = sk.ones(2**20)
    with sk.timer() as outer:
        with sk.timer(device) as inner:
            x += x
            with pytest.raises(ValueError, match="after the `with` block"):
                _ = inner.seconds
        x += x
    assert 0 < inner.seconds <= outer.seconds
    assert float(x[0]) == 4
