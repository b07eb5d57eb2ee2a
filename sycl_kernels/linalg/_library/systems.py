"""The LU and Cholesky factors, and the systems that they solve."""

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels import _native
from sycl_kernels._array import functions, logic
from sycl_kernels._array.mathematics import extrema, sums
from sycl_kernels._array.types import Array
from sycl_kernels._native import lapack
from sycl_kernels._native.linalg import diagonal
from sycl_kernels.linalg._library.scaling import bring_into_range, column_peaks
from sycl_kernels.linalg._library.storage import (
    any_set,
    lower_triangle,
    packed,
    packed_identities,
    parts,
    result,
    with_real_diagonal,
)


class _LU:
    def __init__(self, a: Array) -> None:
        self.work = packed(a)
        # A library's search for a pivot may pass over NaN, and leave no trace of it.
        self.has_nan = functions.isnan(extrema.max(parts(self.work.mT), axis=(1, 2)))
        self.factors = _scale_if_complex(self.work)
        self.pivots, self.info = lapack.getrf(self.work)


def solve(a: Array, b: Array) -> Array:
    return _solve_in_place(a, packed(b))


def inv(a: Array) -> Array:
    return _solve_in_place(a, packed_identities(a, a.shape[1]))


def det(a: Array) -> Array:
    sign, logarithm = slogdet(a)
    return sign * functions.exp(logarithm)


def slogdet(a: Array) -> tuple[Array, Array]:
    pivots = _lu_diagonal(a)
    sign = sums.prod(functions.sign(pivots), 1) + 0  # which is never -0
    return sign, sums.sum(functions.log(functions.abs(pivots)), 1)


def _lu_diagonal(a: Array) -> Array:
    """U's diagonal, with the sign of the row permutation, so that its product is det(a)."""
    lu = _LU(a)
    values = _native.copy(diagonal(lu.work), a.dtype)
    if lu.factors is not None:
        parts(values[:, :, None])[...] /= lu.factors[:, :, None]
    rows = _native.ramp(a.shape[1], 1, 1, lu.pivots.dtype, a.device.engine, "device")
    is_odd = sums.sum(lu.pivots != rows, axis=1) % 2 == 1
    first = values[:, 0]
    functions.where(lu.has_nan, np.nan, functions.where(is_odd, -first, first), first)
    return result(values, a)


def cholesky(a: Array) -> Array:
    """The lower factor, from the lower triangle."""
    work = with_real_diagonal(packed(a))
    info = lapack.potrf(work)
    factor = lower_triangle(work)
    if any_set(info):
        failure = "Matrix is not positive definite"
        factor = lower_triangle(_nan_or_raise(factor, info != 0, lower_triangle(a), failure))
    return result(factor, a)


def solve_triangular(a: Array, b: Array, lower: bool, unit_diagonal: bool) -> Array:
    x = substitute(a, b, lower, unit_diagonal)
    if not unit_diagonal and not logic.all(diagonal(a)):
        raise LinAlgError("Singular matrix")
    return result(x, a)


def substitute(a: Array, b: Array, lower: bool, unit_diagonal: bool = False) -> Array:
    """Reads one triangle. A zero on the diagonal gives a meaningless result, and no error."""
    x = packed(b)
    # It is only read, so either packed layout serves as it lies.
    if abs(a.strides[1]) < abs(a.strides[2]):
        lapack.trtrs(_native.contiguous(a.mT).mT, x, lower, False, unit_diagonal)
    else:
        lapack.trtrs(_native.contiguous(a).mT, x, not lower, True, unit_diagonal)
    return x


def _solve_in_place(a: Array, x: Array) -> Array:
    lu = _LU(a)
    failed = (lu.info != 0) | lu.has_nan
    # Queued before the wait, so that the device never idles. So NaN may have left no valid pivot.
    lapack.getrs(lu.work, extrema.clip(lu.pivots, 1, a.shape[1]), x)
    _unscale_rows(x, lu.factors)
    if any_set(failed):
        x = _nan_or_raise(x, failed, a, "Singular matrix")
    return result(x, a)


def _nan_or_raise(x: Array, failed: Array, a: Array, failure: str) -> Array:
    """Some libraries take NaN for a failure, and NumPy's passes it on."""
    if any_set(failed & ~logic.any(functions.isnan(a), axis=(1, 2))):
        raise LinAlgError(failure)
    return functions.where(failed[:, None, None], np.nan, x)


def _scale_if_complex(work: Array) -> Array | None:
    """Only complex division takes squares. Scaling a column changes no choice of pivot."""
    return bring_into_range(work, column_peaks(work)) if work.dtype.kind == "c" else None


def _unscale_rows(x: Array, factors: Array | None) -> None:
    """Turns the solution for scaled columns into that for the given ones."""
    if factors is not None:
        parts(x[..., None])[...] *= factors[:, :, None, None]
