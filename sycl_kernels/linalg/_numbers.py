"""The numbers that describe a matrix: determinant, condition, rank, diagonal and trace."""

import math
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions, logic
from sycl_kernels._array.arguments import to_integer
from sycl_kernels._array.creation.from_data import asarray, astype, beside
from sycl_kernels._array.mathematics import sums
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels._pickling import record
from sycl_kernels.linalg import _routes
from sycl_kernels.linalg._decompositions import svd, svdvals
from sycl_kernels.linalg._equations import inv
from sycl_kernels.linalg._norms import matrix_norm
from sycl_kernels.linalg._operands import (
    filled,
    identities,
    matrices,
    real_type,
    stacked,
    unstacked,
)
from sycl_kernels.linalg._scaling import moderating


@record("linalg.SlogdetResult")
class SlogdetResult(NamedTuple):
    """What `slogdet` returns: the determinant is `sign * exp(logabsdet)`."""

    sign: Array
    logabsdet: Array


@implements(np.linalg.det)
def det(a: Array) -> Array:
    """The determinant.

    Args:
        a: Square matrices.

    Returns:
        A number for each.

    Examples:
        >>> float(sk.linalg.det(sk.asarray([[1.0, 2.0], [4.0, 2.0]])))
        -6.0
    """
    a = matrices(a, "det", square=True)
    return unstacked(_routes.det(stacked(a)), a) if a.size else filled(a, a.shape[:-2], 1)


@implements(np.linalg.slogdet)
def slogdet(a: Array) -> SlogdetResult:
    """The determinant's sign and logarithm, which do not overflow.

    Args:
        a: Square matrices.

    Returns:
        A `SlogdetResult`. The sign has modulus 1, and a singular matrix gives 0 and `-inf`.

    Examples:
        >>> [float(x) for x in sk.linalg.slogdet(sk.zeros((3, 3)))]
        [0.0, -inf]
    """
    a = matrices(a, "slogdet", square=True)
    if a.size == 0:
        return SlogdetResult(filled(a, a.shape[:-2], 1), filled(a, a.shape[:-2], 0, real_type(a)))
    sign, logarithm = _routes.slogdet(stacked(a))
    return SlogdetResult(unstacked(sign, a), unstacked(logarithm, a))


@implements(np.linalg.cond)
def cond(x: Array, p: float | str | None = None) -> Array:
    """The condition number: the norm of a matrix times that of its inverse.

    Args:
        x: Matrices, which must be square unless `p` is 2 or -2.
        p: An order of `matrix_norm`. By default, 2.

    Returns:
        A real number for each: `inf` if it is singular or infinite, and NaN if it holds one.

    Examples:
        >>> float(sk.linalg.cond(sk.asarray([[4.0, 0.0], [0.0, 0.5]])))
        8.0
    """
    x = matrices(x, "cond", square=p not in (None, 2, -2))
    if 0 in x.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    has_nan = logic.any(functions.isnan(x), (-2, -1))
    x, is_bad = x * moderating(x, (-2, -1)), ~logic.all(functions.isfinite(x), (-2, -1))
    if p not in (None, 2, -2):
        is_bad = is_bad | (slogdet(x).sign == 0)
    x = functions.where(is_bad[..., None, None], identities(x, *x.shape[-2:]), x)
    if p is None or p in (2, -2):
        s = svdvals(x)
        ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
    else:
        ratio = matrix_norm(x, ord=p) * matrix_norm(inv(x), ord=p)
    ratio = functions.where(is_bad | functions.isnan(ratio), math.inf, ratio)
    return functions.where(has_nan, math.nan, ratio)


@implements(np.linalg.matrix_rank)
def matrix_rank(
    A: Array,
    tol: Array | float | None = None,
    hermitian: bool = False,
    *,
    rtol: Array | float | None = None,
) -> Array:
    """How many singular values are above a threshold.

    Args:
        A: Matrices of shape (m, n), or a vector.
        tol: The threshold, or one for each matrix.
        hermitian: As in `svd`.
        rtol: The threshold as a share of the largest value. By default, max(m, n) times the
            precision.

    Returns:
        An integer for each matrix.

    Examples:
        >>> int(sk.linalg.matrix_rank(sk.ones((3, 3))))
        1
    """
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank: `tol` and `rtol` can't be both set.")
    if (a := asarray(A)).ndim < 2:
        return astype(logic.any(a), dtypes.int64)
    s = svd(matrices(a, "matrix_rank"), compute_uv=False, hermitian=hermitian)
    if tol is not None:
        return sums.sum(s > beside(s, tol)[..., None], -1)
    if rtol is None:
        rtol = max(a.shape[-2:]) * float(np.finfo(s.dtype).eps)
    return sums.sum(s > beside(s, rtol)[..., None] * s[..., :1], -1)


@implements(np.linalg.diagonal)
def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A diagonal of each matrix.

    Args:
        x: Matrices of any type.
        offset: Which one: positive above the main diagonal, and negative below.

    Returns:
        A read-only view.

    Examples:
        >>> sk.linalg.diagonal(sk.arange(6).reshape(2, 3), offset=1).tolist()
        [1, 5]
    """
    x, offset = asarray(x), to_integer(offset, "diagonal: offset")
    if x.ndim < 2:
        raise ValueError(f"diagonal: an array of shape {x.shape} has none; it needs two axes")
    corner = x[..., max(-offset, 0) :, max(offset, 0) :]
    return _native.read_only(_native.linalg.diagonal(corner))


@implements(np.linalg.trace)
def trace(x: Array, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of a diagonal of each matrix.

    Args:
        x: Matrices of any type.
        offset: As in `diagonal`.
        dtype: As in `sum`.

    Returns:
        A number for each.

    Examples:
        >>> int(sk.linalg.trace(sk.arange(4).reshape(2, 2)))
        3
    """
    return sums.sum(diagonal(x, offset=offset), -1, dtype)
