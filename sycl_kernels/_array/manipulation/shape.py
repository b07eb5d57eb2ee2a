"""Changing an array's shape, or its number of dimensions."""

import math

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.arguments import along, to_integers
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes, Shape
from sycl_kernels._native import normalize_axes, to_array

__all__ = ["broadcast_arrays", "broadcast_to", "expand_dims", "ravel", "reshape", "squeeze"]


@implements(np.shape)
def _shape(a: Array) -> tuple[int, ...]:
    return a.shape


@implements(np.ndim)
def _ndim(a: Array) -> int:
    return a.ndim


@implements(np.size)
def size(a: Array, axis: Axes | None = None, *, operation: str = "size") -> int:
    """How many elements lie along the axes, by default all of them."""
    if axis is None:
        return a.size
    return math.prod(map(a.shape.__getitem__, normalize_axes(axis, a.ndim, operation)))


@implements(np.reshape)
def reshape(a: Array, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """The same elements, in C order, under another shape.

    Args:
        a: The array.
        shape: The new extents. One may be -1, and is then worked out.
        copy: True always copies and False never does. By default it copies only if it must.

    Returns:
        A view if the strides of `a` allow one, and otherwise a copy.

    Raises:
        ValueError: The sizes differ, or a copy is needed and `copy` is False.

    Examples:
        >>> sk.reshape(sk.arange(4), (2, -1)).tolist()
        [[0, 1], [2, 3]]
    """
    return _native.reshape(to_array(a, "reshape"), shape, None if copy is None else bool(copy))


@implements(np.ravel)
def ravel(a: Array) -> Array:
    """The elements as a contiguous vector, in C order.

    Args:
        a: The array.

    Returns:
        A view if `a` is C-contiguous, and otherwise a copy.

    Examples:
        >>> sk.ravel(sk.asarray([[1, 2], [3, 4]]).T).tolist()
        [1, 3, 2, 4]
    """
    return _native.reshape(_native.contiguous(to_array(a, "ravel")), -1, False)


@implements(np.broadcast_to)
def broadcast_to(array: Array, shape: Shape) -> Array:
    """The array repeated to fill a shape, without a copy.

    Args:
        array: The array. Its axes of extent 1 stretch, and new ones go in front.
        shape: The shape of the result.

    Returns:
        A view, which is read-only if anything repeats.

    Raises:
        ValueError: The array does not broadcast to the shape.

    Examples:
        >>> sk.broadcast_to(sk.arange(2), (2, 2)).tolist()
        [[0, 1], [0, 1]]
    """
    return _native.broadcast_to(to_array(array, "broadcast_to"), shape)


def broadcast_arrays(*args: Array) -> list[Array]:
    """The arrays broadcast against each other.

    Args:
        *args: The arrays.

    Returns:
        A view of each, all of one shape. A view is read-only if anything in it repeats.

    Raises:
        ValueError: The shapes do not broadcast together.

    Examples:
        >>> [x.shape for x in sk.broadcast_arrays(sk.ones((2, 1)), sk.ones(3))]
        [(2, 3), (2, 3)]
    """
    members = [to_array(x, "broadcast_arrays") for x in args]
    shape = np.broadcast_shapes(*(x.shape for x in members))
    return [_native.broadcast_to(x, shape) for x in members]


@implements(np.broadcast_arrays)
def _numpy_broadcast_arrays(*args: Array) -> tuple[Array, ...]:
    """NumPy gives a tuple, where the standard has a list."""
    return tuple(broadcast_arrays(*args))


@implements(np.expand_dims)
def expand_dims(a: Array, axis: Axes = 0) -> Array:
    """The array with new axes of extent 1.

    Args:
        a: The array.
        axis: The place, or places, of the new axes in the result.

    Returns:
        A view.

    Raises:
        numpy.exceptions.AxisError: A place is out of range.

    Examples:
        >>> sk.expand_dims(sk.ones(3), (0, -1)).shape
        (1, 3, 1)
    """
    places = to_integers(axis, "expand_dims: an axis")
    a = to_array(a, "expand_dims")
    for place in sorted(normalize_axes(places, a.ndim + len(places), "expand_dims")):
        a = a[along(place, None)]
    return a


@implements(np.squeeze)
def squeeze(a: Array, axis: Axes | None = None) -> Array:
    """The array without some axes of extent 1.

    Args:
        a: The array.
        axis: The axes to drop. By default all those of extent 1.

    Returns:
        A view.

    Raises:
        ValueError: A given axis has another extent.

    Examples:
        >>> sk.squeeze(sk.ones((1, 3, 1))).shape
        (3,)
    """
    a = to_array(a, "squeeze")
    shape = a.shape
    if axis is None:
        axis = [place for place, extent in enumerate(shape) if extent == 1]
    axes = normalize_axes(axis, len(shape), "squeeze")
    if any(shape[place] != 1 for place in axes):
        raise ValueError(f"squeeze: axis {axis} of shape {shape} does not have extent 1")
    return a[*(0 if place in axes else slice(None) for place in range(len(shape))), ...]
