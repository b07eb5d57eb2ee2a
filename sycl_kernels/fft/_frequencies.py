"""The frequencies of a spectrum's terms, and their order."""

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.arguments import to_integers
from sycl_kernels._array.creation.from_data import astype
from sycl_kernels._array.creation.ranges import arange
from sycl_kernels._array.manipulation.rearranging import roll
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes
from sycl_kernels._devices import DeviceLike


def fftfreq(
    n: int, d: float = 1.0, device: DeviceLike | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each term of `fft`, in cycles per unit of `d`.

    Args:
        n: The length of the signal.
        d: The distance between its samples.
        device: By default the current device.
        dtype: A real floating type. By default the device's default float.

    Returns:
        `n` frequencies: 0, the positive ones, and then the negative ones from the lowest.

    Raises:
        ValueError: `n` is negative, or not an integer.
        ZeroDivisionError: `n` or `d` is 0.
        TypeError: `dtype` is not a real floating type.

    Examples:
        >>> sk.fft.fftfreq(4, d=0.5).tolist()
        [0.0, 0.5, -1.0, -0.5]
    """
    n = _to_length(n, "fftfreq")
    cycles = ifftshift(arange(-(n // 2), n - n // 2, device=device))
    return _per_unit(cycles, n * d, dtype, "fftfreq")


def rfftfreq(
    n: int, d: float = 1.0, device: DeviceLike | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each term of `rfft`, in cycles per unit of `d`.

    Args:
        n: The length of the signal.
        d: The distance between its samples.
        device: By default the current device.
        dtype: A real floating type. By default the device's default float.

    Returns:
        `n // 2 + 1` frequencies, from 0 up.

    Raises:
        ValueError: `n` is negative, or not an integer.
        ZeroDivisionError: `n` or `d` is 0.
        TypeError: `dtype` is not a real floating type.

    Examples:
        >>> sk.fft.rfftfreq(4, d=0.5).tolist()
        [0.0, 0.5, 1.0]
    """
    n = _to_length(n, "rfftfreq")
    return _per_unit(arange(n // 2 + 1, device=device), n * d, dtype, "rfftfreq")


def _to_length(n: object, operation: str) -> int:
    if not isinstance(n, int | np.integer) or n < 0:
        raise ValueError(f"{operation}: n should be an integer of at least 1, not {n!r}")
    return int(n)


def _per_unit(cycles: Array, duration: float, dtype: DTypeLike | None, operation: str) -> Array:
    widest = dtypes.default_real(cycles.device)
    wanted = widest if dtype is None else _native.to_dtype(dtype)
    if wanted.kind != "f":
        raise TypeError(f"{operation}: frequencies need a real floating type, not {wanted}")
    if duration == 0:
        raise ZeroDivisionError(f"{operation}: neither n nor d may be 0")
    return astype(astype(cycles, widest) * (1 / float(duration)), wanted, copy=False)


@implements(np.fft.fftshift)
def fftshift(x: Array, axes: Axes | None = None) -> Array:
    """A spectrum with frequency 0 moved to the middle, so that the frequencies rise.

    Args:
        x: The spectrum, in the order that `fft` gives.
        axes: The axis or axes to shift. By default all of them.

    Returns:
        A new array of the shape of `x`.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.fft.fftshift(sk.asarray([0, 1, 2, -2, -1])).tolist()
        [-2, -1, 0, 1, 2]
    """
    return _roll_by_half(x, axes, 1, "fftshift")


@implements(np.fft.ifftshift)
def ifftshift(x: Array, axes: Axes | None = None) -> Array:
    """The inverse of `fftshift`, from which it differs for odd lengths.

    Args:
        x: The spectrum, with frequency 0 in the middle.
        axes: The axis or axes to shift. By default all of them.

    Returns:
        A new array of the shape of `x`.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.fft.ifftshift(sk.asarray([-2, -1, 0, 1, 2])).tolist()
        [0, 1, 2, -2, -1]
    """
    return _roll_by_half(x, axes, -1, "ifftshift")


def _roll_by_half(x: Array, axes: Axes | None, direction: int, operation: str) -> Array:
    x = _native.to_array(x, operation)
    given = range(x.ndim) if axes is None else to_integers(axes, f"{operation}: an axis")
    places = [_native.normalize_axis(axis, x.ndim, operation) for axis in given]
    return roll(x, [direction * (x.shape[place] // 2) for place in places], places)
