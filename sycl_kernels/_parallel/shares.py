"""Runs one call of a group: hands each member its share, runs them at once, joins the results."""

import contextvars
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sycl_kernels._array.array import Array
from sycl_kernels._array.creation import asarray, empty
from sycl_kernels._devices.device import Device
from sycl_kernels._devices.selection import use_device
from sycl_kernels._native import copy_between_devices
from sycl_kernels._pickling import reduced, restores

Work: TypeAlias = Callable[..., Any]
_Outcome: TypeAlias = tuple[Any, float]

# Unbounded, so that no member waits for a thread. Idle ones are reused.
_threads = ThreadPoolExecutor(max_workers=sys.maxsize, thread_name_prefix="sycl-kernels-group")


@restores("DeviceGroup.replicate")
class Replicas:
    """An array with a copy on each member of a group. Later changes to the source do not show."""

    def __init__(self, array: object, members: Sequence[Device]) -> None:
        self._copies = {member: asarray(array, device=member, copy=True) for member in members}
        self.shape = self._copies[members[0]].shape
        self.dtype = self._copies[members[0]].dtype

    def on(self, member: Device) -> Array:
        if member not in self._copies:
            raise ValueError(f"this array was replicated by a group that lacks {member}")
        return self._copies[member]

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("DeviceGroup.replicate", next(iter(self._copies.values())), [*self._copies])


Batch = Array | np.ndarray | Replicas


def as_shared(argument: object) -> object:
    """Another library's array as ours, without a copy; anything else as it is."""
    foreign = not isinstance(argument, Batch) and hasattr(argument, "__dlpack__")
    return asarray(argument) if foreign else argument


def as_batch(argument: object) -> Batch:
    argument = as_shared(argument)
    return argument if isinstance(argument, Batch) else np.asarray(argument)


class _Share(NamedTuple):
    member: Device
    arguments: list[object]
    seconds_to_hand_out: float


class Call(NamedTuple):
    work: Work
    batches: Sequence[Batch]
    shared: Sequence[object]
    members: Sequence[Device]

    def run_on(self, member: Device) -> Any:
        """Queues the whole batch on one member, and does not wait."""
        with _as_member(member):
            arguments = [_placed(argument, member) for argument in (*self.batches, *self.shared)]
            return self._join([self.work(member, *arguments)])

    def run(self, counts: Sequence[int]) -> Any:
        """Gives each member that many rows."""
        if max(counts) == sum(counts):
            return self.run_on(self.members[counts.index(max(counts))])
        return self._side_by_side(counts)[0]

    def run_timed(self, counts: Sequence[int]) -> tuple[Any, list[float], float]:
        """The result, the seconds that each member with rows took, and those of the whole call."""
        busy = [member for member, count in zip(self.members, counts, strict=True) if count]
        busy += [x.device for x in (*self.batches, *self.shared) if isinstance(x, Array)]
        for device in dict.fromkeys(busy):
            device.engine.wait()
        start = perf_counter()
        result, member_seconds = self._side_by_side(counts)
        self.members[0].engine.wait()
        return result, member_seconds, perf_counter() - start

    def _side_by_side(self, counts: Sequence[int]) -> tuple[Any, list[float]]:
        # Every copy is queued before any work, or it would wait for the work on its source.
        mine, *others = self._hand_out(counts)
        futures = [_started(partial(self._run_share, share)) for share in others]
        try:
            outcomes = [self._run_share(mine), *(future.result() for future in futures)]
        except Exception:
            wait(futures)  # Not on Ctrl-C, which should return at once.
            raise
        return self._join([result for result, _ in outcomes]), [seconds for _, seconds in outcomes]

    def _hand_out(self, counts: Sequence[int]) -> Iterator[_Share]:
        first_row = 0
        for member, count in zip(self.members, counts, strict=True):
            if count:
                start = perf_counter()
                rows = slice(first_row, first_row + count)
                with _as_member(member):
                    arguments = [_placed(batch, member, rows) for batch in self.batches]
                    arguments += [_placed(argument, member) for argument in self.shared]
                yield _Share(member, arguments, perf_counter() - start)
                first_row += count

    def _run_share(self, share: _Share) -> _Outcome:
        start = perf_counter()
        with _as_member(share.member):
            result = self.work(share.member, *share.arguments)
            share.member.engine.wait()
        return result, share.seconds_to_hand_out + perf_counter() - start

    def _join(self, results: Sequence[Any]) -> Any:
        lengths = {len(result) if isinstance(result, tuple) else None for result in results}
        if len(lengths) > 1:
            raise ValueError("DeviceGroup: the members returned different numbers of arrays")
        if lengths != {None}:
            return tuple(self._join(parts) for parts in zip(*results, strict=True))
        for part in results:
            if not hasattr(part, "__dlpack__") and not isinstance(part, Array):
                raise TypeError(
                    "DeviceGroup: the function must return an array or a tuple of arrays, "
                    f"not {type(part).__name__}"
                )
            if self.batches and part.ndim == 0:
                raise ValueError(
                    "DeviceGroup: results are joined along their first axis, and a "
                    "zero-dimensional one has none; reduce with keepdims=True"
                )
        home = self.members[0]
        if len(results) == 1:
            return asarray(results[0], device=home)
        parts = [x if isinstance(x, Array) else asarray(x, device=home) for x in results]
        return _concatenated(parts, home)


def _started(run: Callable[[], _Outcome]) -> Future[_Outcome]:
    try:
        return _threads.submit(contextvars.copy_context().run, run)
    except RuntimeError:  # Once the main thread has ended, Python starts no work in a pool.
        done = Future[_Outcome]()
        done.set_result(run())
        return done


def _concatenated(parts: Sequence[Array], home: Device) -> Array:
    """Copies each part straight into its place, which `concat` cannot do from other devices."""
    if len({(part.dtype, part.shape[1:]) for part in parts}) > 1:
        raise ValueError(
            "DeviceGroup: the members' results must agree in all but their first axis, but are "
            + ", ".join(f"{part.dtype} {part.shape}" for part in parts)
        )
    ends = list(accumulate(part.shape[0] for part in parts))
    joined = empty((ends[-1], *parts[0].shape[1:]), dtype=parts[0].dtype, device=home)
    for part, end in zip(parts, ends, strict=True):
        copy_between_devices(part, joined[end - part.shape[0] : end])
    return joined


def _placed(argument: Any, member: Device, rows: slice | None = None) -> object:
    """An argument, or some rows of it, on `member`. Host arrays stay where they are."""
    if isinstance(argument, Replicas):
        argument = argument.on(member)
    if rows is not None:
        argument = argument[rows]
    return argument.to_device(member) if isinstance(argument, Array) else argument


@contextmanager
def _as_member(member: Device) -> Iterator[None]:
    """Makes `member` current, and names it in any error, whose type stays as it was."""
    try:
        with use_device(member):
            yield
    except Exception as error:
        where = f"on {member}, a member of a DeviceGroup"
        if error.args == (str(error),):
            error.args = (f"{error} ({where})",)
        else:
            error.add_note(f"Raised {where}.")
        raise
