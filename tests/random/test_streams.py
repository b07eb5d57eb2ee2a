"""The bits are Philox's, and each device turns them into the same values."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from arrays import assert_same
from draws import generator_at, generator_giving, next_words, philox

import sycl_kernels as sk
from sycl_kernels.random import default_rng

ONES = 2**32 - 1
# Random123's tests/kat_vectors: the counter, the key and the result.
KNOWN_ANSWERS = [
    ((0, 0, 0, 0), (0, 0), (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)),
    ((ONES,) * 4, (ONES,) * 2, (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)),
    (
        (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344),
        (0xA4093822, 0x299F31D0),
        (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1),
    ),
]
REALS = [("float32", "u4", 24), ("float64", "u8", 53)]


@pytest.mark.parametrize(("counter", "key", "answer"), KNOWN_ANSWERS)
def test_known_answers(device, counter, key, answer):
    assert philox(counter, key) == answer
    assert generator_at(counter, key).bytes(16) == np.array(answer, "<u4").tobytes()


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 63, 1025, 70_001])
@pytest.mark.parametrize(("dtype", "word", "digits"), REALS)
def test_uniforms_are_the_top_bits_of_words(device, dtype, word, digits, count):
    rng = generator_at((ONES - 9, 5, 6, 7), (8, 9))  # The position carries into its second word.
    for _ in range(2):
        words = next_words(rng, count, word)
        expected = (words >> (8 * words.itemsize - digits)).astype(dtype) / 2**digits
        assert_same(rng.random(count, dtype), expected)


def test_the_shape_of_a_launch_changes_nothing(device):
    # On a GPU, a work-item takes several counters of a draw this large.
    part = 2**20 if device.kind == "gpu" else 2**12
    whole, rng = default_rng(1).standard_normal(65 * part + 3, "float32"), default_rng(1)
    parts = [rng.standard_normal(size, "float32") for size in [part] * 65 + [3]]
    assert sk.all(whole == sk.concat(parts))


@pytest.mark.parametrize(("dtype", "word", "digits"), REALS)
def test_normals_and_exponentials_follow_their_formulas(device, dtype, word, digits):
    words = next_words(default_rng(2), 100_000, word)
    bits, eps = 8 * words.itemsize, 2.0**-digits
    logarithms = -np.log((words.astype(np.longdouble) + 0.5) / 2.0**bits)
    exponentials = sk.asnumpy(default_rng(2).standard_exponential(words.size, dtype))
    assert np.all(abs(exponentials - logarithms) <= eps * (2 + 3 * logarithms))

    radii = np.sqrt(2 * logarithms[::2]) * np.where(words[1::2] % 2, -1, 1)
    angles = words[1::2].view(f"i{words.itemsize}") * np.arccos(np.longdouble(-1)) / 2.0**bits
    expected = radii * np.array([np.cos(angles), np.sin(angles)])
    normals = sk.asnumpy(default_rng(2).standard_normal((words.size // 2, 2), dtype)).T
    assert np.all(abs(normals - expected) <= eps * (8 * abs(radii) + 2 / abs(radii)))


@pytest.mark.parametrize(("dtype", "word", "digits"), REALS)
def test_the_extreme_words(device, dtype, word, digits):
    def first(method, bits):
        return getattr(generator_giving(*[bits] * 4), method)(dtype=dtype).item()

    assert (first("random", 0), first("random", ONES)) == (0, 1 - 2.0**-digits)
    longest = np.log(2) * (8 * np.dtype(word).itemsize + 1)
    assert first("standard_exponential", 0) == pytest.approx(longest)
    assert first("standard_normal", 0) == pytest.approx(np.sqrt(2 * longest))
    assert str(first("standard_exponential", ONES)) == "0.0"
    assert first("standard_normal", ONES) == pytest.approx(0)


@pytest.mark.parametrize(
    ("dtype", "word", "span"),
    [("u1", "u4", 200), ("u4", "u4", 2**31 + 1), ("u8", "u4", 10), ("u8", "u8", 2**63 + 1)],
)
def test_integers_follow_lemires_method(device, dtype, word, span):
    rng, limit = default_rng(3), 2 ** (8 * np.dtype(word).itemsize)
    pages = np.array([next_words(rng, 500, word, page) for page in range(40)], object)
    accepted = np.argmax(pages * span % limit >= limit % span, axis=0)
    expected = pages[accepted, np.arange(500)] * span // limit
    assert_same(rng.integers(span, size=500, dtype=dtype), expected.astype(dtype))


def test_the_extreme_words_give_the_ends_of_a_range(device):
    assert generator_giving(ONES, 1, ONES, 1).integers(0, 10, 4).tolist() == [9, 0, 9, 0]


def test_a_seed_gives_these_values_on_every_device(device):
    """If this must change, so must what the changelog says of stored seeds."""
    rng, digest = default_rng(2027), hashlib.sha256()
    for draws in (
        rng.standard_normal(100_000),  # NVIDIA's float32 normals differ in their last bits.
        *(rng.standard_exponential(100_000, dtype) for dtype in ("float32", "float64")),
        rng.uniform(-3, 7, 1000),
        rng.normal([1, 2], [3, 4], (500, 2)),
        rng.integers([-5, 0], [5, 2**62], (500, 2)),
        rng.permutation(70_000),
        rng.permuted(sk.arange(600).reshape(30, 20), axis=0),
        rng.choice(10**9, 1000, replace=False),
        rng.choice(3, 1000, p=[0.2, 0.3, 0.5]),
    ):
        digest.update(sk.asnumpy(draws).tobytes())
    assert digest.hexdigest()[:16] == "b2daa5b5280fb706"


def test_threads_that_share_a_generator_get_each_counter_once(device):
    rng, threads, calls, size = default_rng(4), 4, 300, 6
    expected = next_words(rng, threads * calls * size, "u8")

    def work(_):
        with sk.use_device(device):
            return [rng.integers(2**64, size=size, dtype="u8") for _ in range(calls)]

    with ThreadPoolExecutor(threads) as pool:
        draws = [draw for share in pool.map(work, range(threads)) for draw in share]
    assert_same(sk.sort(sk.concat(draws)), np.sort(expected))
