"""Numerical ranges, and the grids that they span."""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import is_scalar, to_integer
from sycl_kernels._array.creation.from_data import astype
from sycl_kernels._array.creation.from_shape import empty
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, DType, Usm
from sycl_kernels._devices import Device, DeviceLike, resolve

__all__ = ["arange", "linspace", "meshgrid"]


def _number(value: Any) -> Any:
    if not is_scalar(value):
        raise TypeError(f"the ends and the step of a range are single numbers, not {value!r}")
    return value.item() if hasattr(value, "item") else value


def _whole_if_possible(value: float) -> float:
    return int(value) if value % 1 == 0 else value


def _require_range(first: int, last: int, dtype: DType, operation: str) -> None:
    lowest, highest = dtypes.limits_of(dtype)
    if min(first, last) < lowest or max(first, last) > highest:
        raise OverflowError(f"{operation}: {first} to {last} is out of range for {dtype}")


def _integers(count: int, first: int, step: int, dtype: DType, device: Device, usm: Usm) -> Array:
    """`first + i * step`, exactly. The kernel's sums wrap, so a step of any size or sign works."""
    return _native.ramp(count, first % 2**64, step % 2**64, dtype, device.engine, usm)


@implements(np.arange)
def arange(
    start: float,
    stop: float | None = None,
    step: float | None = 1,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    usm_type: Usm = "device",
) -> Array:
    """Evenly spaced values from `start` up to, but without, `stop`.

    As in NumPy, an integer dtype truncates the first two values and keeps their difference.

    Args:
        start: The first value. Given alone it is `stop`, and the values start at 0.
        stop: The bound.
        step: The difference of neighbours.
        dtype: By default `int64` if all three are integers, and otherwise the default float.
        device: By default the current device.
        usm_type: The kind of memory: "device", "shared" or "host".

    Returns:
        A vector of `ceil((stop - start) / step)` values, or an empty one.

    Raises:
        ValueError: `step` is 0, or a number is not finite.
        OverflowError: An integer dtype cannot hold the values.
        TypeError: More than two booleans are asked for.

    Examples:
        >>> sk.arange(10, 0, -3).tolist()
        [10, 7, 4, 1]
    """
    first, end = (0, _number(start)) if stop is None else (_number(start), _number(stop))
    step, target = 1 if step is None else _number(step), resolve(device)
    if step == 0 or not (math.isfinite(first) and math.isfinite(end) and math.isfinite(step)):
        raise ValueError(f"arange: cannot count from {first} to {end} in steps of {step}")
    if dtype is None:
        is_whole = isinstance(first + end + step, int)
        dtype = dtypes.int64 if is_whole else dtypes.default_real(target)
    dtype = _native.to_dtype(dtype)
    if dtype.kind in "iu" and not isinstance(first + end + step, int):
        first, end, step = map(_whole_if_possible, (first, end, step))

    is_whole = isinstance(first + end + step, int)
    count = max(0, -((first - end) // step) if is_whole else math.ceil((end - first) / step))
    if dtype.kind in "iu":
        first, step = int(first), int(first + step) - int(first)
        if count:
            _require_range(first, first + (count - 1) * step, dtype, "arange")
        return _integers(count, first, step, dtype, target, usm_type)
    if dtype.kind == "b" and count > 2:
        raise TypeError(f"arange: there are not {count} booleans; count in an integer dtype")
    return _native.ramp(count, first, step if count > 1 else 0, dtype, target.engine, usm_type)


@implements(np.linspace, when=lambda start, stop, *_, **__: is_scalar(start) and is_scalar(stop))
def linspace(
    start: complex,
    stop: complex,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """So many evenly spaced values from `start` to `stop`.

    An integer dtype rounds them down. Integers too large for a float are worked out exactly.

    Args:
        start: The first value.
        stop: The last value.
        num: How many values.
        endpoint: If False, the values end one step short of `stop`.
        dtype: By default the floating-point type of `start` and `stop`.
        device: By default the current device.

    Returns:
        A vector of `num` values.

    Raises:
        ValueError: `num` is negative.
        OverflowError: An integer dtype cannot hold the values.
        TypeError: An end is complex and `dtype` real.

    Examples:
        >>> sk.linspace(0, 1, 5).tolist()
        [0.0, 0.25, 0.5, 0.75, 1.0]
    """
    num, endpoint, target = to_integer(num, "linspace: num"), bool(endpoint), resolve(device)
    if num < 0:
        raise ValueError(f"linspace: cannot make {num} values")
    if dtype is None:
        ends = tuple(getattr(end, "dtype", end) for end in (start, stop))
        dtype = dtypes.held_by(target, _native.result_type((*ends, 1.0), dtypes.float64))
    start, stop, dtype = _number(start), _number(stop), _native.to_dtype(dtype)
    if dtype.kind == "c":
        result = empty(num, dtype, device=target)
        part = result.real.dtype
        result.real = _real_line(start.real, stop.real, num, endpoint, part, target)
        result.imag = _real_line(start.imag, stop.imag, num, endpoint, part, target)
        return result
    if start.imag or stop.imag:
        raise TypeError(f"linspace: {dtype} cannot hold the values from {start} to {stop}")
    line = _integer_line if dtype.kind in "iu" else _real_line
    return line(start.real, stop.real, num, endpoint, dtype, target)


def _real_line(
    start: float, stop: float, num: int, endpoint: bool, dtype: DType, device: Device
) -> Array:
    steps = max(num - endpoint, 1)
    step = 0.0 if start == stop else (stop - start) / steps
    if math.isinf(step):
        step = stop / steps - start / steps if num > 1 else 0.0
    result = _native.ramp(num, float(start), step, dtype, device.engine, "device")
    if endpoint and num > 1:
        result[-1] = stop
    return result


def _integer_line(
    start: float, stop: float, num: int, endpoint: bool, dtype: DType, device: Device
) -> Array:
    first, span, steps = math.floor(start), math.floor(stop) - math.floor(start), num - endpoint
    steps = max(steps, 1)
    if num:
        _require_range(first, first + span * (num - 1) // steps, dtype, "linspace")
    real = dtypes.default_real(device)
    if abs(start) + abs(stop) < 2 ** (np.finfo(real).nmant + 1):
        return astype(functions.floor(_real_line(start, stop, num, endpoint, real, device)), dtype)

    # Value i is first + i * whole + i * rest // steps. That last product may pass 64 bits, so
    # floats estimate the quotient, and the remainder, which is small, corrects it.
    whole, rest = divmod(span, steps)
    carry = astype(_native.ramp(num, 0.0, rest / steps, real, device.engine, "device"), "int64")
    carry += (_integers(num, 0, rest, dtypes.int64, device, "device") - carry * steps) // steps
    return _integers(num, first, whole, dtype, device, "device") + astype(carry, dtype)


def meshgrid(*xi: Array, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """The coordinates of every point of the grid that some vectors span.

    Args:
        *xi: The coordinates along each axis.
        indexing: "ij" gives vector `i` axis `i`. "xy" swaps the first two axes, as an image does.

    Returns:
        A new array for each vector, all of the grid's shape.

    Raises:
        ValueError: `indexing` is neither.

    Examples:
        >>> x, y = sk.meshgrid(sk.arange(3), sk.arange(2))
        >>> x.tolist(), y.tolist()
        ([[0, 1, 2], [0, 1, 2]], [[0, 0, 0], [1, 1, 1]])
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing is 'xy' or 'ij', not {indexing!r}")
    vectors = [_native.to_array(x, "meshgrid") for x in xi]
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shape = [vectors[axis].size for axis in axes]
    grids = []
    for x, axis in zip(vectors, axes, strict=True):
        along = _native.reshape(x, [x.size] + [1] * (len(axes) - 1 - axis), None)
        grids.append(_native.copy(_native.broadcast_to(along, shape), x.dtype))
    return grids


@implements(np.meshgrid)
def _numpy_meshgrid(*xi: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """NumPy gives a tuple, where the standard has a list."""
    return tuple(meshgrid(*xi, indexing=indexing))
