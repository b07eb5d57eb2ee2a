"""Reading operands as NumPy's `linalg` does, and stacks with one leading axis."""

import math

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.creation.from_data import asarray, astype, beside
from sycl_kernels._array.mathematics import extrema, sums
from sycl_kernels._array.types import Array, Axes, DType

_REAL_TYPES: dict[DType, DType] = {
    dtypes.complex64: dtypes.float32,
    dtypes.complex128: dtypes.float64,
}


def arrays(*operands: object) -> list[Array]:
    """Host data goes to the device of the first that is on one."""
    first = next((x for x in operands if isinstance(x, Array)), None)
    if first is None:
        first = asarray(operands[0])
        operands = first, *operands[1:]
    return [beside(first, x) for x in operands]


def inexact(x: Array) -> Array:
    return x if x.dtype.kind in "fc" else astype(x, dtypes.default_real(x.device))


def matrices(a: object, name: str, square: bool = False) -> Array:
    """A matrix or a stack, in one of LAPACK's four types."""
    x = a if isinstance(a, Array) else asarray(a)
    require_matrices(x, name, square)
    return _computable(x, name)


def require_matrices(x: Array, name: str, square: bool) -> None:
    if x.ndim < 2:
        raise LinAlgError(
            f"{name}: {x.ndim}-dimensional array given. Array must be at least two-dimensional"
        )
    if square and x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"{name}: Last 2 dimensions of the array must be square, not {x.shape}")


def system(a: object, b: object, name: str, square: bool = True) -> tuple[Array, Array]:
    """Matrices and their right-hand sides, in one type."""
    left, right = arrays(a, b)
    if left.device != right.device:
        raise ValueError(
            f"{name}: the operands are on {left.device} and {right.device}; use to_device"
        )
    left, right = matrices(left, name, square), _computable(right, name)
    if left.dtype is right.dtype:
        return left, right
    dtype = np.promote_types(left.dtype, right.dtype)
    return astype(left, dtype, copy=False), astype(right, dtype, copy=False)


def _computable(x: Array, name: str) -> Array:
    if x.dtype is dtypes.float16:
        raise TypeError(f"{name}: array type float16 is unsupported in linalg; use astype(float32)")
    return inexact(x)


def stacked(a: Array) -> Array:
    shape = a.shape
    if len(shape) == 3:
        return a
    return _native.reshape(a, (math.prod(shape[:-2]), *shape[-2:]), None)


def unstacked(x: Array, a: Array) -> Array:
    """A result for `stacked(a)`, with the leading axes of `a`."""
    return x if a.ndim == 3 else _native.reshape(x, a.shape[:-2] + x.shape[1:], None)


def new(like: Array, shape: tuple[int, ...], dtype: DType | None = None) -> Array:
    dtype = like.dtype if dtype is None else dtype
    return _native.empty(shape, dtype, like.device.engine, like.usm_type)


def filled(like: Array, shape: tuple[int, ...], value: float, dtype: DType | None = None) -> Array:
    result = new(like, shape, dtype)
    result[...] = value
    return result


def identities(like: Array, rows: int, columns: int) -> Array:
    """One for each matrix of `like`."""
    result = filled(like, (*like.shape[:-2], rows, columns), 0)
    _native.linalg.diagonal(result)[...] = 1
    return result


def real_type(x: Array) -> DType:
    return _REAL_TYPES.get(x.dtype, x.dtype)


def conjugated(x: Array) -> Array:
    return functions.conj(x) if x.dtype.kind == "c" else x


def adjoint(x: Array) -> Array:
    return conjugated(x).mT


def sum_of_squares(x: Array, axis: Axes | None, keepdims: bool = False) -> Array:
    """In one pass, and in float32 for float16."""
    if x.dtype.kind == "c":
        return sum_of_squares(x.real, axis, keepdims) + sum_of_squares(x.imag, axis, keepdims)
    if x.dtype is dtypes.float16:
        x = astype(x, dtypes.float32)
    return _native.squared_deviation(x, filled(x, (), 0), axis, keepdims, 0)


def largest(moduli: Array, axis: Axes | None, keepdims: bool = False) -> Array:
    """That of none is 0."""
    return (extrema.max if moduli.size else sums.sum)(moduli, axis, keepdims=keepdims)
