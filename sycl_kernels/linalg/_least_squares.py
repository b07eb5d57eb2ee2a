"""Least squares and the pseudo-inverse.

Both must tell a small singular value from rounding, which single precision cannot do at NumPy's
cut-offs. So, as in NumPy, they compute in double precision, if the device has it.
"""

import math
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.creation.from_data import astype, beside
from sycl_kernels._array.mathematics import sums
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels.linalg._decompositions import svd
from sycl_kernels.linalg._operands import (
    adjoint,
    conjugated,
    matrices,
    new,
    real_type,
    sum_of_squares,
    system,
)
from sycl_kernels.linalg._scaling import moderating

_NOT_GIVEN: Any = object()


@implements(np.linalg.pinv)
def pinv(
    a: Array,
    rcond: Array | float | None = None,
    hermitian: bool = False,
    *,
    rtol: Array | float | None = _NOT_GIVEN,
) -> Array:
    """The Moore-Penrose pseudo-inverse, by the singular value decomposition.

    Args:
        a: Matrices of shape (m, n).
        rcond: Singular values up to this share of the largest count as zero. The default is
            NumPy's 1e-15, or 5.4e-7 on a device without float64.
        hermitian: As in `svd`.
        rtol: The array API's name for `rcond`, where None means max(m, n) times the precision.

    Returns:
        Matrices of shape (n, m).

    Examples:
        >>> sk.linalg.pinv(sk.asarray([[2.0, 0.0], [0.0, 0.0]])).tolist()
        [[0.5, 0.0], [0.0, 0.0]]
    """
    a = matrices(a, "pinv")
    wide = _widened(a)
    if rtol is _NOT_GIVEN:
        rtol = 1e-15 * _precision(wide) / math.ulp(1.0) if rcond is None else rcond
    elif rcond is not None:
        raise ValueError("pinv: `rtol` and `rcond` can't be both set.")
    elif rtol is None:
        rtol = max(a.shape[-2:]) * _precision(a)
    u, s, vh = svd(conjugated(wide), full_matrices=False, hermitian=hermitian)
    is_kept = s > beside(a, rtol, s.dtype)[..., None] * s[..., :1]
    inverse = (vh.mT * _reciprocals(s, is_kept)[..., None, :]) @ u.mT
    return astype(inverse, a.dtype, copy=False)


def _reciprocals(s: Array, is_kept: Array) -> Array:
    return astype(functions.where(is_kept, 1 / s, 0), s.dtype, copy=False)


@implements(np.linalg.lstsq)
def lstsq(a: Array, b: Array, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest x that makes `a @ x - b` least, by the singular value decomposition.

    Args:
        a: One matrix, of shape (m, n).
        b: A vector of m, or a matrix of m rows.
        rcond: Singular values up to this share of the largest count as zero. The default is
            max(m, n) times the precision of float64, or of float32 on a device without it.

    Returns:
        x; each column's squared residual, or none unless m > n and the rank is n; the rank; and
        the singular values.

    Raises:
        LinAlgError: The shapes do not fit, or an element of `a` is NaN or infinite.

    Examples:
        >>> x, residuals, rank, s = sk.linalg.lstsq(sk.ones((4, 1)), sk.asarray([1.0, 2, 3, 6]))
        >>> sk.round(x, 3).tolist(), sk.round(residuals, 3).tolist(), int(rank)
        ([3.0], [14.0], 1)
    """
    a, b = system(a, b, "lstsq", square=False)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise LinAlgError(
            f"lstsq: Incompatible dimensions {a.shape} and {b.shape}; "
            "a must be one matrix, and b a vector or a matrix with as many rows"
        )
    (m, n), dtype, real = a.shape, a.dtype, real_type(a)
    a, columns = _widened(a), _widened(b if b.ndim == 2 else b[:, None])
    if rcond is None:
        rcond = max(m, n) * _precision(a)
    elif not 0 < rcond < 1:  # as in LAPACK
        rcond = _precision(a) / 2
    a_factor, b_factors = moderating(a, (0, 1))[0], moderating(columns, 0)[0]
    a, columns = a * a_factor, columns * b_factors

    u, s, vh = svd(a, full_matrices=False)
    is_kept = s > float(rcond) * s[:1]
    rank = astype(sums.sum(is_kept), dtypes.int32)
    x = adjoint(vh) @ (_reciprocals(s, is_kept)[:, None] * (adjoint(u) @ columns))
    if m > n and int(rank) == n:
        residuals = sum_of_squares(columns - a @ x, 0) / b_factors / b_factors
    else:
        residuals = new(a, (0,), real)
    x = astype(x * (a_factor / b_factors), dtype, copy=False)
    s, residuals = astype(s / a_factor, real, copy=False), astype(residuals, real, copy=False)
    return x if b.ndim == 2 else x[:, 0], residuals, rank, s


def _widened(x: Array) -> Array:
    return astype(x, np.promote_types(x.dtype, dtypes.default_real(x.device)), copy=False)


def _precision(x: Array) -> float:
    return float(np.finfo(x.dtype).eps)
