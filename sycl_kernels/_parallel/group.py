"""`DeviceGroup`: one batch, spread over several devices."""

import functools
import inspect
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, cast

import numpy as np

from sycl_kernels._array.array import Array
from sycl_kernels._array.creation import asarray
from sycl_kernels._devices.device import Device, DeviceLike, distinct_devices
from sycl_kernels._devices.grouping import Group
from sycl_kernels._parallel.balance import Balance, apportion
from sycl_kernels._parallel.shares import Batch, Call, Replicas, Work, as_batch, as_shared
from sycl_kernels._pickling import reduced, restores

# Multiply-adds for about 100 µs, below which handing it to other threads costs more than it saves.
_SMALL_JOB_PER_LANE = 200_000


@restores("DeviceGroup")
class DeviceGroup(Group):
    """An ordered set of devices that share out a batch along its first axis.

    Results are joined in order on the first member. A group is a sequence of its members.

    Args:
        devices: Devices of any vendors, or one filter string for all the usable ones that it
            matches, such as "gpu".
        weights: Each member's share of a batch, in proportion. By default, shares follow the
            speeds measured on earlier calls.

    Raises:
        DeviceError: If a device is missing or not usable.
        ValueError: If there is no device, one is repeated, or the weights do not fit.

    Examples:
        >>> group = sk.DeviceGroup([sk.current_device()])
        >>> list(group) == [sk.current_device()]
        True
    """

    def __init__(
        self, devices: Iterable[DeviceLike] | str, weights: Iterable[float] | None = None
    ) -> None:
        self.devices = distinct_devices(devices, "DeviceGroup")
        self.weights = None if weights is None else _checked_weights(weights, len(self.devices))
        lanes = [device.lanes for device in self.devices]
        speeds: Sequence[float] = self.weights or lanes
        self._fastest = self.devices[speeds.index(max(speeds))]
        self._balance_for = functools.lru_cache(maxsize=256)(lambda job: Balance(lanes))

    def map(
        self, function: Callable[..., Any], *batches: object, shared: Sequence[object] = ()
    ) -> Any:
        """Calls `function(*parts, *shared)` on each member, and joins the arrays that it returns.

        Args:
            function: It returns an array or a tuple of them. It must treat rows independently, and
                not change its arguments. While it runs, its member is the current device.
            *batches: Arrays of one length, which are split along their first axis.
            shared: Arguments that every member gets whole. Arrays arrive on the member.

        Returns:
            The joined array, or a tuple of them, on the first member.

        Raises:
            TypeError: If there is no batch, or `shared` is not a tuple or list.
            ValueError: If the batches differ in length.

        Examples:
            >>> group = sk.DeviceGroup([sk.current_device()])
            >>> group.map(lambda x, k: x * k, np.arange(4), shared=(10,)).tolist()
            [0, 10, 20, 30]
        """
        if not callable(function):
            raise TypeError(f"DeviceGroup.map: expected a function, not {type(function).__name__}")
        if not isinstance(shared, tuple | list):
            raise TypeError(
                "DeviceGroup.map: `shared` is a tuple of arguments, such as shared=(w,)"
            )

        def work(member: Device, *arguments: object) -> object:
            return function(*(_uploaded(argument, member) for argument in arguments))

        return self.split(work, batches, shared=shared, job=_identity(function))

    def matmul(self, a: object, b: object) -> Array:
        """Computes `a @ b`, split by the rows of `a` or, for stacks of matrices, by the first axis.

        Args:
            a: An array of ours or of NumPy's, or the result of `replicate`.
            b: The same.

        Returns:
            The product, on the first member.

        Raises:
            ValueError: If the shapes cannot be multiplied.

        Examples:
            >>> group = sk.DeviceGroup([sk.current_device()])
            >>> group.matmul(np.ones((2, 3), "f4"), np.ones((3, 1), "f4")).tolist()
            [[3.0], [3.0]]
        """
        left, right = as_batch(a), as_batch(b)
        operations = _product_operations(left.shape, right.shape)
        ndim = max(len(left.shape), len(right.shape))
        cut_left = ndim >= 2 and len(left.shape) == ndim and left.shape[0] > 1
        cut_right = ndim >= 3 and len(right.shape) == ndim and right.shape[0] > 1
        operands = [(left, cut_left), (right, cut_right)]
        batches = [operand for operand, cut in operands if cut]
        shared = [operand for operand, cut in operands if not cut]

        def work(member: Device, *arguments: object) -> Array:
            x, y = (asarray(argument, device=member) for argument in arguments)
            return y @ x if cut_right and not cut_left else x @ y  # Batches come first.

        if not batches:
            return cast(Array, Call(work, [], shared, self.devices).run_on(self._fastest))
        cost = operations / batches[0].shape[0]
        return cast(Array, self.split(work, batches, shared=shared, job="matmul", row_cost=cost))

    def replicate(self, array: object) -> Replicas:
        """Copies an array to every member once, so that later calls need not.

        Args:
            array: An array of ours or of NumPy's.

        Returns:
            The copies, as one object to pass in `shared` or to `matmul`.

        Examples:
            >>> group = sk.DeviceGroup([sk.current_device()])
            >>> w = group.replicate(np.array([1, 10]))
            >>> group.map(sk.multiply, np.array([[1, 2], [3, 4]]), shared=(w,)).tolist()
            [[1, 20], [3, 40]]
        """
        return Replicas(array, self.devices)

    def split(
        self,
        work: Work,
        batches: Sequence[object],
        *,
        job: Hashable,
        shared: Sequence[object] = (),
        granule: int = 1,
        row_cost: float | None = None,
    ) -> Any:
        """Calls `work(member, *parts, *shared)` side by side, and joins the results.

        Unlike `map`, this leaves NumPy arrays on the host, for work that streams them.

        Args:
            work: It returns an array or a tuple of them.
            batches: Arrays of one length, which are split along their first axis.
            job: Names the work. Speeds are measured for each job.
            shared: Arguments that every member gets whole.
            granule: Cuts fall at multiples of this.
            row_cost: The multiply-adds in a row. It lets a small batch go to one device without
                a trial.

        Returns:
            The joined array, or a tuple of them, on the first member.

        Raises:
            TypeError: If there is no batch.
            ValueError: If the batches differ in length.

        Examples:
            >>> group = sk.DeviceGroup([sk.current_device()])
            >>> def upload(member, part):
            ...     return sk.asarray(part, device=member)
            >>> group.split(upload, [np.arange(3)], job="upload").tolist()
            [0, 1, 2]
        """
        call = Call(work, list(map(as_batch, batches)), list(map(as_shared, shared)), self.devices)
        rows = _common_length(call.batches)
        if self.weights is not None and rows > granule:
            return call.run(apportion(rows, self.weights, granule))
        small = row_cost is not None and rows * row_cost < self._fastest.lanes * _SMALL_JOB_PER_LANE
        if small or rows <= granule or len(self.devices) == 1:
            return call.run_on(self._fastest)

        layout = [_layout(batch, skipped_axes=1) for batch in call.batches]
        layout += [_layout(argument, skipped_axes=0) for argument in call.shared]
        balance = self._balance_for((job, granule, rows.bit_length(), *layout))
        plan = balance.plan(rows, granule)
        if not plan.timed:
            return call.run(plan.counts)
        result, member_seconds, seconds = call.run_timed(plan.counts)
        balance.record(plan, member_seconds, seconds)
        return result

    def __len__(self) -> int:
        return len(self.devices)

    def __iter__(self) -> Iterator[Device]:
        return iter(self.devices)

    def __getitem__(self, index: int) -> Device:
        return self.devices[index]

    def __reduce__(self) -> tuple[object, ...]:
        return reduced("DeviceGroup", self.devices, self.weights)

    def __repr__(self) -> str:
        weights = "" if self.weights is None else f", weights={list(self.weights)}"
        return f"DeviceGroup({[device.id for device in self.devices]}{weights})"


def _checked_weights(weights: Iterable[float], members: int) -> tuple[float, ...]:
    checked = tuple(map(float, weights))
    if len(checked) != members:
        raise ValueError(f"DeviceGroup: {len(checked)} weights were given for {members} devices")
    if not (all(weight >= 0 for weight in checked) and 0 < sum(checked) < math.inf):
        raise ValueError(
            f"DeviceGroup: weights must be finite, not negative and not all zero: {list(checked)}"
        )
    return checked


def _common_length(batches: Sequence[Batch]) -> int:
    shapes = [batch.shape for batch in batches]
    if not shapes:
        raise TypeError("DeviceGroup: give at least one batch to split")
    if () in shapes or len({shape[0] for shape in shapes}) > 1:
        raise ValueError(
            "DeviceGroup: batches are split along their first axis, so its length must be the "
            f"same in all, but the shapes are {', '.join(map(str, shapes))}. Pass an argument "
            "that every member needs whole in shared="
        )
    return int(shapes[0][0])


def _product_operations(left: tuple[int, ...], right: tuple[int, ...]) -> int:
    """The multiply-adds of a product. Checking here names the whole operands, not their parts."""
    refusal = f"DeviceGroup.matmul: cannot multiply shapes {left} and {right}"
    if not left or not right or left[-1] != right[-min(len(right), 2)]:
        raise ValueError(f"{refusal}: the inner dimensions must be there and be equal")
    try:
        stack = np.broadcast_shapes(left[:-2], right[:-2])
    except ValueError:
        raise ValueError(f"{refusal}: the leading dimensions do not broadcast") from None
    return math.prod(stack + left[-2:]) * (right[-1] if len(right) > 1 else 1)


def _identity(function: Callable[..., Any]) -> Hashable:
    """What a function has in common with the same lambda or partial made for the next call."""
    if isinstance(function, functools.partial):
        return _identity(function.func)
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code or getattr(function, "__name__", None) or type(function).__qualname__


def _layout(argument: object, skipped_axes: int) -> Hashable:
    """What an argument's cost depends on: its shape, its type and where it has to come from."""
    if isinstance(argument, Batch):
        return argument.shape[skipped_axes:], argument.dtype, getattr(argument, "device", None)
    return None


def _uploaded(argument: object, member: Device) -> object:
    return asarray(argument, device=member) if isinstance(argument, np.ndarray) else argument
