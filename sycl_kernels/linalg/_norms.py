"""Norms of vectors and matrices."""

import math
from typing import Any

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import to_integers
from sycl_kernels._array.creation.from_data import asarray, astype
from sycl_kernels._array.manipulation.shape import expand_dims
from sycl_kernels._array.manipulation.transposition import moveaxis
from sycl_kernels._array.mathematics import extrema, sums
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes
from sycl_kernels.linalg._decompositions import svdvals
from sycl_kernels.linalg._operands import inexact, largest, sum_of_squares


@implements(np.linalg.norm)
def norm(
    x: Array, ord: float | str | None = None, axis: Axes | None = None, keepdims: bool = False
) -> Array:
    """A norm of vectors or of matrices.

    Args:
        x: An array.
        ord: As in `vector_norm` or `matrix_norm`. By default, the root of the sum of squares.
        axis: One axis for vectors, or two for matrices. By default, all.
        keepdims: Whether those axes stay, with extent 1.

    Returns:
        A real array.

    Raises:
        ValueError: The order does not suit the number of axes.

    Examples:
        >>> float(sk.linalg.norm(sk.asarray([3.0, 4.0])))
        5.0
    """
    x = inexact(asarray(x))
    if axis is None and ord is None:
        return _vector_norm(x, None, keepdims, 2)
    given = range(x.ndim) if axis is None else to_integers(axis, "norm: axis")
    axes = _native.normalize_axes(given, x.ndim, "norm")
    if len(axes) == 1:
        return _vector_norm(x, axes, keepdims, 2 if ord is None else ord)
    if len(axes) != 2:
        raise ValueError(f"norm: Improper number of dimensions to norm, {len(axes)}; give 1 or 2")
    result = _matrix_norm(moveaxis(x, axes, (-2, -1)), "fro" if ord is None else ord)
    return expand_dims(result, axes) if keepdims else result


@implements(np.linalg.vector_norm)
def vector_norm(
    x: Array, /, *, axis: Axes | None = None, keepdims: bool = False, ord: float = 2
) -> Array:
    """`sum(abs(x) ** ord) ** (1 / ord)`.

    Args:
        x: An array.
        axis: The axes that make up each vector. By default, all.
        keepdims: Whether those axes stay, with extent 1.
        ord: Any number. `inf` gives the largest modulus, `-inf` the least, and 0 counts non-zeros.

    Returns:
        A real array.

    Examples:
        >>> sk.linalg.vector_norm(sk.asarray([[3.0, -4.0], [0.0, 1.0]]), axis=1, ord=1).tolist()
        [7.0, 1.0]
    """
    return _vector_norm(inexact(asarray(x)), axis, keepdims, 2 if ord is None else ord)


@implements(np.linalg.matrix_norm)
def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: float | str = "fro") -> Array:
    """A norm of each matrix.

    Args:
        x: Matrices.
        keepdims: Whether the last two axes stay, with extent 1.
        ord: "fro" for the root of the sum of squares, "nuc" for the sum of the singular values,
            and 2 for their largest. 1 is the largest sum of moduli in a column, and `inf` in a row.
            A negative order gives the least instead.

    Returns:
        A real array.

    Examples:
        >>> float(sk.linalg.matrix_norm(sk.asarray([[1.0, -2.0], [3.0, 4.0]]), ord=1))
        6.0
    """
    return norm(x, ord, (-2, -1), keepdims)


def _vector_norm(x: Array, axis: Axes | None, keepdims: bool, order: Any) -> Array:
    if isinstance(order, str):
        raise ValueError(f"norm: Invalid norm order {order!r} for vectors; give a number")
    if order == 2:
        root = functions.sqrt(sum_of_squares(x, axis, keepdims))
        return astype(root, x.dtype) if x.dtype is dtypes.float16 else root
    moduli = functions.abs(x)
    if order == math.inf:
        return largest(moduli, axis, keepdims)
    if order == -math.inf:
        return extrema.min(moduli, axis, keepdims=keepdims)
    if order == 0:
        return astype(sums.sum(moduli != 0, axis, keepdims=keepdims), moduli.dtype)
    if order == 1:
        return sums.sum(moduli, axis, keepdims=keepdims)
    return sums.sum(moduli ** float(order), axis, keepdims=keepdims) ** (1 / float(order))


def _matrix_norm(x: Array, order: Any) -> Array:
    order = order.lower() if isinstance(order, str) else order
    if order in ("fro", "f"):
        return _vector_norm(x, (-2, -1), False, 2)
    if order == "nuc":
        return sums.sum(svdvals(x), -1)
    if order in (2, -2):
        values = svdvals(x)
    elif order in (1, -1, math.inf, -math.inf):
        values = sums.sum(functions.abs(x), -2 if abs(order) == 1 else -1)
    else:
        raise ValueError(
            f"norm: Invalid norm order for matrices, {order!r}; give 'fro', 'nuc', ±1, ±2 or ±inf"
        )
    return largest(values, -1, False) if order > 0 else extrema.min(values, -1)
