"""Sharing with dpnp and dpctl: the same pointer, program order, and memory that stays alive."""

import ctypes
import weakref
from types import SimpleNamespace

import numpy as np
import processes
import pytest
import simulated

import sycl_kernels as sk

dpnp = pytest.importorskip("dpnp")
dpctl = pytest.importorskip("dpctl")
pytestmark = pytest.mark.filterwarnings("ignore:Setting the shape:DeprecationWarning")  # in dpctl

# Long enough that a kernel is still running when the next call is made.
N = 1 << 21


@pytest.fixture
def intel(device):
    if device.backend in ("cuda", "hip"):
        pytest.skip("dpnp computes only on Intel's runtimes")
    return device.sycl_device


def address(array):
    described = array.__sycl_usm_array_interface__
    return described["data"][0] + described["offset"] * array.dtype.itemsize


@pytest.mark.parametrize("usm_type", ["device", "shared", "host"])
@pytest.mark.parametrize("dtype", ["bool", "int16", "uint64", "float32", "complex64"])
def test_views_go_both_ways_on_the_same_pointer(intel, dtype, usm_type):
    host = (np.arange(24).reshape(4, 6) % 7).astype(dtype)
    ours = sk.asarray(host, usm_type=usm_type)
    theirs = dpnp.asarray(host, usm_type=usm_type, device=intel)
    for key in (..., np.s_[::-1, 1::2], np.s_[2, ::-1], np.s_[1, 2, ...], np.s_[:0]):
        exported, imported = sk.to_dpnp(ours[key]), sk.asarray(theirs[key], copy=False)
        np.testing.assert_array_equal(exported.asnumpy(), host[key], strict=True)
        np.testing.assert_array_equal(sk.asnumpy(imported), host[key], strict=True)
        assert exported.usm_type == imported.usm_type == usm_type
        if host[key].size:
            assert address(exported) == address(ours[key])
            assert address(imported) == address(theirs[key])


def test_the_two_libraries_take_each_others_arrays(intel, device):
    x, ones = sk.arange(4, dtype=sk.float32), dpnp.ones(4, dtype="f4", device=intel)
    assert (sk.to_dpnp(x) + ones).asnumpy().tolist() == [1, 2, 3, 4]
    assert (dpnp.asarray(x) + ones).asnumpy().tolist() == [1, 2, 3, 4]
    assert dpnp.from_dlpack(x, device=intel).asnumpy().tolist() == [0, 1, 2, 3]
    for result in (x + ones, sk.add(ones, x), sk.from_dlpack(ones) + x):
        assert result.device == device
        assert sk.asnumpy(result).tolist() == [1, 2, 3, 4]
    assert float(sk.sum(ones.get_array())) == 4
    memory = dpctl.memory.as_usm_memory(ones)
    assert sk.asnumpy(sk.asarray(memory)).tobytes() == np.ones(4, "f4").tobytes()


@pytest.mark.parametrize("kind", ["Device", "Shared", "Host"])
def test_dpctls_memory_objects_are_writable(intel, kind):
    for library in (dpctl, dpnp):
        memory = getattr(library.memory, f"MemoryUSM{kind}")(4, queue=dpctl.SyclQueue(intel))
        sk.asarray(memory)[:] = 7
        assert memory.copy_to_host().tolist() == [7] * 4


def test_every_way_to_name_the_queue(intel, device):
    theirs = dpnp.arange(3, device=intel)
    described, queue = theirs.__sycl_usm_array_interface__, theirs.sycl_queue

    def offered(**changes):
        return SimpleNamespace(__sycl_usm_array_interface__=described | changes)

    context = queue.sycl_context
    for name in (queue, context, queue._get_capsule(), context._get_capsule(), device.id):
        assert sk.asnumpy(sk.asarray(offered(syclobj=name))).tolist() == [0, 1, 2]
    with pytest.raises(BufferError, match="not USM"):
        sk.asarray(offered(syclobj=context, data=(id(theirs), False)))


def test_dlpack_under_its_oneapi_name(intel):
    class OnlyDLPack:
        def __init__(self, array):
            self.__dlpack__ = array.__dlpack__
            self.__dlpack_device__ = array.__dlpack_device__

    theirs = dpnp.arange(N, dtype="i4", device=intel) + 1
    ours = sk.from_dlpack(OnlyDLPack(theirs), copy=False)
    assert (int(ours[-1]), address(ours)) == (N, address(theirs))

    made = sk.arange(N, dtype=sk.int32) * 2
    proxy = OnlyDLPack(theirs)
    proxy.__dlpack__ = lambda **options: made.__dlpack__(
        **options | {"dl_device": theirs.__dlpack_device__()}
    )
    back = dpnp.from_dlpack(proxy)
    assert (int(back[-1]), address(back)) == (2 * N - 2, address(made))


@pytest.mark.parametrize("key", [np.s_[::-1], np.s_[1:, ::-2], np.s_[::-1, ::-1], np.s_[:0, ::-1]])
def test_dpnp_takes_a_reversed_view_by_dlpack(intel, key):
    host = np.arange(24, dtype="i4").reshape(4, 6)
    ours = sk.asarray(host)[key]
    for copy in (None, False):
        theirs = dpnp.from_dlpack(ours, device=intel, copy=copy)
        np.testing.assert_array_equal(theirs.asnumpy(), host[key], strict=True)
    assert not ours.size or address(theirs) == address(ours)


@pytest.mark.parametrize("maker", ["dpnp", "ours"])
def test_both_sides_may_go_on_writing_with_no_waits(intel, maker):
    if maker == "dpnp":
        ours = sk.asarray(theirs := dpnp.zeros(N, dtype="i4", device=intel))
    else:
        theirs = sk.to_dpnp(ours := sk.zeros(N, sk.int32))
    expected, seen = 0, []
    for _ in range(10):
        theirs += 3
        ours *= 2
        seen.append(theirs[-2:].copy())
        theirs -= 1
        seen.append(ours[-2:] + 0)
        expected = 2 * (expected + 3) - 1
    ours += 1
    assert int(theirs[-1]) == expected + 1
    ours += 1
    assert (theirs.asnumpy() == expected + 2).all()
    assert [int(value[1]) for value in seen[:4]] == [6, 5, 16, 15]
    assert [int(value[1]) for value in seen[-2:]] == [expected + 1, expected]


def test_an_operand_may_be_overwritten_right_after_the_call(intel):
    theirs = dpnp.ones(N, dtype="f4", device=intel)
    for step in range(1, 8):
        result = sk.exp(sk.log(theirs))
        theirs.fill(step + 1)
        np.testing.assert_allclose(sk.asnumpy(result), step, rtol=1e-5)


def test_a_dropped_array_lasts_until_the_other_side_has_finished(intel, device):
    class Lender:
        def __init__(self, array):
            self.array, self.usm_type = array, array.usm_type
            self.__sycl_usm_array_interface__ = array.__sycl_usm_array_interface__

    for _ in range(5):
        lender = Lender(dpnp.full(N, 2, dtype="f4", device=intel))
        alive, ours = weakref.ref(lender), sk.pow(lender, 3.0)
        del lender
        dpnp.zeros(N, dtype="f4", device=intel)
        theirs = dpnp.power(sk.to_dpnp(sk.full(N, 2, sk.float32)), 3)
        sk.zeros(N, sk.float32)
        np.testing.assert_allclose(sk.asnumpy(ours), 8, rtol=1e-6)
        np.testing.assert_allclose(theirs.asnumpy(), 8, rtol=1e-6)
        sk.synchronize()
        assert alive() is None


def test_sharing_leaves_dpctl_as_it_was(intel):
    from dpctl.utils import SequentialOrderManager

    shared = sk.to_dpnp(sk.ones(3))
    assert type(SequentialOrderManager[shared.sycl_queue]).__module__.startswith("dpctl")


@pytest.mark.parametrize(
    "share",
    [
        sk.to_dpnp,
        lambda x: hasattr(x, "__sycl_usm_array_interface__"),
        lambda x: x.__dlpack__(),
    ],
)
def test_only_work_on_shared_memory_waits(intel, device, share):
    if device.kind != "cpu":
        pytest.skip("the host can watch only the CPU device's memory")
    ours, private = sk.ones(N), sk.ones(N)
    theirs = share(ours)

    def returns_early(operand):
        out = sk.zeros(N)
        sk.synchronize()
        last = ctypes.c_double.from_address(sk._native.exchange.share(out[-1:]))
        sk.sin(operand, out=out)
        return last.value == 0

    assert any(returns_early(private) for _ in range(20))
    assert not any(returns_early(ours[::-1]) for _ in range(5))
    del theirs


WORK = {
    "elementwise": lambda x: x + 0,
    "element": lambda x: x[-1],
    "download": lambda x: sk.asarray(sk.asnumpy(x)),
    "sum": lambda x: x.sum(),
    "scan": lambda x: x.cumsum()[-1],
    "sort": lambda x: sk.sort(x[-4096:]),
    "search": lambda x: sk.searchsorted(x, sk.full(1, 2, x.dtype)),
    "gather": lambda x: x[[-1, -2]],
    "mask": lambda x: sk.nonzero(x.view(bool)[-64:])[0],
    "product": lambda x: x[-4096:].reshape(64, 64) @ sk.ones((64, 64), x.dtype),
    "library": lambda x: x[-65536:].view(sk.float32).reshape(256, 256) @ sk.eye(256, dtype="f4"),
    "decompose": lambda x: sk.fhe.decompose(x[-8:], 4, 7),
    "keyswitch": lambda x: sk.fhe.keyswitch(
        x[-8:].reshape(2, 4), sk.fhe.KeyswitchKey(x[-24:].reshape(3, 2, 4), 15)
    ),
}


@pytest.mark.parametrize("name", WORK)
def test_each_kind_of_work_follows_what_dpnp_has_queued(intel, name):
    value = 0x3F800000
    expected = sk.asnumpy(WORK[name](sk.full(N, value, sk.uint32)))
    ours = sk.asarray(theirs := dpnp.zeros(N, dtype="u4", device=intel))
    delay = dpnp.ones(N, dtype="f4", device=intel)
    for _ in range(4):
        delay = dpnp.sin(delay)
    theirs += value
    np.testing.assert_array_equal(sk.asnumpy(WORK[name](ours)), expected)


def test_read_only_stays_read_only(intel):
    assert not sk.to_dpnp(sk.broadcast_to(sk.ones(3), (2, 3))).flags.writable
    theirs = dpnp.ones(3, device=intel)
    theirs.flags.writable = False
    with pytest.raises(ValueError, match="read-only"):
        sk.asarray(theirs)[0] = 2


def test_memory_that_dpnp_cannot_reach_is_copied(intel, device):
    if device.kind != "cpu":
        pytest.skip("only the CPU device shares NumPy's memory")
    assert (sk.to_dpnp(sk.from_dlpack(np.arange(3))) + 1).asnumpy().tolist() == [1, 2, 3]


def test_another_queue_is_followed_and_another_context_refused(intel, device):
    for queue in (dpctl.SyclQueue(device.sycl_queue.sycl_context, intel), device.sycl_queue):
        theirs = dpnp.ones(N, dtype="i4", sycl_queue=queue) * 5
        assert int(sk.sum(theirs)) == 5 * N
    private = dpctl.SyclQueue(dpctl.SyclContext([intel]), intel)
    with pytest.raises(BufferError, match="context of its own"):
        sk.asarray(dpnp.empty(3, sycl_queue=private))


def test_from_dlpack_copies_from_another_context_to_a_named_device(intel, device):
    theirs = dpnp.arange(3, sycl_queue=dpctl.SyclQueue(dpctl.SyclContext([intel]), intel))
    assert sk.from_dlpack(theirs, device=device).tolist() == [0, 1, 2]


def test_a_part_of_a_device(intel, device):
    if intel.partition_max_sub_devices < 2:
        pytest.skip("the device cannot be split")
    part = device.partition(2)[1]
    back = sk.asarray(sk.to_dpnp(sk.arange(3, device=part)) + 1)
    assert (back.device, sk.asnumpy(back).tolist()) == (part, [1, 2, 3])


def test_exit_with_shared_work_queued_is_quiet(intel, device):
    code = f"""
import sycl_kernels as sk, dpnp, numpy as np
theirs = dpnp.ones({N}, device={device.id!r})
ours = sk.asarray(theirs)
kept = sk.to_dpnp(ours + 1) * theirs, ours.__dlpack__(), np.from_dlpack(ours, device="cpu")
ours += 1
"""
    done = processes.python("-c", code)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_plain_dpnp_stays_on_its_device_beside_a_gpu(intel, device):
    if device.kind != "cpu":
        pytest.skip("one run is enough")
    code = """
        import sycl_kernels as sk, dpnp, threading
        def show():
            x = dpnp.arange(4)
            print(x.sycl_device.backend.name, x.asnumpy().tolist())
        {first}
        x = sk.ones(4, device="cuda") + 1
        show()
        thread = threading.Thread(target=show)
        thread.start(); thread.join()
        print((sk.to_dpnp(sk.ones(2, sk.int64, device="cpu")) + dpnp.ones(2, dtype=int)).asnumpy())
    """
    for first in ("show()", ""):
        output = simulated.run(code.format(first=first), "cuda", selector="cuda:*;opencl:cpu")
        assert output.splitlines() == ["opencl [0, 1, 2, 3]"] * (3 if first else 2) + ["[2 2]"]
