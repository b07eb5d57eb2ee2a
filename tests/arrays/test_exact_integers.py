"""Integers too large for a float. NumPy is wrong on some, so Python's are the reference."""

import bisect
from fractions import Fraction

import numpy as np
import pytest
from arrays import INTEGERS, assert_same
from hypothesis import given
from hypothesis import strategies as st

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

WIDE = st.sampled_from(["int64", "uint64"])


def values_of(dtype):
    """Mostly in clusters, whose members a float cannot tell apart."""
    limits = np.iinfo(dtype)
    centres = st.sampled_from([limits.min, 0, limits.max // 4, limits.max // 2, limits.max])
    near = st.builds(lambda centre, offset: centre + offset, centres, st.integers(-20, 20))
    return near.filter(lambda n: limits.min <= n <= limits.max) | st.integers(
        limits.min, limits.max
    )


@given(st.data(), st.sampled_from(INTEGERS), WIDE, st.sampled_from(["left", "right"]))
def test_searchsorted(data, table_dtype, dtype, side):
    table = sorted(data.draw(st.lists(values_of(table_dtype), max_size=20)))
    values = data.draw(st.lists(values_of(dtype), min_size=1, max_size=5))
    x, search = sk.asarray(table, table_dtype), getattr(bisect, f"bisect_{side}")
    found = sk.searchsorted(x, sk.asarray(values, dtype), side=side)
    assert found.tolist() == [search(table, value) for value in values]
    values += [-1, 2**64, -(2**70)]
    expected = [search(table, value) for value in values]
    assert sk.searchsorted(x, values, side=side).tolist() == expected
    assert [int(sk.searchsorted(x, value, side=side)) for value in values] == expected


def test_searchsorted_among_close_unsigned_integers():
    table = sk.arange(2**61, 2**61 + 50, dtype="uint64")
    assert int(sk.searchsorted(table, 2**61 + 17)) == 17


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_past_the_limits_of_the_tables_dtype(side):
    table = sk.asarray([0, 7, 2**64 - 1], "uint64")
    assert sk.searchsorted(table, [-1, 2**64], side=side).tolist() == [0, 3]


@given(st.data(), WIDE, st.integers(0, 50), st.booleans())
def test_linspace(data, dtype, num, endpoint):
    start = data.draw(values_of(dtype).filter(lambda n: abs(n) > 2**53))
    ends = data.draw(st.permutations([start, data.draw(values_of(dtype))]))
    steps = max(num - endpoint, 1)
    expected = [ends[0] + i * (ends[1] - ends[0]) // steps for i in range(num)]
    assert sk.linspace(*ends, num, dtype=dtype, endpoint=endpoint).tolist() == expected


def test_linspace_where_a_float_falls_short_of_a_whole_step():
    # 49 * (1 / 49) is less than 1.
    assert sk.linspace(2**62, 2**62 + 1, 50, dtype="int64").tolist() == [2**62] * 49 + [2**62 + 1]


@given(st.integers(-999, 999), st.floats(-999, 999), st.integers(0, 60), st.booleans())
def test_linspace_of_small_numbers_is_numpys(start, stop, num, endpoint):
    for dtype in "int16", "bool":
        expected = np.linspace(start, round(stop, 2), num, endpoint, dtype=dtype)
        assert_same(
            sk.linspace(start, round(stop, 2), num, dtype=dtype, endpoint=endpoint), expected
        )


@given(st.data(), WIDE, st.integers(1, 9))
def test_arange(data, dtype, count):
    start, stop = data.draw(values_of(dtype)), data.draw(values_of(dtype))
    step = (stop - start) // count or 1
    assert sk.arange(start, stop, step, dtype=dtype).tolist() == list(range(start, stop, step))


def test_arange_with_a_whole_float_step():
    assert sk.arange(2**62 + 1, 2**62 + 3, 1.0, dtype="int64").tolist() == [2**62 + 1, 2**62 + 2]


@given(st.floats(-9, 9), st.floats(-30, 30), st.floats(0.25, 4), st.sampled_from([1, -1]))
def test_an_uneven_integer_arange_is_numpys(start, stop, step, sign):
    numbers = round(start, 1), round(stop, 1), round(sign * step, 2)
    assert_same(sk.arange(*numbers, dtype="int32"), np.arange(*numbers, dtype="int32"))


@given(st.data(), st.sampled_from(INTEGERS), st.integers(-21, 1))
def test_round(data, dtype, decimals):
    limits = np.iinfo(dtype)
    values = data.draw(st.lists(values_of(dtype) | st.sampled_from([5, 15, 25, 50]), max_size=9))
    values = [n for n in values if limits.min <= round(n, decimals) <= limits.max]
    expected = np.array([round(Fraction(n), decimals).numerator for n in values], dtype)
    assert_same(sk.asarray(values, dtype).round(decimals), expected)


def test_round_takes_a_tie_to_the_even_multiple():
    ties = [-25, -15, -5, 5, 15, 25, 10**18 + 5, 10**18 + 15]
    assert sk.round(sk.asarray(ties), -1).tolist() == [round(n, -1) for n in ties]


def test_full_and_clip_keep_every_bit():
    assert_same(sk.full(1, 2**64 - 1), np.full(1, 2**64 - 1))
    assert sk.full(2, [2**63 + 1, 1], "uint64").tolist() == [2**63 + 1, 1]
    assert sk.clip(sk.asarray([0, 2**64 - 1], "uint64"), -1, 2**63 + 1).tolist() == [0, 2**63 + 1]
