"""Philox4x32-10 from its paper, forwards and backwards, and tests of goodness of fit."""

import numpy as np
from scipy import stats

import sycl_kernels as sk

MULTIPLIERS, WEYL, WORD = (0xD2511F53, 0xCD9E8D57), (0x9E3779B9, 0xBB67AE85), 2**32

# The tests are seeded, and together they make a few hundred such checks.
LEAST_P = 1e-4


def round_keys(key):
    return [[(k + turn * w) % WORD for k, w in zip(key, WEYL, strict=True)] for turn in range(10)]


def philox(counter, key):
    """Of four words and two, which are integers or uint64 arrays."""
    a, b, c, d = counter
    for low, high in round_keys(key):
        (a_high, a_low), (c_high, c_low) = (
            divmod(a * MULTIPLIERS[0], WORD),
            divmod(c * MULTIPLIERS[1], WORD),
        )
        a, b, c, d = c_high ^ b ^ low, c_low, a_high ^ d ^ high, a_low
    return a, b, c, d


def generator_at(counter, key):
    rng = sk.random.default_rng()
    position, stream, key = (low + high * WORD for low, high in (counter[:2], counter[2:], key))
    rng.bit_generator.state |= {"key": key, "stream": stream, "position": position}
    return rng


def generator_giving(*words):
    """One whose next four words are these. Each round of Philox can be undone."""
    a, b, c, d = words
    for low, high in reversed(round_keys((0, 0))):
        old_a, old_c = (
            x * pow(m, -1, WORD) % WORD for x, m in zip((d, b), MULTIPLIERS, strict=True)
        )
        old_b = a ^ low ^ old_c * MULTIPLIERS[1] // WORD
        old_d = c ^ high ^ old_a * MULTIPLIERS[0] // WORD
        a, b, c, d = old_a, old_b, old_c, old_d
    return generator_at((a, b, c, d), (0, 0))


def next_words(rng, count, dtype="u4", page=0):
    """What the generator's next counters give, worked out on the host."""
    state = rng.bit_generator.state
    positions = np.arange(count, dtype=np.uint64) + np.uint64(state["position"])
    stream = state["stream"] % WORD + page, state["stream"] // WORD
    counter = positions % WORD, positions // WORD, *(np.uint64(half % WORD) for half in stream)
    blocks = philox(counter, divmod(state["key"], WORD)[::-1])
    return np.stack(blocks, axis=1).astype("u4").ravel().view(dtype)[:count]


def assert_counts(counts, probabilities):
    expected = np.sum(counts) * np.asarray(probabilities) / np.sum(probabilities)
    assert expected.min() >= 5, "the test needs more draws"
    assert stats.chisquare(counts, expected).pvalue > LEAST_P


def assert_equally_likely(outcomes, possible):
    """Of values, or of rows."""
    outcomes = sk.asnumpy(outcomes)
    counts = np.unique(outcomes, axis=0 if outcomes.ndim > 1 else None, return_counts=True)[1]
    assert len(counts) == possible
    assert_counts(counts, np.ones(possible))


def assert_fits(draws, law, edges=None):
    """Pearson's test. By default the bins halve towards each tail, down to about 20 draws."""
    values = np.sort(sk.asnumpy(draws).ravel())
    assert not np.isnan(values).any()
    if edges is None:
        tail = 2.0 ** -np.arange(7, np.log2(values.size / 20))
        edges = np.unique(law.ppf([*tail, *np.arange(1, 64) / 64, *(1 - tail)]))
    cdf = law.cdf(edges)
    kept = (np.diff(cdf, prepend=0) * values.size >= 5) & ((1 - cdf) * values.size >= 5)
    below = np.searchsorted(values, np.asarray(edges)[kept], side="right")
    assert_counts(np.diff([0, *below, values.size]), np.diff([0, *cdf[kept], 1]))
