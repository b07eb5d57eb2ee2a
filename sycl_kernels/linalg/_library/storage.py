"""LAPACK works in place, on matrices that are packed by columns. They lie in device memory."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.creation.from_data import asnumpy
from sycl_kernels._array.types import Array, DType
from sycl_kernels._native.linalg import diagonal
from sycl_kernels.linalg._operands import real_type, sum_of_squares


def empty(like: Array, shape: tuple[int, ...], dtype: DType) -> Array:
    return _native.empty(shape, dtype, like.device.engine, "device")


def empty_packed(like: Array, rows: int, columns: int) -> Array:
    """A packed matrix for each of `like`, with no values yet."""
    return empty(like, (len(like), columns, rows), like.dtype).mT


def packed_identities(like: Array, order: int) -> Array:
    result = empty_packed(like, order, order)
    result[...] = 0
    diagonal(result)[...] = 1
    return result


def packed(a: Array) -> Array:
    copy = empty_packed(a, *a.shape[1:])
    copy[...] = a
    return copy


def lower_triangle(a: Array) -> Array:
    """A packed copy with zeros above the diagonal."""
    return _native.triangle(a.mT, 0, False).mT


def with_real_diagonal(work: Array) -> Array:
    """LAPACK ignores the imaginary parts of a Hermitian diagonal, but not every library does."""
    if work.dtype.kind == "c":
        diagonal(work).imag[...] = 0
    return work


def parts(x: Array) -> Array:
    """A view of the real and imaginary parts, side by side along a contiguous last axis."""
    return _native.reinterpret(x, real_type(x))


def frobenius_norm(x: Array) -> Array:
    """Of each matrix, which must be of moderate size."""
    return functions.sqrt(sum_of_squares(x, (1, 2)))


def result(x: Array, operand: Array) -> Array:
    """`x`, in the operand's kind of memory."""
    return _native.to_device(x, operand.device.engine, operand.usm_type)


def any_set(flags: Array) -> bool:
    """Reads a status for each matrix, and so waits for the device."""
    return bool(np.count_nonzero(asnumpy(flags)))
