"""What surrounds the arithmetic: inputs, memory, pickles, groups and errors."""

import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tfhe_model as model
from numpy.testing import assert_array_equal

import sycl_kernels as sk
from sycl_kernels.fhe import _streaming


@pytest.fixture
def lwes(rng):
    return model.random_words(rng, (77, 21))


@pytest.fixture
def words(rng):
    return model.awkward_words(rng, (20, 3, 2, 16))


@pytest.fixture
def key(device, words):
    return sk.fhe.PackingKey(words, base_log=4)


@pytest.fixture
def halves():
    cpus = [device for device in sk.devices("cpu") if device.usable]
    if not cpus:
        pytest.skip("needs the CPU device")
    return cpus[0].partition(2)


def pack(lwes, key, **options):
    return sk.asnumpy(sk.fhe.packing_keyswitch(lwes, key, **options))


def test_properties(device, key):
    assert (key.shape, key.dtype, key.base_log, key.levels) == ((20, 3, 2, 16), np.uint64, 4, 3)
    assert key.device == device
    assert repr(key) == (
        f"PackingKey(shape=(20, 3, 2, 16), dtype=uint64, base_log=4, device={device.id!r})"
    )


@pytest.mark.parametrize(
    "disguise",
    [
        np.asfortranarray,
        lambda x: x.astype(">u8"),
        lambda x: np.broadcast_to(x, x.shape),
        lambda x: sk.asarray(x.T.copy()).T if x.ndim == 2 else sk.asarray(x),
        lambda x: sk.asarray(np.repeat(x[::-1], 2, axis=-1))[::-1, ..., ::2],
        list,
    ],
    ids=["fortran", "big-endian", "read-only", "transposed", "strided", "list"],
)
def test_inputs_in_any_layout(routes, lwes, words, disguise):
    for _ in routes:
        result = pack(disguise(lwes), sk.fhe.PackingKey(disguise(words), base_log=4))
        assert_array_equal(result, model.packing_keyswitch(lwes, words, 4))


def test_dpnp_inputs(device, lwes, words):
    if device.backend in ("cuda", "hip"):
        pytest.skip("dpnp has no code for this device")
    dpnp = pytest.importorskip("dpnp")
    place = device.sycl_device
    key = sk.fhe.PackingKey(dpnp.asarray(words, device=place), base_log=4)
    result = pack(dpnp.asarray(lwes, device=place), key)
    assert_array_equal(result, model.packing_keyswitch(lwes, words, 4))


def test_a_key_is_independent_of_its_source(routes, lwes, words):
    for _ in routes:
        source = sk.asarray(words)
        key = sk.fhe.PackingKey(source, base_log=4)
        source[...] = 0
        assert_array_equal(pack(lwes, key), model.packing_keyswitch(lwes, words, 4))


@pytest.mark.parametrize("lwes_per_glwe", [1, 5, 16])
def test_host_batches_stream_in_pieces(monkeypatch, key, lwes, words, lwes_per_glwe):
    monkeypatch.setattr(_streaming, "PIECE_BYTES", 12 * lwes[0].nbytes)
    result = pack(lwes.astype(">u8")[::-1], key, lwes_per_glwe=lwes_per_glwe)
    assert_array_equal(result, model.packing_keyswitch(lwes[::-1], words, 4, lwes_per_glwe))


@pytest.mark.parametrize("is_resident", [False, True])
def test_a_million_lwes_take_bounded_scratch(monkeypatch, device, rng, is_resident):
    monkeypatch.setattr(_streaming, "PIECE_BYTES", 4 << 20)
    # Their digits would take 1 GB on a GPU, and twice that on a CPU.
    words, distinct = model.random_words(rng, (16, 63, 1, 4)), model.random_words(rng, (12, 17))
    lwes = np.tile(distinct, (10**6 // 12 + 1, 1))
    key, batch = sk.fhe.PackingKey(words, base_log=1), sk.asarray(lwes) if is_resident else lwes
    sk.memory.release(device)
    before = sk.memory.stats(device)
    result = pack(batch, key)
    assert sk.memory.stats(device).cached - before.cached < 600 << 20
    assert (result.reshape(-1, 3, 1, 4) == model.packing_keyswitch(distinct, words, 1)).all()


@pytest.mark.parametrize("dtype", ["uint32", "uint64"])
def test_a_key_takes_little_more_than_its_words(routes, device, dtype):
    words = np.zeros((630, 3, 919), dtype)
    for _ in routes:
        sk.memory.release(device)
        before = sk.memory.stats(device).used
        key = sk.fhe.KeyswitchKey(words, base_log=4)
        assert words.nbytes <= key.nbytes <= sk.memory.stats(device).used - before
        assert sk.memory.stats(device).used - before <= 1.1 * words.nbytes
        del key


@pytest.mark.parametrize("dtype", ["uint32", "uint64"])
@pytest.mark.parametrize("base_log", [4, 15])
def test_a_pickle_holds_the_plain_words(routes, rng, dtype, base_log):
    words = model.awkward_words(rng, (37, 1, 70), dtype)
    for _ in routes:
        _, contents = sk.fhe.KeyswitchKey(words, base_log=base_log).__reduce__()
        assert_array_equal(contents[3], words, strict=True)


def test_a_pickle_lands_on_the_current_device(key, halves, lwes):
    data = pickle.dumps(key)
    with sk.use_device(halves[1]):
        received = pickle.loads(data)
    assert type(received) is sk.fhe.PackingKey
    assert received.device == halves[1]
    assert_array_equal(pack(lwes, received), pack(lwes, key))


@pytest.mark.parametrize("place", [np.asarray, sk.asarray], ids=["host", "device"])
def test_groups_give_the_same_bits(device, halves, lwes, words, place):
    group = sk.DeviceGroup([*halves, device], weights=[1, 2, 1])
    packing = sk.fhe.PackingKey(words, base_log=4, device=group)
    assert packing.device is group
    result = sk.fhe.packing_keyswitch(place(lwes), packing, lwes_per_glwe=7, preround=True)
    assert result.device == halves[0]
    assert_array_equal(sk.asnumpy(result), model.packing_keyswitch(lwes, words, 4, 7, True))

    flat = words.reshape(20, 3, 32)
    plain = sk.fhe.KeyswitchKey(flat, base_log=4, device=group)
    for count in (0, 1, 77):
        result = sk.fhe.keyswitch(place(lwes[:count]), plain)
        assert_array_equal(sk.asnumpy(result), model.keyswitch(lwes[:count], flat, 4))


def test_threads_share_a_key(key, lwes, words):
    counts = list(range(1, 78)) * 2
    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda count: pack(lwes[:count], key), counts))
    for count, result in zip(counts, results, strict=True):
        assert_array_equal(result, model.packing_keyswitch(lwes[:count], words, 4))


@pytest.mark.parametrize(
    ("shape", "dtype", "base_log", "error", "message"),
    [
        ((4, 3, 8), "uint64", 4, ValueError, r"\(n, levels, k \+ 1, N\).*got \(4, 3, 8\)"),
        ((4, 0, 2, 8), "uint64", 4, ValueError, "no empty axis"),
        ((4, 3, 2, 8), "int64", 4, TypeError, "uint32 or uint64, got int64"),
        ((4, 3, 2, 8), "uint64", 0, ValueError, "at least 1, got base_log=0"),
        ((4, 4, 2, 8), "uint64", 16, ValueError, r"at most 63 .* got 16 \* 4"),
        ((4, 3, 2, 8), "uint32", 11, ValueError, r"at most 32 .* got 11 \* 3"),
        ((4, 3, 2, 8), "uint64", "4", TypeError, "integer base_log, got '4'"),
    ],
)
def test_bad_keys(device, shape, dtype, base_log, error, message):
    with pytest.raises(error, match=f"PackingKey: .*{message}"):
        sk.fhe.PackingKey(np.zeros(shape, dtype), base_log=base_log)


@pytest.mark.parametrize("place", [np.asarray, sk.asarray], ids=["host", "device"])
@pytest.mark.parametrize(
    ("shape", "dtype", "lwes_per_glwe", "error", "message"),
    [
        ((5, 20), "uint64", None, ValueError, r"shape \(m, 21\).*got \(5, 20\)"),
        ((21,), "uint64", None, ValueError, r"shape \(m, 21\).*got \(21,\)"),
        ((5, 21), "float32", None, TypeError, "uint32 or uint64, got float32"),
        ((5, 21), "uint32", None, TypeError, "uint64 for a uint64 key, got uint32"),
        ((5, 21), "uint64", 0, ValueError, "from 1 to the polynomial size, 16, got 0"),
        ((5, 21), "uint64", 17, ValueError, "16, got 17"),
        ((5, 21), "uint64", 1.5, TypeError, "integer lwes_per_glwe, got 1.5"),
    ],
)
def test_bad_batches(key, place, shape, dtype, lwes_per_glwe, error, message):
    with pytest.raises(error, match=f"packing_keyswitch: .*{message}"):
        pack(place(np.zeros(shape, dtype)), key, lwes_per_glwe=lwes_per_glwe)


def test_a_32_bit_decomposition_needs_64_bit_lwes(device):
    key = sk.fhe.KeyswitchKey(np.zeros((4, 4, 5), np.uint32), base_log=8)
    with pytest.raises(ValueError, match=r"at most 31 for uint32 words, got 8 \* 4"):
        sk.fhe.keyswitch(np.zeros((1, 5), np.uint32), key)


def test_the_wrong_kind_of_key(key, lwes, words):
    with pytest.raises(TypeError, match="expected a KeyswitchKey, got PackingKey"):
        sk.fhe.keyswitch(lwes, key)
    with pytest.raises(TypeError, match="expected a PackingKey, got ndarray"):
        sk.fhe.packing_keyswitch(lwes, words)


def test_lwes_on_another_device(device, key, halves, lwes):
    with pytest.raises(ValueError, match="packing_keyswitch") as caught:
        pack(sk.asarray(lwes, device=halves[0]), key)
    assert device.id in str(caught.value)
    assert halves[0].id in str(caught.value)


def test_the_example_recovers_its_messages(device, capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "packing.py"), run_name="__main__")
    assert "recovered 600 of 600 messages" in capsys.readouterr().out
