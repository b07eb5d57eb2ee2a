"""How many rows of a batch each member of a group gets."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

_SLOWEST_HELPER = 1 / 20  # Of the fastest member's speed. A slower one risks more than it gains.
_PROBE_SHARE = 1 / 64  # Of the fastest member's share, for measuring one that was left out.
_SPLIT_MUST_TAKE = 0.95  # Of the time that the fastest member takes alone.
_TRIAL_BUDGET = 0.01  # Of all the time spent.
_FEWEST_CALLS_BETWEEN_TRIALS = 100
_FIRST_USE_SECONDS = 0.5  # About what a device spends on compiling a job's kernels.
_LONG_CALL_SECONDS = 0.02  # Long enough for fixed costs not to matter.


def apportion(rows: int, weights: Sequence[float], granule: int) -> list[int]:
    """Row counts in proportion to `weights`, all multiples of `granule` but the last."""
    granules = -(-rows // granule)
    total = sum(weights)
    exact = [granules * (weight / total) for weight in weights]
    whole = [int(share) for share in exact]
    by_remainder = sorted(range(len(weights)), key=lambda member: whole[member] - exact[member])
    for member in by_remainder[: granules - sum(whole)]:
        whole[member] += 1
    ends = [min(rows, end * granule) for end in itertools.accumulate(whole)]
    return [end - start for start, end in itertools.pairwise([0, *ends])]


class Step(Enum):
    WARM_UP = auto()  # A split whose times are those of compiling, and say nothing.
    PROBE = auto()  # A split that includes the members that were left out.
    SPLIT = auto()
    ALONE = auto()
    SETTLED = auto()


class Plan(NamedTuple):
    counts: list[int]
    step: Step = Step.SETTLED
    timed: bool = False


class Balance:
    """Learns, from the calls themselves, the best shares for one kind and size of job.

    A few calls are trials: they measure each member's speed, and whether splitting beats the
    fastest member alone once copies and contention are counted. The winner then serves until what
    the trials lost is a small part of the time spent, and the trials are repeated.
    """

    def __init__(self, guessed_speeds: Sequence[float]) -> None:
        self._lock = threading.Lock()
        self._speeds = list(guessed_speeds)
        self._unused = set(range(len(self._speeds)))
        # Seconds per row.
        self._together: deque[float] = deque(maxlen=3)
        self._alone = math.inf
        self._trial_costs: list[float] = []
        self._trials = deque([Step.WARM_UP, Step.SPLIT, Step.SPLIT, Step.ALONE, Step.ALONE])
        self._calls_until_trials = _FEWEST_CALLS_BETWEEN_TRIALS

    def plan(self, rows: int, granule: int) -> Plan:
        with self._lock:
            step = self._next_step()
            if step is Step.ALONE or (step is Step.SETTLED and not self._splitting_wins()):
                counts = [0] * len(self._speeds)
                counts[self._speeds.index(max(self._speeds))] = rows
                return Plan(counts, step, timed=step is Step.ALONE)
            return Plan(apportion(rows, self._weights(step), granule), step, timed=True)

    def record(self, plan: Plan, member_seconds: Sequence[float], seconds: float) -> None:
        """Takes the times of a timed plan: that of each member with rows, and the whole call's."""
        active = [member for member, count in enumerate(plan.counts) if count]
        rows = sum(plan.counts)
        with self._lock:
            self._unused.difference_update(active)
            if plan.step is Step.WARM_UP:
                return
            rates = {m: plan.counts[m] / t for m, t in zip(active, member_seconds, strict=True)}
            self._update_speeds(rates, inertia=0.5 if plan.step is Step.SETTLED else 0.0)
            if len(active) == 1:
                self._alone = min(self._alone, seconds / rows)
                if plan.step is not Step.ALONE:
                    self._together.clear()
            else:
                self._together.append(seconds / rows)
                self._skip_pointless_trials(1 / max(rates.values()), seconds, rows)
            if plan.step is not Step.SETTLED:
                self._trial_costs.append(seconds / rows)
                self._schedule_trials(rows)

    def _next_step(self) -> Step:
        if not self._trials and self._calls_until_trials <= 0:
            self._trials.extend([Step.PROBE, Step.SPLIT, Step.SPLIT, Step.ALONE, Step.ALONE])
            self._calls_until_trials = _FEWEST_CALLS_BETWEEN_TRIALS
            self._together.clear()
            self._trial_costs.clear()
            self._alone = math.inf
        if self._trials:
            return self._trials.popleft()
        self._calls_until_trials -= 1
        return Step.SETTLED

    def _splitting_wins(self) -> bool:
        return min(self._together, default=math.inf) < _SPLIT_MUST_TAKE * self._alone

    def _weights(self, step: Step) -> list[float]:
        fastest = max(self._speeds)
        floor = _PROBE_SHARE if step is Step.PROBE else 0.0
        relative = [speed / fastest for speed in self._speeds]
        # A slow member gets up to a fifth less than its due: when it is late, all wait for it.
        return [r * (0.8 + 0.2 * r) if r >= _SLOWEST_HELPER else floor for r in relative]

    def _update_speeds(self, rates: dict[int, float], inertia: float) -> None:
        # Speeds are relative, so those that were measured keep their sum beside the others.
        scale = sum(self._speeds[member] for member in rates) / sum(rates.values())
        for member, rate in rates.items():
            self._speeds[member] = inertia * self._speeds[member] + (1 - inertia) * rate * scale

    def _skip_pointless_trials(self, expected_alone: float, seconds: float, rows: int) -> None:
        # Where the split clearly wins, running alone would be slow and might not fit in memory.
        clear_win = seconds > _LONG_CALL_SECONDS and expected_alone > 1.5 * seconds / rows
        if clear_win and self._trials and self._trials[0] is Step.ALONE:
            self._trials.clear()
            self._alone = expected_alone

    def _schedule_trials(self, rows: int) -> None:
        best = min(self._trial_costs)
        lost = sum(cost - best for cost in self._trial_costs)
        lost += _FIRST_USE_SECONDS * len(self._unused) / rows
        calls = math.ceil(lost / (_TRIAL_BUDGET * best))
        self._calls_until_trials = max(calls, _FEWEST_CALLS_BETWEEN_TRIALS)
