"""Truth testing, and equality with what is neither an array nor a number."""

import numbers
from collections.abc import Sequence
from types import NotImplementedType

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.arguments import deliver
from sycl_kernels._array.creation.from_shape import full_like
from sycl_kernels._array.creation.ranges import arange
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes
from sycl_kernels._native import Reduction, to_array

__all__ = ["all", "any"]


@implements(np.all)
def all(
    a: Array, axis: Axes | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """Whether no element is zero.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        out: An array to hold the result.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new boolean array, or `out`. It is True where there are no elements.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.all(sk.asarray([[1, 0], [1, 1]]), axis=1).tolist()
        [False, True]
    """
    return deliver(_native.reduce(Reduction.all, to_array(a, "all"), axis, keepdims), out, "all")


@implements(np.any)
def any(
    a: Array, axis: Axes | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """Whether some element is not zero.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        out: An array to hold the result.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new boolean array, or `out`. It is False where there are no elements.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.any(sk.asarray([[1, 0], [0, 0]]), axis=1).tolist()
        [True, False]
    """
    return deliver(_native.reduce(Reduction.any, to_array(a, "any"), axis, keepdims), out, "any")


def equality(x: Array, other: object, equal: bool) -> Array | NotImplementedType:
    """`x == other`, or `!=`. Left to Python, it would compare identities and give one boolean."""
    has_no_opinion = type(other).__eq__ is object.__eq__ and not hasattr(other, "__array__")
    if other is None or has_no_opinion or isinstance(other, str | bytes):
        return full_like(x, not equal, dtypes.bool)
    if isinstance(other, range):
        values = arange(other.start, other.stop, other.step, device=x.device)
        return x == values if equal else x != values
    is_data = isinstance(other, Sequence | numbers.Number) or hasattr(other, "__array_interface__")
    if is_data and not hasattr(other, "__array_ufunc__"):
        raise TypeError(
            f"{'equal' if equal else 'not_equal'}: expected an array on a device or a number, not "
            f"{type(other).__name__}; convert it with sycl_kernels.asarray"
        )
    return NotImplemented  # type: ignore[no-any-return]
