"""DLPack with NumPy, which is also the reference for what the standard asks."""

import ctypes
import gc
import sys
import threading
import weakref

import numpy as np
import pytest

import sycl_kernels as sk
from sycl_kernels._array.exchange import adopt

DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()  # noqa: SIM905
METAL, BFLOAT = 8, 4  # in dlpack.h
VIEWS = {
    "whole": lambda x: x,
    "transposed": lambda x: x.T,
    "backwards": lambda x: x[::-1, 1::2],
    "element": lambda x: x[1, 2, ...],
    "empty": lambda x: x[:0],
}


@pytest.fixture
def cpu():
    usable = [device for device in sk.devices("cpu") if device.usable]
    if not usable:
        pytest.skip("needs the CPU device")
    with sk.use_device(usable[0]):
        yield usable[0]


class LegacyProducer:
    """A library from before DLPack 1."""

    def __init__(self, array):
        self.array = array
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


def tensor_in(capsule):
    """The `DLTensor` of an unversioned capsule, as dlpack.h lays it out."""

    class Tensor(ctypes.Structure):
        _fields_ = (
            ("data", ctypes.c_void_p),
            ("device_type", ctypes.c_int32),
            ("device_id", ctypes.c_int32),
            ("ndim", ctypes.c_int32),
            ("code", ctypes.c_uint8),
            ("shape", ctypes.c_void_p),
            ("strides", ctypes.c_void_p),
            ("byte_offset", ctypes.c_uint64),
        )

    signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    pointer_of = signature(("PyCapsule_GetPointer", ctypes.pythonapi))
    return Tensor.from_address(pointer_of(capsule, b"dltensor"))


class Relabelled:
    """Exports a NumPy array with other fields in its tensor, whatever it is asked for."""

    def __init__(self, array, device_type=1, **fields):
        self.array, self.fields = array, {"device_type": device_type, **fields}
        self.__dlpack_device__ = lambda: (device_type, 0)

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__()
        for name, value in self.fields.items():
            setattr(tensor_in(capsule), name, value)
        return capsule


class OnMetal:
    """An array on a device that we cannot use, whose library can bring it to the host."""

    def __init__(self, array, unified=False):
        self.array, self.unified = array, unified

    def __dlpack_device__(self):
        return METAL, 0

    def __dlpack__(self, *, stream=None, max_version=None, dl_device=None, copy=None):
        assert (stream, dl_device) == (None, (1, 0))
        if copy is False and not self.unified:
            raise BufferError("Metal needs a copy")
        return self.array.__dlpack__(max_version=max_version, copy=copy or not self.unified)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_and_layout_goes_both_ways_on_the_same_memory(cpu, dtype):
    host = (np.arange(12).reshape(3, 4) % 5).astype(dtype)
    for view in VIEWS.values():
        ours = sk.from_dlpack(view(host), copy=False)
        assert ours.device == cpu
        np.testing.assert_array_equal(sk.asnumpy(ours), view(host), strict=True)
        back = np.from_dlpack(ours, copy=False)
        np.testing.assert_array_equal(back, view(host), strict=True)
        assert back.size == 0 or back.ctypes.data == view(host).ctypes.data
        np.testing.assert_array_equal(np.from_dlpack(view(sk.asarray(host))), view(host))


def test_both_sides_may_go_on_writing_with_no_waits(cpu):
    for host, ours in (
        (source := np.zeros(1 << 21, np.float32), sk.from_dlpack(source)),
        (np.from_dlpack(made := sk.zeros(1 << 21, sk.float32)), made),
    ):
        for step in range(1, 6):
            ours += 1
            assert host[-1] == host[0] == 1
            doubled, total = ours * 2, sk.sum(ours)
            host[:] = step
            assert (float(doubled[-1]), float(total)) == (2, 1 << 21)
            ours[...] = 0
            assert not host.any()


def test_a_product_has_ended_when_numpy_reads_it(cpu):
    host, ones = np.zeros((512, 512), np.float32), sk.ones((512, 512), sk.float32)
    for backend in sk.blas.backends(cpu):
        host[:] = 0
        with sk.blas.use(backend):
            sk.blas.gemm(ones, ones, out=sk.from_dlpack(host))
        assert host[-1, -1] == host[0, 0] == 512, backend


def test_each_side_keeps_the_memory_alive_and_lets_it_go(cpu):
    host = np.arange(1000.0)
    alive, ours = weakref.ref(host), sk.from_dlpack(host)[10:]
    del host
    assert alive() is not None
    assert float(ours[0]) == 10
    del ours
    sk.synchronize()
    assert alive() is None

    host = np.from_dlpack(sk.full(1000, 7.0))
    overwriting = [sk.zeros(1000) for _ in range(4)]
    assert (host == 7).all()
    used = sk.memory.stats(cpu).used
    del host
    assert sk.memory.stats(cpu).used < used
    assert len(overwriting) == 4


@pytest.mark.parametrize("max_version", [None, (1, 0)])
def test_a_capsule_that_nobody_takes_leaks_nothing(device, max_version):
    x = sk.zeros(3)
    references = sys.getrefcount(x)
    capsule = x.__dlpack__(max_version=max_version)
    assert ("versioned" in repr(capsule)) == bool(max_version)
    del capsule
    assert sys.getrefcount(x) == references


def test_the_last_reference_may_go_in_any_thread(cpu):
    def work():
        for _ in range(50):
            host = np.ones(100)
            references.append(weakref.ref(host))
            totals.append(float(sk.sum(sk.from_dlpack(host, device=cpu))))

    references, totals = [], []
    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    sk.synchronize()
    gc.collect(0)
    assert totals == [100] * 200
    assert not any(reference() is not None for reference in references)


def test_copies_are_made_when_asked_for(device):
    host = np.arange(6.0, dtype=np.float32)
    ours = sk.from_dlpack(host, device=device, copy=True)
    host[:] = 0
    again, same = sk.from_dlpack(ours, copy=True), sk.from_dlpack(ours)
    exported = np.from_dlpack(ours[::-1], device="cpu", copy=True)
    ours += 1
    assert ours.device == again.device == device
    assert sk.asnumpy(again).tolist() == exported[::-1].tolist() == [0, 1, 2, 3, 4, 5]
    assert sk.asnumpy(same).tolist() == [1, 2, 3, 4, 5, 6]


def test_copies_are_refused_when_forbidden(device):
    if device.kind == "cpu":
        pytest.skip("the CPU device needs no copy")
    with pytest.raises(BufferError, match="without a copy"):
        sk.from_dlpack(np.ones(3), device=device, copy=False)
    with pytest.raises(BufferError, match="copy=False"):
        np.from_dlpack(sk.ones(3), device="cpu", copy=False)
    assert np.from_dlpack(sk.ones(3), device="cpu").tolist() == [1, 1, 1]


def test_read_only_stays_read_only(cpu):
    host = np.arange(3.0)
    host.flags.writeable = False
    ours = sk.from_dlpack(host)
    with pytest.raises(ValueError, match="read-only"):
        ours[0] = 1
    assert not np.from_dlpack(ours).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        ours.__dlpack__(copy=False)
    assert not np.shares_memory(np.from_dlpack(LegacyProducer(ours)), host)


def test_an_old_producer(cpu):
    host = np.arange(3)
    ours = sk.from_dlpack(LegacyProducer(host))
    host[0] = 9
    assert sk.asnumpy(ours).tolist() == [9, 1, 2]


def test_misaligned_memory_is_copied_or_refused(cpu):
    host = np.zeros(33, np.uint8)[1:].view(np.float64)
    host[:] = [1, 2, 3, 4]
    assert sk.asnumpy(sk.from_dlpack(host) * 2).tolist() == [2, 4, 6, 8]
    with pytest.raises(BufferError, match="not aligned to 8 bytes"):
        sk.from_dlpack(host, copy=False)


def test_a_named_device_is_reached_through_the_host(device):
    host = np.arange(12, dtype=np.int32).reshape(3, 4)
    for view in VIEWS.values():
        for copy in (None, True):
            ours = sk.from_dlpack(OnMetal(view(host)), device=device, copy=copy)
            assert ours.device == device
            np.testing.assert_array_equal(sk.asnumpy(ours), view(host), strict=True)


def test_the_way_through_the_host_obeys_copy(cpu):
    host = np.zeros(3)
    shared, copied = (
        sk.from_dlpack(OnMetal(host, unified=True), device=cpu, copy=copy) for copy in (False, True)
    )
    host[:] = 1
    assert (shared.tolist(), copied.tolist()) == ([1, 1, 1], [0, 0, 0])
    with pytest.raises(BufferError, match="Metal needs a copy"):
        sk.from_dlpack(OnMetal(host), device=cpu, copy=False)


def test_a_producer_that_stays_on_its_device_is_not_read(cpu):
    deaf = Relabelled(np.zeros(3), METAL)
    for producer in (deaf, LegacyProducer(deaf)):
        with pytest.raises(sk.DeviceError, match=r"device \(8, 0\)"):
            sk.from_dlpack(producer, device=cpu)


def test_a_producer_is_told_not_to_copy(cpu):
    class Copying(LegacyProducer):
        def __dlpack__(self, *, copy=None, **options):
            return self.array.__dlpack__(copy=copy is not False, **options)

    host = np.zeros(3)
    assert np.shares_memory(np.from_dlpack(sk.from_dlpack(Copying(host), copy=False)), host)


@pytest.mark.parametrize("copy", [None, True])
def test_a_host_type_that_we_lack_is_named(device, copy):
    bfloat16 = Relabelled(np.zeros(3, np.uint16), code=BFLOAT)
    for place in (None, device):
        with pytest.raises(BufferError, match="16 bits; convert it first"):
            sk.from_dlpack(bfloat16, device=place, copy=copy)


def test_an_empty_tensor_may_have_no_address(device):
    empty = Relabelled(np.zeros((0, 3), np.int8), data=None)
    assert sk.from_dlpack(empty, device=device, copy=True).shape == (0, 3)


def test_no_byte_offset_goes_to_libraries_that_may_ignore_it(device):
    if device.kind != "cpu" and device.backend not in ("cuda", "hip"):
        pytest.skip("dpctl needs the offset")
    capsule = sk.arange(4)[::-1].__dlpack__(copy=False)
    assert tensor_in(capsule).byte_offset == 0


def test_bad_requests(cpu):
    x = sk.zeros(3)
    assert x.__dlpack_device__() == (1, 0)
    assert not hasattr(x, "__cuda_array_interface__")
    with pytest.raises(AttributeError, match="list has no __dlpack__"):
        sk.from_dlpack([1, 2])
    with pytest.raises(ValueError, match="no streams"):
        x.__dlpack__(stream=1)
    with pytest.raises(BufferError, match="no device that we can use"):
        x.__dlpack__(dl_device=(8, 0))

    stale = LegacyProducer(np.zeros(3))
    capsule = stale.__dlpack__()
    stale.__dlpack__ = lambda stream: capsule
    sk.from_dlpack(stale)
    with pytest.raises(BufferError, match="not an unused DLPack capsule"):
        sk.from_dlpack(stale, copy=False)

    stale.__dlpack_device__ = lambda: (2, 99)
    with pytest.raises(sk.DeviceError, match=r"device \(2, 99\)"):
        sk.from_dlpack(stale)


@pytest.mark.parametrize("host", [np.ones(2), np.float32(1), [1], "text", None, np.ndarray])
def test_host_objects_are_not_adopted(host):
    assert adopt(host) is None


def test_a_producer_without_the_copy_keyword_still_says_that_it_is_read_only(cpu):
    class Versioned(LegacyProducer):
        def __dlpack__(self, *, stream=None, max_version=None):
            return self.array.__dlpack__(max_version=max_version)

    host = np.broadcast_to(np.arange(3), 3)
    assert sk.from_dlpack(Versioned(host), copy=False).tolist() == [0, 1, 2]
