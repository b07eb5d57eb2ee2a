import numpy as np
import pytest
import tfhe_model as model
from numpy.testing import assert_array_equal

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

KNOWN_DIGITS = {
    0x0000000000000000: [0, 0, 0],
    0xFFFFFFFFFFFFFFFF: [0, 0, 0],
    0x0007FFFFFFFFFFFF: [0, 0, 0],
    0x0008000000000000: [1, 0, 0],
    0x0080000000000000: [8, 0, 0],
    0x0780000000000000: [8, 7, 0],
    0x0880000000000000: [-8, -7, 1],
    0x8880000000000000: [-8, -7, -7],
    0x8000000000000000: [0, 0, 8],
    0x7FFFFFFFFFFFFFFF: [0, 0, -8],
    0x123456789ABCDEF0: [3, 2, 1],
}


def test_known_digits():
    words = np.array(list(KNOWN_DIGITS), np.uint64)
    assert sk.asnumpy(sk.fhe.decompose(words, 4, 3)).tolist() == list(KNOWN_DIGITS.values())
    assert model.digits(words, 4, 3).tolist() == list(KNOWN_DIGITS.values())


def test_prerounding_moves_the_tie_at_one_half():
    digits = sk.fhe.decompose(np.uint64(0x7FFFFFFFFFFFFFFF), 4, 3, preround=True)
    assert sk.asnumpy(digits).tolist() == [0, 0, 8]


@pytest.mark.parametrize("preround", [False, True])
@pytest.mark.parametrize("bits", [32, 64])
def test_every_base_and_level_count(rng, bits, preround):
    for base_log in range(1, bits):
        for levels in range(1, (bits - 1) // base_log + 1):
            words = model.awkward_lwes(rng, 64, f"u{bits // 8}", base_log, levels)
            digits = sk.asnumpy(sk.fhe.decompose(words, base_log, levels, preround=preround))
            assert digits.dtype == f"i{bits // 8}"
            assert digits.tolist() == model.digits(words, base_log, levels, preround).tolist()


def test_digits_add_up_to_the_nearest_multiple(rng):
    words = model.random_words(rng, 1000)
    digits = sk.asnumpy(sk.fhe.decompose(words, 5, 4))
    rebuilt = digits.astype(np.uint64) @ (2 ** np.arange(44, 64, 5, dtype=np.uint64))
    assert np.abs((words - rebuilt).astype(np.int64)).max() <= 2**43
    assert np.abs(digits).max() == 16


def test_views_and_empty_arrays(rng):
    words = model.random_words(rng, (5, 6))
    digits = sk.fhe.decompose(sk.asarray(words).T[::-2], 6, 2)
    assert_array_equal(sk.asnumpy(digits), model.digits(words.T[::-2], 6, 2))
    assert sk.fhe.decompose(words[:0], 6, 2).shape == (0, 6, 2)


@pytest.mark.parametrize(
    ("dtype", "base_log", "levels", "error", "message"),
    [
        ("int64", 4, 3, TypeError, "uint32 or uint64, got int64"),
        ("uint64", 4.0, 3, TypeError, "integer base_log, got 4.0"),
        ("uint64", 0, 3, ValueError, "at least 1, got base_log=0"),
        ("uint64", 4, -1, ValueError, "levels=-1"),
        ("uint64", 16, 4, ValueError, r"at most 63 for uint64 words, got 16 \* 4"),
        ("uint32", 8, 4, ValueError, "at most 31"),
        ("uint64", 2**32, 2**32, ValueError, "at most 63"),
        ("uint64", 4, 2**70, ValueError, "levels, got 1180591620717411303424"),
    ],
)
def test_refusals(dtype, base_log, levels, error, message):
    with pytest.raises(error, match=f"decompose: .*{message}"):
        sk.fhe.decompose(np.zeros(3, dtype), base_log, levels)
