"""Every transform against NumPy's, on every back end."""

import itertools

import numpy as np
import pytest
from arrays import DTYPES, assert_close, assert_same, both, random
from spectra import ALONG_ANY_AXES, ALONG_ONE_AXIS, ALONG_TWO_AXES, assert_transform, input_type

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("backend")

ALL = [*ALONG_ONE_AXIS, *ALONG_TWO_AXES, *ALONG_ANY_AXES]
LAYOUTS = {
    "contiguous": lambda x: x,
    "transposed": lambda x: sk.permute_dims(x, (2, 1, 0)),
    "rotated": lambda x: sk.permute_dims(x, (1, 2, 0)),
    "reversed": lambda x: x[::-1, :, ::-1],
    "sliced": lambda x: x[:, 1:, ::2],
    "offset by one": lambda x: sk.reshape(sk.reshape(x, (-1,))[1:61], (3, 4, 5)),
    "broadcast": lambda x: sk.broadcast_to(x[:, :1], x.shape),
    "with a unit axis": lambda x: x[:1],
}


def sample(name, shape, real="float32"):
    return sk.asarray(random(shape, input_type(name, real)))


@pytest.mark.parametrize("name", ALONG_ONE_AXIS)
def test_any_length(name, real):
    for length in 2, 3, 4, 15, 97, 256, 1000, 1024, 10007, 2**15:
        assert_transform(name, sample(name, (length,), real), n=length)


@pytest.mark.parametrize("name", ALONG_ONE_AXIS)
def test_cuts_and_pads(name):
    x = sample(name, (6, 7))
    for axis, n in itertools.product((0, -1), (None, 1, 2, 5, 12, 21)):
        assert_transform(name, x, n=n, axis=axis)


@pytest.mark.parametrize("name", ALL)
def test_norms(name, real):
    x = sample(name, (3, 4, 6), real)
    for norm in None, "backward", "ortho", "forward":
        assert_transform(name, x, norm=norm)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides_and_axes(layout):
    for name in "ifft", "rfft", "irfft":
        x = LAYOUTS[layout](sample(name, (4, 5, 6)))
        for axis in range(3):
            assert_transform(name, x, n=x.shape[axis], axis=axis)
        for axes in (0, 1), (2, 1), (0, 2), (0, 1, 2), (2, 0, 1):
            assert_transform(f"{name}n", x, axes=axes)


@pytest.mark.parametrize("name", ALONG_ANY_AXES)
def test_enough_lines_for_several_cores(name):
    x = sample(name, (3, 211, 347))
    for axes in (0,), (2,), (1, 2), (0, 1, 2):
        assert_transform(name, x, axes=axes)


@pytest.mark.parametrize("name", ALONG_ANY_AXES)
@pytest.mark.parametrize(
    ("shape", "s", "axes"),
    [
        ((5, 6), (8, 3), (0, 1)),
        ((5, 6), (3, 9), (1, 0)),
        ((5, 6), (-1, -1), (0, 1)),
        ((5, 6), (4, 1), (0, 1)),
        ((5, 6), (1, 4), (0, 1)),
        ((5, 6), (1, 1), (0, 1)),
        ((5, 6), None, (1, 1)),
        ((5, 6), (7, 4, 9), (0, 1, 0)),
        ((5, 6), (1, 4), (1, 1)),
        ((2, 3, 4, 5, 3), None, None),
        ((2, 3, 4, 5, 3), (3, 2, 6, 5), (4, 0, 1, 2)),
        ((2, 0), (3, 4), (0, 1)),
    ],
)
def test_lengths_along_several_axes(name, shape, s, axes):
    if 0 in shape:  # NumPy's own may read memory that it never set.
        assert not sk.any(getattr(sk.fft, name)(sample(name, shape), s, axes))
    else:
        assert_transform(name, sample(name, shape), s=s, axes=axes)


def test_every_type(device):
    for dtype in DTYPES:
        if device.sycl_device.has_aspect_fp64 or dtype in ("float16", "float32", "complex64"):
            x = sk.asarray(random((3, 8), dtype))
            for name in "fft", "irfft", "hfft", "irfft2", *("rfft",) * ("complex" not in dtype):
                assert_transform(name, x)


@pytest.mark.parametrize("name", ALL)
def test_empty_batches(name):
    assert_transform(name, sample(name, (0, 4, 6)), **{"axes": (1, 2)} if "n" in name else {})


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "ihfft", "ifftn", "irfftn"])
def test_out(name):
    x = sample(name, (4, 6))
    function, expected = getattr(sk.fft, name), getattr(np.fft, name)(sk.asnumpy(x))
    rows, columns = expected.shape
    targets = [
        lambda dtype: sk.empty((rows, columns), dtype),
        lambda dtype: sk.empty((columns, rows), dtype).T,
        lambda dtype: sk.empty((rows, 2 * columns), dtype)[::-1, ::2],
        lambda dtype: sk.reshape(sk.empty(rows * columns + 1, dtype)[1:], (rows, columns)),
    ]
    for make, dtype in itertools.product(targets, (expected.dtype, np.complex64)):
        out = make(dtype)
        assert function(x, out=out) is out
        assert_close(out, expected.astype(dtype), scale=10)


def test_out_may_overlap_the_input():
    for length in 6, 256:
        x, host = both((5, length), "complex64")
        sk.fft.ifft(x, out=x)
        assert_close(x, np.fft.ifft(host), scale=1)
        x[...] = host
        sk.fft.fft(x[:-1], out=x[1:])
        assert_close(x[1:], np.fft.fft(host[:-1]), scale=length)


@pytest.mark.parametrize("usm_type", ["device", "shared", "host"])
def test_results_keep_the_kind_of_memory(usm_type):
    x = sk.asarray(random((4, 6), "complex64"), usm_type=usm_type)
    for name in "fft", "irfftn", "hfft":
        result = assert_transform(name, x)
        assert (result.usm_type, result.device) == (usm_type, x.device)


def test_a_result_lies_in_memory_as_its_input_does():
    x = sample("fft", (4, 6))
    for axis in 0, 1:
        assert sk.fft.fft(x, axis=axis).strides == x.strides
        assert sk.fft.fft(x.T, axis=axis).strides == x.T.strides


def test_terms_that_a_real_signal_cannot_have_are_ignored_whatever_their_size():
    for junk in 1e30, np.inf, np.nan:
        x = sk.asarray(np.complex64([complex(1, junk), 2, complex(3, junk)]))
        assert_close(sk.fft.irfft(x), np.float32([2, -0.5, 0, -0.5]), scale=1)


def test_nan_spreads_within_its_own_row():
    x, host = both((3, 256), "complex64")
    x[1, 7] = np.nan
    result = sk.fft.ifft(x)
    assert sk.all(sk.isnan(result[1]))
    assert_close(result[::2], np.fft.ifft(host[::2]), scale=1)


def test_cases_that_other_libraries_got_wrong():
    host = np.complex64([1 + 1j, 2, 3 + 2j])
    x = sk.asarray(host)
    assert_close(sk.fft.irfft(x, n=4), np.float32([2, -0.5, 0, -0.5]), scale=1)
    assert_same(x, host)

    backwards = sk.arange(4, dtype="f4")[::-1]
    assert_same(sk.fft.fft(backwards), np.complex64([6, 2 - 2j, 2, 2 + 2j]))
    forward = sk.fft.fftn(sk.asarray([[1, 2], [3, 6]]), axes=(0,), norm="forward")
    assert forward.tolist() == [[2, 4], [-1, -2]]
    assert sk.fft.ifft2(sk.asarray([[1, 2], [3, 4]]), s=(2, -1)).tolist() == [[2.5, -0.5], [-1, 0]]
