import numpy as np
import pytest
from arrays import ORDERED, assert_same, both, random

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")


def with_ties(shape, dtype):
    host = random(shape, dtype).ravel()
    host[1::3] = host[:7].repeat(host.size)[: host[1::3].size]
    if host.dtype.kind == "f":
        host[::11] = np.resize([np.nan, -0.0, 0.0, np.inf, -np.nan, -np.inf], host[::11].size)
    return host.reshape(shape)


def check_sorts(host, axis=-1):
    x = sk.asarray(host)
    assert_same(sk.sort(x, axis=axis), np.sort(host, axis))
    assert_same(sk.argsort(x, axis=axis), np.argsort(host, axis, stable=True))


@pytest.mark.parametrize("dtype", ORDERED)
def test_every_type(dtype):
    for shape in (50, 20), (3, 1000), (70_001,):
        check_sorts(with_ties(shape, dtype))


@pytest.mark.parametrize(
    "shape",
    [(0,), (3, 0), (1,), (999, 2), (7, 49), (5, 4096), (3, 4097), (300_000,), (9, 40, 70)],
    ids=str,
)
def test_every_length(shape):
    for axis in range(len(shape)):
        check_sorts(with_ties(shape, "float32"), axis)


@pytest.mark.parametrize("length", [9, 900, 90_000])
def test_descending_keeps_ties_in_order(length):
    x, host = both(length, "int8")
    assert_same(sk.argsort(x, descending=True), np.argsort(~host, stable=True))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "int64"])
def test_searchsorted(dtype, side):
    values = with_ties((30, 40), dtype)
    for length in (0, 1, 2, 777):
        table = values.ravel()[:length]
        expected = np.searchsorted(np.sort(table), values, side)
        x = sk.asarray(table)
        assert_same(sk.searchsorted(x, sk.asarray(values), side=side, sorter=x.argsort()), expected)
    assert int(sk.searchsorted(sk.arange(5), 2.5)) == 3


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "complex64"])
@pytest.mark.parametrize("shape", [(), (0,), (90, 70)], ids=str)
def test_unique(shape, dtype):
    host = np.asarray(np.round(random(shape, "complex64") * 5))
    host = (host if dtype == "complex64" else host.real).astype(dtype)
    x, expected = sk.asarray(host), np.unique(host, True, True, True)
    for ours, theirs in zip(sk.unique_all(x), expected, strict=True):
        assert_same(ours, theirs)
    assert_same(sk.unique_values(x), expected[0])
    assert_same(sk.unique_inverse(x).inverse_indices, expected[2])
    assert_same(sk.unique_counts(x).counts, expected[3])


def test_each_nan_is_distinct_and_the_zeros_are_one():
    values, counts = sk.unique_counts(sk.asarray([np.nan, 0.0, np.nan, -0.0]))
    assert_same(values, [0.0, np.nan, np.nan])
    assert counts.tolist() == [2, 1, 1]


def test_complex_numbers_have_no_order():
    for function in (sk.sort, sk.max, sk.argmin):
        with pytest.raises(TypeError, match="no order"):
            function(sk.ones(3, "complex64"))
