"""The keyswitches straight from their definitions, in Python's unbounded integers."""

import numpy as np


def bits_of(array):
    return 8 * array.dtype.itemsize


def digits(words, base_log, levels, preround=False):
    """An array of Python integers, with the levels on a new last axis."""
    x = words.astype(object)
    base, precision = 2**base_log, base_log * levels
    dropped = bits_of(words) - precision
    round_bit = x // 2 ** (dropped - 1) % 2
    rounded = (x // 2**dropped + round_bit) % 2**precision
    if preround:
        return digits((rounded * 2**dropped).astype(words.dtype), base_log, levels)

    half = 2 ** (precision - 1)
    negative = (rounded > half) | ((rounded == half) & (round_bit == 1))
    state = np.where(negative, rounded - 2**precision, rounded)
    result = []
    for _ in range(levels):
        low, state = state % base, state // base
        carry = (2 * low > base) | ((2 * low == base) & (2 * (state % base) >= base))
        result.append(np.where(carry, low - base, low))
        state = np.where(carry, state + 1, state)
    return np.stack(result, axis=-1)


def _switched_rows(lwes, key, base_log, preround):
    """The negated product of digits and key, and the bodies at the key's word size."""
    n, levels = key.shape[:2]
    left = digits(lwes[:, :n], base_log, levels, preround).reshape(len(lwes), n * levels)
    right = key.reshape(n * levels, -1)
    if len(left) * right.size <= 2**20:
        product = left @ right.astype(object)
    else:  # Too slow in unbounded integers, and NumPy's wrap at 2**64, which loses nothing.
        product = ((left % 2**64).astype(np.uint64) @ right).astype(object)
    bodies = lwes[:, n].astype(object)
    if bits_of(lwes) > bits_of(key):
        bodies = (bodies + 2**31) // 2**32
    return -product.reshape(len(lwes), *key.shape[2:]), bodies


def keyswitch(lwes, key, base_log):
    rows, bodies = _switched_rows(lwes, key, base_log, preround=False)
    rows[:, -1] += bodies
    return (rows % 2 ** bits_of(key)).astype(key.dtype)


def packing_keyswitch(lwes, key, base_log, lwes_per_glwe=None, preround=False):
    rows, bodies = _switched_rows(lwes, key, base_log, preround)
    rows[:, -1, 0] += bodies
    size = key.shape[-1]
    per_glwe = lwes_per_glwe or size
    glwes = np.zeros((-(-len(lwes) // per_glwe), *key.shape[2:]), object)
    for index, row in enumerate(rows):
        glwe, j = divmod(index, per_glwe)
        glwes[glwe, :, j:] += row[:, : size - j]
        glwes[glwe, :, :j] -= row[:, size - j :]
    return (glwes % 2 ** bits_of(key)).astype(key.dtype)


def random_words(rng, shape, dtype=np.uint64):
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def awkward_lwes(rng, shape, dtype, base_log, levels):
    """Random words, half of them with every digit at or beside a tie or an end of its range."""
    base, dropped = 2**base_log, 8 * np.dtype(dtype).itemsize - base_log * levels
    fields = np.array([0, 1, base // 2 - 1, base // 2, (base // 2 + 1) % base, base - 1], dtype)
    tails = np.array([0, 2 ** (dropped - 1) - 1, 2 ** (dropped - 1), 2**dropped - 1], dtype)
    words = rng.choice(tails, shape)
    for level in range(levels):
        words |= rng.choice(fields, shape) << dropped + base_log * level
    return np.where(rng.random(shape) < 0.5, words, random_words(rng, shape, dtype))


def awkward_words(rng, shape, dtype=np.uint64):
    """Random words, half of them made of the bytes at which signed limbs carry."""
    words = random_words(rng, shape, dtype)
    extremes = rng.choice(np.array([0x00, 0x7F, 0x80, 0x81, 0xFF], np.uint8), words.nbytes)
    return np.where(rng.random(shape) < 0.5, extremes.view(dtype).reshape(shape), words)


def lowest_limbs(dtype, limb_bits):
    """The word whose signed limbs are all at their minimum, which makes the largest sums."""
    bits = 8 * np.dtype(dtype).itemsize
    word = -sum(2 ** (shift + limb_bits - 1) for shift in range(0, bits, limb_bits)) % 2**bits
    return np.array(word, f"u{bits // 8}").astype(dtype)
