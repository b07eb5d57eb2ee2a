import numpy as np
import pytest
from arrays import ONE_OF_EACH_SIZE, assert_same, both, random
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

ROWS, COLUMN = np.array([2, 0, -1]), np.array([[1], [4]])
MASK = random((4, 5), "bool")
KEYS = [
    ROWS,
    [1, 2],
    [],
    (slice(None), ROWS),
    (..., ROWS),
    (ROWS, COLUMN),
    (ROWS, slice(1, 4), COLUMN),
    (slice(None), COLUMN, ROWS),
    (1, slice(None), ROWS),
    (slice(None), 1, ROWS),
    (ROWS, None, COLUMN),
    (ROWS, ..., 2),
    (None, ..., COLUMN, slice(None, None, -2)),
    np.array(2),
    ROWS.astype("int8"),
    np.array([2, 1], "uint64"),
    MASK,
    (MASK, 3),
    (MASK, slice(2)),
    (..., random((5, 6), "bool")),
    (slice(None, None, 2), MASK[0]),
    random((4, 5, 6), "bool"),
    np.zeros(4, bool),
    True,
    False,
    (MASK[:, 0], np.array([1])),
]


def on_device(key):
    if isinstance(key, tuple):
        return tuple(map(on_device, key))
    return sk.asarray(key) if isinstance(key, np.ndarray) else key


def check_get_and_set(x, host, key, our_key):
    assert_same(x[our_key], host[key])
    values = random(np.shape(host[key]), host.dtype, seed=1)
    for ours, theirs in (sk.asarray(values), values), (7, 7), (values, values):
        x[our_key], host[key] = ours, theirs
        assert_same(x, host)


@given(st.data())
def test_basic_indices(data):
    shape = data.draw(hnp.array_shapes(min_dims=0, max_dims=5, min_side=0))
    key = data.draw(hnp.basic_indices(shape, allow_newaxis=True))
    check_get_and_set(*both(shape), key, key)


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_index_arrays_and_masks(key):
    check_get_and_set(*both((4, 5, 6)), key, on_device(key))
    check_get_and_set(*(array.T for array in both((6, 5, 4))), key, key)


@pytest.mark.parametrize("dtype", ONE_OF_EACH_SIZE)
def test_large_selections(dtype):
    x, host = both((3301, 333), dtype)
    order = np.random.default_rng(0).permutation(333)
    for key in order, (slice(None), order), random(host.shape, "bool"):
        check_get_and_set(x, host, key, on_device(key))


def test_an_empty_mask_fits_any_axis():
    x = sk.ones((4, 5, 6))
    assert x[sk.zeros(0, "bool")].shape == (0, 5, 6)
    assert x[:, sk.zeros((5, 0), "bool")].shape == (4, 0)


def test_assignment_reads_before_it_writes():
    x, host = both(50_000, "int32")
    order = np.random.default_rng(0).permutation(host.size)
    x[sk.asarray(order)], host[order] = x, host.copy()
    assert_same(x, host)
    indices = sk.asarray(order)
    indices[indices] = sk.arange(host.size)
    assert_same(indices, np.argsort(order))


@pytest.mark.parametrize("bad", [4, -5, 2**40, -(2**63), np.uint64(2**64 - 1)])
def test_an_index_out_of_range_changes_nothing(bad):
    x, host = both((4, 4))
    indices = sk.asarray(np.array([0, bad, 1], type(bad)))
    for key in indices, (slice(None), indices), (sk.arange(3), indices), int(bad):
        with pytest.raises(IndexError):
            x[key]
        with pytest.raises(IndexError):
            x[key] = 0
    assert_same(x, host)
    with pytest.raises(IndexError, match="size 0"):
        x[:0][indices]


@pytest.mark.parametrize(
    "key",
    [1.5, "a", (0, 0, 0), (..., ...), np.ones(3, bool), np.ones(2), ([0, 1], [0, 1, 0])],
    ids=str,
)
def test_bad_keys(key):
    with pytest.raises(IndexError):
        sk.zeros((2, 2))[key]


def test_assignment_converts_as_numpy_does():
    x = sk.zeros(3, "int8")
    x[x == 0] = 2.7
    x[1:] = [[5, 6]]
    assert x.tolist() == [2, 5, 6]
    for value, error in (300, OverflowError), (np.nan, OverflowError), (1j, TypeError):
        with pytest.raises(error):
            x[0] = value


def test_take():
    x, host = both((4, 5, 6))
    for axis in (None, 0, 1, -1):
        assert_same(sk.take(x, sk.asarray(ROWS), axis=axis), np.take(host, ROWS, axis))
    for axis in range(3):
        order = np.argsort(host, axis)
        assert_same(sk.take_along_axis(x, sk.asarray(order), axis=axis), np.sort(host, axis))


@pytest.mark.parametrize("shape", [(0,), (5,), (200_001,), (30, 41, 7)], ids=str)
def test_nonzero(shape):
    host = np.maximum(random(shape), 0)
    for ours, theirs in zip(sk.nonzero(sk.asarray(host)), np.nonzero(host), strict=True):
        assert_same(ours, theirs)
