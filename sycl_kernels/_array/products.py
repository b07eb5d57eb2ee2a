"""Matrix and vector products, all made of the native `matmul`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.arguments import deliver, is_scalar, to_integer
from sycl_kernels._array.creation.from_data import beside
from sycl_kernels._array.manipulation.shape import reshape
from sycl_kernels._array.manipulation.transposition import moveaxis, permute_dims
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes, Operand
from sycl_kernels._native import normalize_axes, to_array

__all__ = ["dot", "matmul", "tensordot", "vecdot"]


@implements(np.matmul)
def matmul(x1: Array, x2: Array, /, out: Array | None = None) -> Array:
    """The matrix product, as in NumPy. `x1 @ x2` is the same.

    Integer products are exact, and wrap. `sycl_kernels.blas` chooses the library.

    Args:
        x1: A vector, a matrix, or a stack of matrices whose leading axes broadcast.
        x2: Another.
        out: Where the result goes. It may overlap the operands.

    Returns:
        The product, in the type that the operands promote to.

    Raises:
        ValueError: If the shapes or the devices do not fit.

    Examples:
        >>> sk.matmul(sk.asarray([[1, 2], [3, 4]]), sk.asarray([1, 1])).tolist()
        [3, 7]
    """
    return _native.blas.matmul(x1, x2, out)


@implements(np.dot)
def dot(a: Operand, b: Operand, out: Array | None = None) -> Array:
    """The sum of products over the last axis of `a` and the second to last, or only, of `b`.

    Args:
        a: An array. Host data is copied to the device of `b`.
        b: Likewise. If either has no dimensions, the two are multiplied.
        out: An array to hold the result.

    Returns:
        A new array with the other axes of `a` and then those of `b`, or `out`.

    Raises:
        ValueError: The two axes differ in extent.

    Examples:
        >>> sk.dot(sk.asarray([[1, 2], [3, 4]]), sk.asarray([1, 10])).tolist()
        [21, 43]
    """
    left = beside(b, a) if isinstance(b, Array) else to_array(a, "dot")
    right = beside(left, b)
    if left.ndim == 0 or right.ndim == 0:
        return functions.multiply(left, right, out=out)
    if right.ndim <= 2:
        return matmul(left, right, out)
    return deliver(tensordot(left, right, (-1, -2)), out, "dot")


@implements(np.tensordot)
def tensordot(a: Array, b: Array, axes: int | Sequence[Axes] = 2) -> Array:
    """The sum of products over some axes of each array.

    Args:
        a: An array.
        b: Another.
        axes: A count of the last axes of `a` and the first of `b`, or a pair that names them.

    Returns:
        A new array with the other axes of `a` and then those of `b`.

    Raises:
        ValueError: The summed axes differ in extent, or one is out of range.

    Examples:
        >>> sk.tensordot(sk.ones((2, 3, 4)), sk.ones((4, 3, 5)), ((1, 2), (1, 0))).shape
        (2, 5)
    """
    a, b = to_array(a, "tensordot"), to_array(b, "tensordot")
    pair: Any = axes
    if is_scalar(axes):
        if (count := to_integer(pair, "tensordot: axes")) < 0:
            raise ValueError(f"tensordot: cannot sum over {count} axes")
        pair = range(-count, 0), range(count)
    summed_a, summed_b = (
        normalize_axes(given, x.ndim, "tensordot") for x, given in zip((a, b), pair, strict=True)
    )
    depth = [a.shape[axis] for axis in summed_a]
    if depth != [b.shape[axis] for axis in summed_b]:
        raise ValueError(
            f"tensordot: axes {summed_a} of {a.shape} and {summed_b} of {b.shape} differ"
        )
    kept_a = [axis for axis in range(a.ndim) if axis not in summed_a]
    kept_b = [axis for axis in range(b.ndim) if axis not in summed_b]
    rows, columns = [a.shape[axis] for axis in kept_a], [b.shape[axis] for axis in kept_b]
    left = reshape(permute_dims(a, (*kept_a, *summed_a)), (math.prod(rows), math.prod(depth)))
    right = reshape(permute_dims(b, (*summed_b, *kept_b)), (math.prod(depth), math.prod(columns)))
    return reshape(matmul(left, right), rows + columns)


@implements(np.vecdot)
def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The dot products of the vectors along an axis, with those of `x1` conjugated.

    Args:
        x1: An array.
        x2: Another. Their other axes broadcast together.
        axis: The axis of each that holds the vectors.

    Returns:
        A new array without that axis.

    Raises:
        ValueError: The vectors differ in length, or the axis is out of range.

    Examples:
        >>> sk.vecdot(sk.asarray([[1, 2], [3, 4]]), sk.asarray([1, 10])).tolist()
        [21, 43]
    """
    x1, x2 = to_array(x1, "vecdot"), to_array(x2, "vecdot")
    left, right = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"vecdot: shapes {x1.shape} and {x2.shape} differ along axis {axis}")
    if left.dtype.kind == "c":
        left = functions.conj(left)
    return matmul(left[..., None, :], right[..., None])[..., 0, 0]
