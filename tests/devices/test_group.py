import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sycl_kernels as sk


@pytest.fixture(params=["cpu-parts", "gpu-and-cpu", "cpu-and-gpu"])
def members(request, cpu):
    if request.param == "cpu-parts":
        return request.getfixturevalue("halves")[::-1]
    gpus = [gpu for gpu in sk.devices("gpu") if gpu.usable]
    if not gpus:
        pytest.skip("no GPU is visible")
    return (gpus[0], cpu) if request.param == "gpu-and-cpu" else (cpu, gpus[0])


@pytest.fixture
def group(members):
    return sk.DeviceGroup(members, weights=[1, 1])


def integers(*shape, dtype=np.int64):
    limits = np.iinfo(dtype)
    return np.random.default_rng(shape).integers(limits.min, limits.max, shape, dtype=dtype)


def shares_seen(group, batch):
    seen = {}
    group.map(lambda part: seen.setdefault(part.device, part), batch)
    return [seen[member].shape[0] if member in seen else 0 for member in group]


def test_a_group_is_a_sequence_that_prints_and_pickles(group, members):
    assert tuple(group) == group.devices == members
    assert (len(group), group[1]) == (2, members[1])
    for twin in pickle.loads(pickle.dumps(group)), eval(repr(group), {"DeviceGroup": type(group)}):
        assert (twin.devices, twin.weights) == (members, (1, 1))


def test_bad_members_and_weights(device):
    with pytest.raises(ValueError, match="at least one"):
        sk.DeviceGroup([])
    with pytest.raises(ValueError, match=f"{device.id} is given more than once"):
        sk.DeviceGroup([device, device.id.upper()])
    with pytest.raises(sk.DeviceError, match="gpu:99"):
        sk.DeviceGroup([device, "gpu:99"])
    with pytest.raises(ValueError, match="2 weights were given for 1"):
        sk.DeviceGroup([device], weights=[1, 1])
    for weight in (0, -1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="weights must be"):
            sk.DeviceGroup([device], weights=[weight])


def test_members_run_side_by_side(group):
    all_started = threading.Barrier(len(group), timeout=60)

    def wait_for_the_others(part):
        all_started.wait()
        return part

    assert_array_equal(sk.asnumpy(group.map(wait_for_the_others, np.arange(8))), np.arange(8))


@pytest.mark.parametrize("source", ["host", "first", "last"])
def test_map_with_several_batches_shared_arguments_and_a_tuple(group, source):
    a, b, w = integers(101, 3), integers(101), integers(3)
    device = {"first": group[0], "last": group[-1]}.get(source)
    x, y, shared = (sk.asarray(h, device=device) if device else h for h in (a, b, w))

    def function(x, y, w, offset):
        assert x.device is y.device is w.device is sk.current_device()
        return x * w + offset, y[y > 0]

    scaled, positive = group.map(function, x[::-1], y, shared=(shared, 7))
    assert scaled.device is positive.device is group[0]
    assert_array_equal(sk.asnumpy(scaled), a[::-1] * w + 7)
    assert_array_equal(sk.asnumpy(positive), b[b > 0])


def test_shares_follow_the_weights(members):
    assert shares_seen(sk.DeviceGroup(members, weights=[3, 1]), np.zeros(100)) == [75, 25]
    assert shares_seen(sk.DeviceGroup(members, weights=[0, 1]), np.zeros(100)) == [0, 100]


def test_equal_devices_share_the_first_call_equally(halves):
    assert shares_seen(sk.DeviceGroup(halves), np.zeros(100)) == [50, 50]


@pytest.mark.parametrize("rows", [0, 1])
def test_a_batch_too_small_to_split_goes_to_one_member(members, rows):
    calls = []
    result = sk.DeviceGroup(members).map(lambda x: calls.append(x) or x + 1, np.zeros((rows, 2)))
    assert len(calls) == 1
    assert result.device is members[0]
    assert_array_equal(sk.asnumpy(result), np.ones((rows, 2)))


def test_results_stay_the_same_while_the_shares_are_learnt(members):
    group, a = sk.DeviceGroup(members), integers(1000, 5)
    for _ in range(12):
        result = group.map(lambda x: x * x, a)
        assert result.device is members[0]
        assert_array_equal(sk.asnumpy(result), a * a)


def test_cuts_fall_on_granules_and_host_batches_stay_on_the_host(group):
    parts = []
    group.split(lambda _, part: parts.append(part) or part, [np.arange(70)], job=0, granule=32)
    assert sorted(map(len, parts)) == [6, 64]
    assert all(isinstance(part, np.ndarray) for part in parts)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((37, 20), (20, 9)),
        ((37, 20), (20,)),
        ((20,), (20, 9)),
        ((20,), (20,)),
        ((20,), (5, 20, 9)),
        ((7, 20), (5, 20, 9)),
        ((5, 7, 20), (5, 20, 9)),
        ((1, 7, 20), (5, 20, 9)),
        ((5, 1, 7, 20), (3, 20, 9)),
        ((0, 20), (20, 9)),
    ],
)
def test_integer_matmul_is_exact(group, left, right):
    a, b = integers(*left), integers(*right)
    product = group.matmul(sk.asarray(a, device=group[-1]), b)
    assert product.device is group[0]
    assert_array_equal(sk.asnumpy(product), a @ b, strict=True)


def test_float_matmul_with_measured_shares_and_a_replicated_operand(members):
    group = sk.DeviceGroup(members)
    a, b = np.random.default_rng(0).random((2, 384, 384), dtype=np.float32)
    replicas = group.replicate(b)
    for _ in range(7):
        assert_allclose(sk.asnumpy(group.matmul(a, replicas)), a @ b, rtol=1e-5)


def test_both_keyswitches_give_the_bits_of_one_device(group):
    lwes = integers(75, 33, dtype=np.uint64)
    for kind, shape, switch in [
        (sk.fhe.KeyswitchKey, (32, 3, 21), sk.fhe.keyswitch),
        (sk.fhe.PackingKey, (32, 3, 2, 16), sk.fhe.packing_keyswitch),
    ]:
        words = integers(*shape, dtype=np.uint64)
        alone = switch(lwes, kind(words, base_log=4, device=group[-1]))
        together = switch(lwes, kind(words, base_log=4, device=group))
        assert together.device is group[0]
        assert_array_equal(sk.asnumpy(together), sk.asnumpy(alone), strict=True)


def test_replicas_are_copied_once(group):
    replicas = group.replicate(np.arange(3))
    received = []
    for _ in range(2):
        group.map(lambda x, w: received.append(w) or x, np.zeros(4), shared=[replicas])
    assert len(received) == 4
    assert all(w is replicas.on(w.device) for w in received)


def test_an_error_names_its_member_and_leaves_the_group_usable(group):
    def fail_on(x, culprit, error):
        if x.device is culprit:
            raise error
        return x

    for culprit in group:
        with pytest.raises(ZeroDivisionError) as caught:
            group.map(fail_on, np.arange(8), shared=(culprit, ZeroDivisionError("no luck")))
        assert str(caught.value).startswith(f"no luck (on {culprit.id},")
        with pytest.raises(KeyError, match=culprit.id) as caught:
            group.map(fail_on, np.arange(8), shared=(culprit, KeyError("name")))
        assert caught.value.args == ("name",)
    assert_array_equal(sk.asnumpy(group.map(sk.negative, np.arange(8))), -np.arange(8))


def test_bad_calls(group):
    x = np.zeros((4, 3))
    with pytest.raises(TypeError, match="at least one batch"):
        group.map(sk.negative)
    with pytest.raises(TypeError, match="expected a function"):
        group.map(x, sk.negative)
    with pytest.raises(TypeError, match=r"shared=\(w,\)"):
        group.map(sk.add, x, shared=x)
    with pytest.raises(ValueError, match=r"\(4, 3\), \(3,\)"):
        group.map(sk.add, x, x[0])
    with pytest.raises(ValueError, match="keepdims"):
        group.map(sk.sum, x)
    with pytest.raises(ValueError, match=r"float64 \(3, 3\), float64 \(3, 2\)"):
        group.map(lambda part: part.T, np.zeros((5, 3)))
    with pytest.raises(TypeError, match="not NoneType"):
        group.map(lambda part: None, x)
    with pytest.raises(ValueError, match=r"\(4, 3\) and \(4, 3\)"):
        group.matmul(x, x)
    with pytest.raises(ValueError, match="do not broadcast"):
        group.matmul(np.zeros((4, 2, 2)), np.zeros((6, 2, 2)))


def test_many_groups_from_many_threads(members):
    common = sk.DeviceGroup(members)

    def check(number):
        own = sk.DeviceGroup(members[:: (-1) ** number], weights=[1, number + 1])
        a = integers(50 + number)
        for group in [own, common] * 5:
            assert_array_equal(sk.asnumpy(group.map(lambda x: x + x, a)), a + a)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(check, range(6)))


@pytest.mark.parametrize("size", [5, 3 * 2**20 + 1])
def test_copies_between_members(members, size):
    a = integers(size)
    for source, target in (members, members[::-1]):
        moved = (sk.asarray(a, device=source) + 1)[::-1].to_device(target)
        assert moved.device is target
        assert_array_equal(sk.asnumpy(moved - 1), a[::-1])
