"""The choice of shares, against members whose times come from a model instead of a clock."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sycl_kernels._parallel.balance import Balance, apportion

ROWS = 4096


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    rows=st.integers(0, 10**9),
    weights=st.lists(st.floats(0, 1e6, allow_subnormal=False), min_size=1, max_size=9).filter(any),
    granule=st.integers(1, 300),
)
def test_shares_cover_the_batch_in_proportion_and_in_whole_granules(rows, weights, granule):
    counts = apportion(rows, weights, granule)
    assert sum(counts) == rows
    assert all(count % granule == 0 for count in [count for count in counts if count][:-1])
    for count, weight in zip(counts, weights, strict=True):
        assert abs(count - rows * (weight / sum(weights))) < 2 * granule
        assert weight or not count


def run(balance, members, calls, *, joining=100e-6, noise=0.0):
    """The time of each call. A member is its seconds for a call, and those for a row."""
    jitter = random.Random(0)
    times = []
    for _ in range(calls):
        plan = balance.plan(ROWS, 1)
        seconds = [
            (fixed + per_row * count) * (1 + noise * jitter.random())
            for (fixed, per_row), count in zip(members, plan.counts, strict=True)
            if count
        ]
        times.append(max(seconds) + joining * (len(seconds) > 1))
        if plan.timed:
            balance.record(plan, seconds, times[-1])
    return times


@pytest.mark.parametrize("guess", [1, 0.01], ids=["looks-equal", "looks-slow"])
@pytest.mark.parametrize("slowness", [1, 2, 5, 19, 21, 100, 10_000])
@pytest.mark.parametrize("fixed", [0, 1e-3, 1], ids=["prompt", "late", "very-late"])
@pytest.mark.parametrize("per_row", [1e-8, 1e-5], ids=["small", "large"])
def test_a_slow_member_never_costs_more_than_5_percent(guess, slowness, fixed, per_row):
    members = [(10e-6, per_row), (fixed, per_row * slowness)]
    alone = run(Balance([1]), members[:1], 1005, noise=0.1)[5:]
    together = run(Balance([1, guess]), members, 1005, noise=0.1)[5:]
    assert sum(together) <= 1.05 * sum(alone)


def test_shares_follow_the_measured_speeds_and_not_the_guess():
    members = [(0, 4e-5), (0, 1e-5), (0, 2e-5)]
    ideal = ROWS / sum(1 / per_row for _, per_row in members)
    assert max(run(Balance([4, 1, 2]), members, 50)[2:]) < 1.1 * ideal


def test_equal_members_of_a_long_job_are_never_tried_alone():
    assert max(run(Balance([1] * 8), [(0, 1e-4)] * 8, 300)) < 1.01 * ROWS * 1e-4 / 8


def test_a_job_that_joining_outweighs_goes_to_one_member():
    balance = Balance([1, 1])
    run(balance, [(0, 1e-5)] * 2, 5, joining=1)
    assert balance.plan(ROWS, 1).counts == [ROWS, 0]


def test_a_member_that_was_left_out_comes_back_once_it_is_fast():
    balance = Balance([1, 0.001])
    times = run(balance, [(0, 1e-4)] * 2, 500)
    assert times[0] == pytest.approx(ROWS * 1e-4)
    assert times[-1] == pytest.approx(ROWS * 1e-4 / 2, rel=0.02)
