"""Sharing with CuPy, PyTorch and JAX on a real NVIDIA GPU."""

import contextlib
import os

import numpy as np
import pytest

import sycl_kernels as sk

# Long enough that work is still queued when the next call is made.
N = 1 << 26


@pytest.fixture(autouse=True)
def gpu():
    usable = [device for device in sk.devices("cuda") if device.usable]
    if not usable:
        pytest.skip("needs an NVIDIA GPU")
    with sk.use_device(usable[0]):
        yield usable[0]


class Library:
    """What the tests need of CuPy and PyTorch, under the same names."""

    def __init__(self, name):
        self.module = module = pytest.importorskip(name)
        self.is_torch = name == "torch"
        self.place = {"device": "cuda"} if self.is_torch else {}
        self.from_dlpack = module.from_dlpack
        self.from_interface = (
            (lambda x: module.as_tensor(x, device="cuda")) if self.is_torch else module.asarray
        )

    def full(self, size, value):
        return self.module.full((size,), value, dtype=self.module.float32, **self.place)

    def upload(self, host):
        return self.module.asarray(host, **self.place)

    def download(self, x):
        return x.cpu().numpy() if self.is_torch else x.get()

    def address(self, x):
        return x.data_ptr() if self.is_torch else x.data.ptr

    def side_stream(self):
        cuda = self.module.cuda
        return cuda.stream(cuda.Stream()) if self.is_torch else cuda.Stream(non_blocking=True)


@pytest.fixture(params=["cupy", "torch"])
def library(request, gpu):
    return Library(request.param)


def address(x):
    return x.__cuda_array_interface__["data"][0]


def slowly(x):
    """`x + 20`, in many launches."""
    for _ in range(20):
        x = x + 1
    return x


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i4", "i8", "f2", "f4", "f8", "c8", "c16"])
def test_views_go_both_ways_on_the_same_pointer(library, gpu, dtype):
    host = (np.arange(24).reshape(4, 6) % 7).astype(dtype)
    theirs, ours = library.upload(host), sk.asarray(host)
    for view in (lambda x: x, lambda x: x.T[1::2], lambda x: x[1, 2, ...], lambda x: x[:0]):
        imported = sk.asarray(view(theirs), copy=False)
        assert imported.device == gpu
        np.testing.assert_array_equal(sk.asnumpy(imported), view(host), strict=True)
        assert not imported.size or address(imported) == library.address(view(theirs))
        for take in (library.from_dlpack, library.from_interface):
            exported = take(view(ours))
            np.testing.assert_array_equal(library.download(exported), view(host), strict=True)
            assert not imported.size or library.address(exported) == address(view(ours))


@pytest.mark.parametrize("stream", ["default", "side"])
def test_each_hand_over_is_in_order(library, stream):
    with library.side_stream() if stream == "side" else contextlib.nullcontext():
        for start in range(3):
            ours = slowly(sk.from_dlpack(slowly(library.full(N, start))))
            theirs = slowly(library.from_dlpack(ours))
            assert float(sk.min(theirs)) == float(theirs.max()) == start + 60


@pytest.mark.parametrize("maker", ["theirs", "ours"])
def test_on_the_default_stream_both_sides_may_go_on_writing(library, maker):
    if maker == "theirs":
        ours = sk.asarray(theirs := library.full(N, 0))
    else:
        theirs = library.from_dlpack(ours := sk.zeros(N, sk.float32))
    expected = 0
    for _ in range(15):
        theirs += 3
        ours *= 2
        expected = 2 * (expected + 3)
    assert float(theirs.min()) == float(sk.max(ours)) == expected


@pytest.mark.parametrize("stream", ["default", "side"])
def test_a_dropped_array_lasts_until_the_other_side_has_finished(library, stream):
    with library.side_stream() if stream == "side" else contextlib.nullcontext():
        for _ in range(3):
            theirs, zeros = library.full(N, 1), slowly(sk.zeros(N, sk.float32)) - 20
            result = zeros + theirs
            del theirs
            library.full(N, -1)
            assert float(sk.min(result)) == 1

            lent, zeros = library.from_dlpack(sk.ones(N, sk.float32)), slowly(library.full(N, -20))
            result = zeros + lent
            del lent
            sk.full(N, -1, sk.float32)
            assert float(result.min()) == 1


def test_a_source_may_be_dropped_during_to_device(library):
    if not (cpus := [device for device in sk.devices("cpu") if device.usable]):
        pytest.skip("needs the CPU device")
    moved = sk.to_device(slowly(library.full(N // 16, 1)), cpus[0])
    library.full(N // 16, -1)
    assert float(sk.min(moved)) == 21


def test_a_reversed_view_reaches_any_library(library):
    assert library.from_dlpack(sk.arange(4)[::-1]).tolist() == [3, 2, 1, 0]


def test_a_type_that_we_lack_is_named():
    torch = pytest.importorskip("torch")
    with pytest.raises(BufferError, match="16 bits; convert it first"):
        sk.asarray(torch.ones(3, dtype=torch.bfloat16, device="cuda"))


def test_cupy_takes_negative_strides_and_gives_managed_memory():
    cupy = pytest.importorskip("cupy")
    backwards = sk.arange(4)[::-1]
    for shared in (cupy.from_dlpack(backwards, copy=False), cupy.asarray(backwards)):
        assert (shared.tolist(), shared.data.ptr) == ([3, 2, 1, 0], address(backwards))
    assert sk.asnumpy(sk.asarray(cupy.arange(4)[::-1]) + 1).tolist() == [4, 3, 2, 1]
    with cupy.cuda.using_allocator(cupy.cuda.malloc_managed):
        managed = sk.asarray(cupy.arange(4))
    assert (managed.usm_type, int(sk.sum(managed))) == ("shared", 6)


def test_jax():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jnp = pytest.importorskip("jax.numpy")
    theirs = slowly(jnp.zeros(N, jnp.float32))
    ours = sk.asarray(theirs, copy=False)
    assert address(ours) == theirs.unsafe_buffer_pointer()
    with pytest.raises(ValueError, match="read-only"):
        ours += 1
    later = slowly(ours)
    back = jnp.from_dlpack(later)
    assert (float(back.min()), back.unsafe_buffer_pointer()) == (40, address(later))
