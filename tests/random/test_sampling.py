"""`choice`, `permutation`, `permuted` and `shuffle`."""

import itertools
import math

import numpy as np
import pytest
from arrays import assert_same
from draws import assert_counts, assert_equally_likely

import sycl_kernels as sk
from sycl_kernels.random import _sampling, default_rng


def rows_of(count, length):
    return sk.broadcast_to(sk.arange(length), (count, length))


@pytest.mark.parametrize("length", [2, 3, 5])
def test_every_order_is_equally_likely(device, length):
    orders = default_rng(1).permuted(rows_of(100_000, length), axis=1)
    assert_equally_likely(
        sk.sum(orders * length ** sk.arange(length), axis=1), math.factorial(length)
    )


@pytest.mark.parametrize("shape", [(4000, 256), (16, 2**16)])
def test_equal_keys_favour_no_order(device, shape):
    # These rows have as many elements as keys, so about a third of all neighbours had equal ones.
    orders = default_rng(2).permuted(rows_of(*shape), axis=1)
    triples = sk.argsort(orders[:, : shape[1] // 3 * 3].reshape(-1, 3))
    assert_equally_likely(3 * triples[:, 0] + triples[:, 1], 6)


@pytest.mark.parametrize("length", [0, 1, 2, 256, 257, 2**16, 2**16 + 1, 300_000])
def test_a_permutation_has_each_index_once(device, length):
    order = default_rng(3).permutation(length)
    assert_same(sk.sort(order), np.arange(length))
    if length > 10_000:
        assert_equally_likely(order * 8 // length * 8 + sk.arange(length) * 8 // length, 64)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_slices_move_whole_and_alike_in_every_container(device, axis):
    host = np.arange(210).reshape(5, 6, 7) * 1j
    order = sk.asnumpy(default_rng(4).permutation(host.shape[axis]))
    expected, x = host.take(order, axis), sk.asarray(host.T).T
    assert_same(default_rng(4).permutation(x, axis), expected)
    assert_same(x, host)
    for container in x, host:
        assert default_rng(4).shuffle(container, axis) is None
        np.testing.assert_array_equal(sk.asnumpy(container), expected)
    items = [str(index) for index in range(len(order))]
    default_rng(4).shuffle(items)
    assert items == list(map(str, order))


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_permuted_keeps_each_lines_elements(device, axis):
    host = np.arange(210).reshape(5, 6, 7)
    x = sk.asarray(host)
    result = default_rng(5).permuted(x, axis=axis)
    assert result.shape == host.shape
    assert_same(sk.sort(result, axis), np.sort(host, axis))
    assert default_rng(5).permuted(x, axis=axis, out=x) is x
    assert_same(x, sk.asnumpy(result))
    assert x.tolist() != host.tolist()


def test_choice_with_replacement(device):
    rng, p = default_rng(6), np.array([0, 0.5, 0, 0.001, 0.499, 0])
    assert_equally_likely(rng.choice([3.5, 4.5, 6], 10_000), 3)
    counts = np.bincount(sk.asnumpy(rng.choice(6, 100_000, p=p)), minlength=6)
    assert not counts[p == 0].any()
    assert_counts(counts[p > 0], p[p > 0])


def test_choice_never_takes_an_impossible_element_of_many(device):
    p = np.random.default_rng(0).random(300_000, "f") * (np.arange(300_000) % 2)
    assert sk.all(default_rng(7).choice(p.size, 100_000, p=p / p.sum()) % 2 == 1)


@pytest.mark.parametrize("sparse", [0, 1], ids=["by a permutation", "by skipping repeats"])
def test_samples_without_replacement_are_equally_likely(device, sparse, monkeypatch):
    monkeypatch.setattr(_sampling, "_SPARSE", sparse)
    rng = default_rng(8)
    assert_equally_likely(sk.stack([rng.choice(3, 2, replace=False) for _ in range(200)]), 6)


@pytest.mark.parametrize(("population", "count"), [(2**63 - 1, 5), (10**6, 60_000), (1000, 1000)])
def test_a_sample_is_distinct_and_spread(device, population, count):
    sample = sk.asnumpy(default_rng(9).choice(population, count, replace=False))
    assert np.unique(sample).size == count
    assert sample.min() >= 0 and population // 4 < sample.max() < population
    if count > 1000:
        assert_equally_likely(sample * 8 // population * 8 + np.arange(count) * 8 // count, 64)


def test_a_weighted_sample_is_drawn_one_element_after_another(device):
    rng, p = default_rng(10), [0.6, 0.25, 0.15, 0]
    samples = [tuple(rng.choice(4, 2, replace=False, p=p).tolist()) for _ in range(400)]
    pairs = list(itertools.permutations(range(3), 2))
    assert set(samples) == set(pairs)
    assert_counts(list(map(samples.count, pairs)), [p[i] * p[j] / (1 - p[i]) for i, j in pairs])
    assert rng.choice(3, 2, replace=False, p=[0, 1e-320, 1]).tolist() == [2, 1]


def test_choice_along_an_axis(device):
    host = np.arange(60).reshape(3, 4, 5)
    indices = sk.asnumpy(default_rng(11).choice(4, (2, 6)))
    assert_same(default_rng(11).choice(host, (2, 6), axis=-2), host.take(indices, 1))
