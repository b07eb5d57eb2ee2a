"""Both keyswitches give the model's bits, and tfhe-rs's, on every route of every device."""

from pathlib import Path

import numpy as np
import pytest
import tfhe_model as model
from numpy.testing import assert_array_equal

import sycl_kernels as sk

KNOWN_ANSWERS = Path(__file__).parents[1] / "data" / "tfhe-rs" / "keyswitch_vectors.npz"
WORD_TYPES = [("uint64", "uint64"), ("uint32", "uint32"), ("uint64", "uint32")]


def check(routes, lwes, words, base_log, expected=None, **options):
    """Runs the keyswitch that the key's shape calls for."""
    if words.ndim == 3:
        kind, switch, reference = sk.fhe.KeyswitchKey, sk.fhe.keyswitch, model.keyswitch
    else:
        kind, switch = sk.fhe.PackingKey, sk.fhe.packing_keyswitch
        reference = model.packing_keyswitch
    if expected is None:
        expected = reference(lwes, words, base_log, **options)
    for route in routes:
        result = switch(sk.asarray(lwes), kind(words, base_log=base_log), **options)
        case = f"{route}: lwes {lwes.shape}, key {words.shape}, base_log {base_log}, {options}"
        assert_array_equal(sk.asnumpy(result), expected, err_msg=case, strict=True)


def test_known_answers(routes):
    with np.load(KNOWN_ANSWERS) as vectors:
        cases = sorted({name.partition("/")[0] for name in vectors})
        assert cases
        for case in cases:
            lwes, words, base_log, out = (
                vectors[f"{case}/{part}"] for part in ("lwes", "key", "base_log", "out")
            )
            check(routes, lwes, words, base_log, expected=out)
            check(routes, lwes, words, int(base_log))


@pytest.mark.parametrize(("lwe_type", "key_type"), WORD_TYPES)
def test_every_base(routes, rng, lwe_type, key_type):
    most = min(np.iinfo(lwe_type).bits - 1, np.iinfo(key_type).bits)
    for base_log in range(1, most + 1):
        for levels in {most // base_log, int(rng.integers(1, most // base_log + 1))}:
            n, m, width = rng.integers(1, 40, 3)
            lwes = model.awkward_lwes(rng, (m, n + 1), lwe_type, base_log, levels)
            check(routes, lwes, model.awkward_words(rng, (n, levels, width), key_type), base_log)


@pytest.mark.parametrize(("lwe_type", "key_type"), WORD_TYPES)
@pytest.mark.parametrize("size", [1, 2, 7, 32, 50, 64, 256])
def test_random_packings(routes, size, lwe_type, key_type):
    rng = np.random.default_rng(size)
    for lwes_per_glwe in [None, 1, *map(int, rng.integers(1, size + 1, 3))]:
        n, m, polynomials, base_log, levels = map(int, rng.integers(1, [20, 300, 4, 11, 4]))
        lwes = model.awkward_lwes(rng, (m, n + 1), lwe_type, base_log, levels)
        words = model.awkward_words(rng, (n, levels, polynomials, size), key_type)
        check(routes, lwes, words, base_log, lwes_per_glwe=lwes_per_glwe, preround=m % 2 == 0)


@pytest.mark.parametrize("m", [0, 1, 8, 9, 63, 65, 128, 129, 145, 257])
def test_batch_sizes_around_the_tiles(routes, rng, m):
    lwes = model.random_words(rng, (m, 201))
    check(routes, lwes, model.random_words(rng, (200, 3, 67)), 4)
    check(routes, lwes, model.random_words(rng, (200, 3, 2, 64)), 4)


def test_more_tiles_than_a_gpu_has_multiprocessors(routes, rng):
    lwes = model.random_words(rng, (2200, 49))
    check(routes, lwes, model.random_words(rng, (48, 3, 290)), 4)


@pytest.mark.parametrize("base_log", [1, 7, 8, 14, 15, 16, 31, 40])
def test_largest_sums_past_a_depth_of_2_to_the_17(routes, base_log):
    n = 2**17 + 300
    # The two largest digits, and one whose bytes are all large.
    middle = int(model.lowest_limbs(np.uint64, 8)) % 2 ** (base_log - 1) << 64 - base_log
    masks = np.array([2**63, 2**63 - 1, middle, -middle % 2**64], np.uint64)
    row = np.array([model.lowest_limbs(np.uint64, 8), model.lowest_limbs(np.uint64, 16)])
    expected = -n * model.digits(masks, base_log, 1) * row.astype(object)
    expected[:, -1] += masks.astype(object)
    lwes, words = np.repeat(masks[:, None], n + 1, axis=1), np.tile(row, (n, 1, 1))
    check(routes, lwes, words, base_log, expected=(expected % 2**64).astype(np.uint64))


def test_random_words_past_a_depth_of_2_to_the_17(routes, rng):
    lwes = model.random_words(rng, (3, 50_001))
    check(routes, lwes, model.awkward_words(rng, (50_000, 3, 2, 2)), 7)


@pytest.mark.parametrize(
    ("shape", "base_log", "dtype"),
    [((2048, 3, 5, 256), 4, "uint64"), ((2048, 4, 919), 4, "uint32")],
    ids=["compression", "ks32"],
)
def test_real_parameters(routes, rng, shape, base_log, dtype):
    lwes = model.random_words(rng, (5, 2049))
    check(routes, lwes, model.random_words(rng, shape, dtype), base_log)
