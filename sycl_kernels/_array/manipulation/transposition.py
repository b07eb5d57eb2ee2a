"""Putting the axes in another order."""

from collections.abc import Sequence

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes
from sycl_kernels._native import normalize_axes, normalize_axis, to_array

__all__ = ["matrix_transpose", "moveaxis", "permute_dims", "swapaxes"]


@implements(np.transpose)
def permute_dims(a: Array, axes: Sequence[int] | None = None) -> Array:
    """The array with its axes in another order. NumPy also calls it `transpose`.

    Args:
        a: The array.
        axes: Axis `i` of the result is axis `axes[i]` of `a`. By default they are reversed.

    Returns:
        A view.

    Raises:
        ValueError: `axes` does not name each axis once.

    Examples:
        >>> sk.permute_dims(sk.ones((2, 3, 4)), (1, 2, 0)).shape
        (3, 4, 2)
    """
    a = to_array(a, "permute_dims")
    return a.T if axes is None else _native.permute(a, axes)


@implements(np.matrix_transpose)
def matrix_transpose(x: Array, /) -> Array:
    """The transpose of each matrix, which is also `x.mT`.

    Args:
        x: A matrix or a stack of them.

    Returns:
        A view with the last two axes swapped.

    Raises:
        ValueError: `x` has fewer than two dimensions.

    Examples:
        >>> sk.matrix_transpose(sk.ones((5, 2, 3))).shape
        (5, 3, 2)
    """
    x = to_array(x, "matrix_transpose")
    if x.ndim < 2:
        raise ValueError(f"matrix_transpose: needs at least 2 dimensions, not shape {x.shape}")
    return _native.permute(x, (*range(x.ndim - 2), -1, -2))


@implements(np.moveaxis)
def moveaxis(a: Array, source: Axes, destination: Axes) -> Array:
    """The array with some axes moved, and the others in their old order.

    Args:
        a: The array.
        source: The axis, or axes, to move.
        destination: Where each goes.

    Returns:
        A view.

    Raises:
        ValueError: The two differ in length, or an axis repeats or is out of range.

    Examples:
        >>> sk.moveaxis(sk.ones((2, 3, 4)), 0, -1).shape
        (3, 4, 2)
    """
    a = to_array(a, "moveaxis")
    sources = normalize_axes(source, a.ndim, "moveaxis")
    destinations = normalize_axes(destination, a.ndim, "moveaxis")
    if len(sources) != len(destinations):
        raise ValueError(f"moveaxis: cannot move the axes {source} to {destination}")
    order = [axis for axis in range(a.ndim) if axis not in sources]
    for place, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(place, axis)
    return _native.permute(a, order)


@implements(np.swapaxes)
def swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    """The array with two axes swapped.

    Args:
        a: The array.
        axis1: One axis.
        axis2: The other.

    Returns:
        A view.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.swapaxes(sk.ones((2, 3, 4)), 0, 2).shape
        (4, 3, 2)
    """
    a = to_array(a, "swapaxes")
    order = list(range(a.ndim))
    first = normalize_axis(axis1, a.ndim, "swapaxes")
    second = normalize_axis(axis2, a.ndim, "swapaxes")
    order[first], order[second] = second, first
    return _native.permute(a, order)
