"""Eigenvalues and singular values, with their vectors."""

from contextlib import nullcontext

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels._array import functions
from sycl_kernels._array.manipulation.rearranging import roll
from sycl_kernels._array.types import Array
from sycl_kernels._errors import NoRoutineError
from sycl_kernels._libraries import Domain
from sycl_kernels._native import lapack
from sycl_kernels.linalg._library import hermitian, householder, polar, underflow
from sycl_kernels.linalg._library.scaling import bring_into_range, matrix_peaks
from sycl_kernels.linalg._library.storage import (
    any_set,
    empty,
    empty_packed,
    lower_triangle,
    packed,
    parts,
    result,
    with_real_diagonal,
)
from sycl_kernels.linalg._operands import real_type

_NO_EIGENVALUES = "Eigenvalues did not converge"
_NO_SVD = "SVD did not converge"


def eigh(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    """The ascending values, and the vectors if asked for, from the lower triangle."""
    work = with_real_diagonal(lower_triangle(packed(a)))
    factors = _scale_finite(work, _NO_EIGENVALUES)
    if (found := hermitian.decompose(work, vectors)) is None:
        raise LinAlgError(_NO_EIGENVALUES)
    w, v = found
    return result(w / factors, a), result(v, a) if vectors else None


def svd(a: Array, columns: int) -> tuple[Array | None, Array, Array | None]:
    """`u` with that many columns, `s` and `vh`; or `s` alone for none. `a` is not wide."""
    work = packed(a)
    factors = _scale_finite(work, _NO_SVD)
    if not underflow.threatens(a):
        # The work on a tall matrix is mostly its QR.
        with householder.best_library(a) if a.shape[1] >= 2 * a.shape[2] else nullcontext():
            u, s, vh = _gesvd(work, columns)
    else:  # That is a GPU, where this is also the faster way.
        found = polar.svd(work, columns)
        u, s, vh = found or _gesvd(underflow.with_noise(work, matrix_peaks(work)), columns)
    s = result(s / factors, a)
    return (None, s, None) if u is None or vh is None else (result(u, a), s, result(vh, a))


def eig(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    """The values, and the right vectors if asked for. Both are complex."""
    work = packed(a)
    factors = _scale_finite(work, "Array must not contain infs or NaNs")
    w = empty(a, a.shape[:2], np.result_type(a.dtype, np.complex64))
    v = empty_packed(a, *a.shape[1:]) if vectors else None
    if (info := lapack.geev(work, w, v)) is None:
        libraries = Domain("lapack")
        library = libraries.describe(libraries.current(a.device))
        raise NoRoutineError(
            f"eig: the library of {a.device} ({library}) has no routine for the eigenvalues of a "
            'general matrix. Use eigh if it is Hermitian, or move it with a.to_device("cpu"). '
            "Of the GPUs' libraries only cuSOLVER has one, from CUDA 12.6.2 on"
        )
    _check(info, _NO_EIGENVALUES)
    if v is not None:
        v = result(v if v.dtype == w.dtype else _complex_vectors(v, w), a)
    parts(w)[...] /= factors
    return result(w, a), v


def _gesvd(work: Array, columns: int) -> tuple[Array | None, Array, Array | None]:
    batch, m, n = work.shape
    s = empty(work, (batch, n), real_type(work))
    u, vh = (empty_packed(work, m, columns), empty_packed(work, n, n)) if columns else (None, None)
    _check(lapack.gesvd(work, s, u, vh), _NO_SVD)
    return u, s, vh


def _complex_vectors(pairs: Array, w: Array) -> Array:
    """Those of a real matrix, from geev's two real columns for each conjugate pair."""
    side = w.imag[:, None, :]
    v = empty(pairs, pairs.shape, w.dtype)
    v.real[...] = functions.where(side < 0, roll(pairs, 1, axis=2), pairs)
    imaginary = functions.where(side < 0, -pairs, roll(pairs, -1, axis=2))
    v.imag[...] = functions.where(side == 0, 0, imaginary)
    return v


def _scale_finite(work: Array, failure: str) -> Array:
    """Returns each matrix's factor. On NaN or infinity an iteration might never end."""
    peaks = matrix_peaks(work)
    factors = bring_into_range(work, peaks)
    _check(~functions.isfinite(peaks), failure)
    return factors


def _check(info: Array, failure: str) -> None:
    if any_set(info):
        raise LinAlgError(failure)
