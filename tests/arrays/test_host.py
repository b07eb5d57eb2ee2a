"""To and from NumPy, text and pickles."""

import copy
import pickle

import numpy as np
import pytest
from arrays import DTYPES, assert_same, both, random

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")


@pytest.mark.parametrize("dtype", DTYPES)
def test_round_trip(dtype):
    x, host = both((3, 5), dtype)
    assert_same(x, host)
    assert x[1, 2].item() == host[1, 2].item()
    assert (x.strides, x.nbytes, x.itemsize) == (host.strides, host.nbytes, host.itemsize)


@pytest.mark.parametrize("dtype", DTYPES)
def test_sequences_and_buffers_keep_their_dtype(dtype):
    x, host = both((2, 3), dtype)
    for given in list(x), list(host), memoryview(host), [list(row) for row in host]:
        assert_same(sk.asarray(given), host)
    assert_same(sk.asarray(list(x[0])), host[0])
    assert_same(sk.full((2, 3), list(host[0])), host[[0, 0]])


@pytest.mark.parametrize("size", [2**20 - 1, 2**20 + 1, 41 * 2**20 + 3])
def test_the_source_may_change_right_after_asarray(size):
    hosts = [random(size, "uint8", seed) for seed in range(3)]
    source, arrays = np.empty_like(hosts[0]), []
    for host in hosts:
        source[...] = host
        arrays.append(sk.asarray(source))
    source[...] = 0
    assert all(np.array_equal(sk.asnumpy(x), host) for x, host in zip(arrays, hosts, strict=True))


def test_ordinary_inputs():
    clean = random((6, 7), "float64")
    read_only = clean.copy()
    read_only.flags.writeable = False
    unaligned = np.frombuffer(b"x" + clean.tobytes(), "float64", offset=1).reshape(6, 7)
    for given in (
        np.asfortranarray(clean),
        clean[::-1, ::-1].copy()[::-1, ::-1],
        clean.astype(">f8"),
        np.asfortranarray(clean.astype(">f8")),
        read_only,
        unaligned,
        clean.tolist(),
        list(sk.asarray(clean)),
        memoryview(clean),
    ):
        assert_same(sk.asarray(given), clean)
    for given in ("text", [[1], [2, 3]], None, np.ma.masked_equal([1, 2], 1)):
        with pytest.raises((TypeError, ValueError)):
            sk.asarray(given)


def test_asarray_copies_only_when_it_must():
    x = sk.zeros(3)
    assert sk.asarray(x) is x and sk.asarray(x, dtype=float, device=x.device, copy=False) is x
    sk.asarray(x, copy=True)[0] = 1
    assert x.tolist() == [0, 0, 0]
    for call in (lambda: sk.asarray(x, "int8", copy=False), lambda: sk.asarray([1], copy=False)):
        with pytest.raises(ValueError, match="copy"):
            call()


@pytest.mark.parametrize("usm_type", ["device", "shared", "host"])
def test_usm_types(usm_type):
    x = sk.asarray([1, 2, 3], usm_type=usm_type)
    assert (x + x).usm_type == usm_type
    assert (x + x).sum().item() == 12
    assert sk.asarray(x, usm_type="host").usm_type == "host"


def test_python_numbers():
    x = sk.asarray([2.5, 0.0])
    assert (float(x[0]), int(x[0]), complex(x[0]), bool(x[1])) == (2.5, 2, 2.5, False)
    assert "abc"[sk.asarray(1)] == "b" and 2.5 in x and f"{x[0]:.2f}" == "2.50"
    with pytest.raises(ValueError, match="any, all"):
        bool(x)
    with pytest.raises(TypeError):
        iter(x[0])


def test_repr(device):
    assert repr(sk.arange(3)) == f"Array([0, 1, 2], dtype=int64, device='{device.id}')"
    x, host = both((300, 7, 40))
    assert str(x) == str(host)
    assert "shape=(300, 7, 40)" in repr(x)


def test_asnumpy_copies_host_arrays_too():
    host = np.zeros(3)
    assert not np.shares_memory(sk.asnumpy(host), host)


def test_pickles_and_copies():
    x, host = both((4, 5), "complex64")
    for clone in pickle.loads(pickle.dumps(x.T)), copy.copy(x.T), copy.deepcopy(x.T):
        assert_same(clone, host.T)
