"""Contractions other than `matmul`."""

import math
import operator
from collections.abc import Sequence

from sycl_kernels._array import functions
from sycl_kernels._array.manipulation import moveaxis, permute_dims, reshape
from sycl_kernels._array.types import Array, Axes
from sycl_kernels._native import normalize_axes, to_array
from sycl_kernels._native.blas import matmul

__all__ = ["tensordot", "vecdot"]


def tensordot(x1: Array, x2: Array, /, axes: int | Sequence[Axes] = 2) -> Array:
    """The sum of products over the last `axes` axes of `x1` and the first of `x2`, or a pair."""
    x1, x2 = to_array(x1, "tensordot"), to_array(x2, "tensordot")
    if not isinstance(axes, Sequence):
        if operator.index(axes) < 0:
            raise ValueError(f"tensordot: cannot sum over {axes} axes")
        axes = range(-axes, 0), range(axes)
    summed1, summed2 = (
        normalize_axes(given, x.ndim, "tensordot") for x, given in zip((x1, x2), axes, strict=True)
    )
    depth = [x1.shape[axis] for axis in summed1]
    if depth != [x2.shape[axis] for axis in summed2]:
        raise ValueError(
            f"tensordot: axes {summed1} of {x1.shape} and {summed2} of {x2.shape} differ"
        )
    kept1 = [axis for axis in range(x1.ndim) if axis not in summed1]
    kept2 = [axis for axis in range(x2.ndim) if axis not in summed2]
    rows, columns = [x1.shape[axis] for axis in kept1], [x2.shape[axis] for axis in kept2]
    left = reshape(permute_dims(x1, (*kept1, *summed1)), (math.prod(rows), math.prod(depth)))
    right = reshape(permute_dims(x2, (*summed2, *kept2)), (math.prod(depth), math.prod(columns)))
    return reshape(matmul(left, right), rows + columns)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The dot products of the vectors along an axis, with those of `x1` conjugated."""
    x1, x2 = to_array(x1, "vecdot"), to_array(x2, "vecdot")
    left, right = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if left.shape[-1] != right.shape[-1]:
        raise ValueError(f"vecdot: shapes {x1.shape} and {x2.shape} differ along axis {axis}")
    if left.dtype.kind == "c":
        left = functions.conj(left)
    return matmul(left[..., None, :], right[..., None])[..., 0, 0]
