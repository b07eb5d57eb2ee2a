"""Assignment to a repeated index leaves the last value."""

import numpy as np
import pytest
from arrays import ONE_OF_EACH_SIZE, assert_same, both

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")


def indices(extent, shape, seed=0):
    """Negative ones too, which name the same elements."""
    return np.random.default_rng(seed).integers(-extent, extent, shape)


def assign(x, host, key, shape=None):
    values, host_values = both(host[key].shape if shape is None else shape, host.dtype, seed=1)
    x[tuple(sk.asarray(k) if isinstance(k, np.ndarray) else k for k in key)] = values
    host[key] = host_values


def test_one_index():
    x = sk.zeros(2, "int64")
    x[sk.asarray([0, 0, 0])] = sk.asarray([1, 2, 3])
    assert x.tolist() == [3, 0]


@pytest.mark.parametrize("dtype", ONE_OF_EACH_SIZE)
@pytest.mark.parametrize(
    ("size", "distinct", "count"),
    [(1, 1, 100_000), (1000, 1000, 100_000), (100_000, 10_000, 20_000), (2_000_000, 900, 3000)],
)
def test_dense_and_sparse_indices(size, distinct, count, dtype):
    x, host = both(size, dtype)
    assign(x, host, (indices(size, distinct)[indices(distinct, count, seed=1)],))
    assert_same(x, host)


KEYS = {
    "rows": (indices(5, 3000),),
    "middle": (slice(None), indices(6, (40, 50))),
    "last": (..., indices(7, 3000)),
    "pairs": (indices(5, 3000), indices(6, 3000, seed=1)),
    "apart": (indices(5, 3000), slice(1, None), indices(7, 3000, seed=1)),
    "outer": np.ix_(indices(5, 30), indices(6, 20), indices(7, 40)),
    "along an axis": (np.arange(5)[:, None], 2, indices(7, (5, 900))),
    "with a mask": (np.arange(5) == 3, indices(6, 3000)),
}


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_every_kind_of_key(key):
    for view in (lambda a: a[:7, :6, :5].T), (lambda a: a[4::-1, ::-2, 1:8]):
        x, host = both((7, 12, 9), "int32")
        assign(view(x), view(host), key)
        assert_same(x, host)


@pytest.mark.parametrize("shape", [(3000, 3), (100, 200)], ids=str)
def test_the_order_is_that_of_the_indices_whatever_the_layout_of_the_values(shape):
    (x, host), (values, host_values) = both(500), both(shape[::-1], seed=1)
    key = indices(500, shape)
    x[sk.asarray(key)], host[key] = values.T, host_values.T.copy()
    assert_same(x, host)


@pytest.mark.parametrize("shape", [(), (30, 1, 1), (1, 40, 1), (4,)], ids=str)
def test_broadcast_values(shape):
    x, host = both((50, 4))
    assign(x, host, (indices(50, (30, 40)),), shape)
    assert_same(x, host)


def test_few_indices_need_little_memory():
    x = sk.empty(2**27, "uint8")
    sk.memory.release()
    before = sk.memory.stats()
    x[sk.asarray([5, -1, 5])] = sk.asarray([1, 2, 3], dtype="uint8")
    after = sk.memory.stats()
    assert after.used + after.cached - before.used - before.cached < 2**22
    assert x[5].item() == 3
