"""Decompositions and solutions through the device's LAPACK library.

Each function takes non-empty arrays of shape (batch, m, n), of one inexact type and on one device,
with any strides. It never changes them, and returns new arrays of the first one's USM type.

LAPACK works in place on matrices that are packed by columns. Those are held here as their
transposes in C order, in the device's own memory.
"""

import numpy as np
from numpy.linalg import LinAlgError

from sycl_kernels import _native
from sycl_kernels._array import functions, logic
from sycl_kernels._array.creation.from_data import asnumpy
from sycl_kernels._array.manipulation.rearranging import roll
from sycl_kernels._array.mathematics import extrema, sums
from sycl_kernels._array.types import Array, DType
from sycl_kernels._errors import DeviceError
from sycl_kernels._libraries import Domain
from sycl_kernels._native import lapack

# Below this many columns, the polar decomposition is no faster than the QR iteration.
_FEWEST_POLAR_COLUMNS = 64


def solve(a: Array, b: Array) -> Array:
    return _result(_solve_in_place(a, _packed(b)), a)


def inv(a: Array) -> Array:
    identity = _matrices(a, *a.shape[1:])
    identity[...] = 0
    _diagonal(identity)[...] = 1
    return _result(_solve_in_place(a, identity), a)


def lu_diagonal(a: Array) -> Array:
    """U's diagonal, with the sign of the row permutation, so that its product is det(a)."""
    lu = _packed(a)
    pivots, _ = lapack.getrf(lu)
    rows = _native.ramp(a.shape[1], 1, 1, pivots.dtype, a.device.engine, "device")
    diagonal = _native.copy(_diagonal(lu), a.dtype)
    is_odd = sums.sum(pivots != rows, axis=1) % 2 == 1
    first = diagonal[:, 0]
    functions.where(is_odd, -first, first, first)
    return _result(diagonal, a)


def cholesky(a: Array) -> Array:
    """The lower factor, from the lower triangle."""
    work = _with_real_diagonal(_packed(a))
    info = lapack.potrf(work)
    factor = _lower_triangle(work)
    if _any(info):
        # Only some libraries take NaN for a failure. NumPy's passes it on.
        failed = (info != 0)[:, None, None]
        has_nan = logic.any(functions.isnan(_lower_triangle(a)), (1, 2), keepdims=True)
        if _any(failed & ~has_nan):
            raise LinAlgError("Matrix is not positive definite")
        factor = _lower_triangle(functions.where(failed, np.nan, factor))
    return _result(factor, a)


def solve_triangular(a: Array, b: Array, lower: bool, unit_diagonal: bool) -> Array:
    """Reads one triangle. A zero on the diagonal gives a meaningless result, and no error."""
    x = _packed(b)
    # It is only read, so either packed layout serves as it lies.
    if abs(a.strides[1]) < abs(a.strides[2]):
        lapack.trtrs(_native.contiguous(a.mT).mT, x, lower, False, unit_diagonal)
    else:
        lapack.trtrs(_native.contiguous(a).mT, x, not lower, True, unit_diagonal)
    return _result(x, a)


def qr(a: Array, columns: int) -> tuple[Array | None, Array, Array]:
    """That many columns of Q, or None for none; and geqrf's packed matrix and its `tau`."""
    batch, m, n = a.shape
    k = min(m, n)
    h, tau = _packed(a), _empty(a, (batch, k), a.dtype)
    # Scaling a column of `a` scales that of R, and changes nothing else.
    factors = _bring_into_range(h, _peaks(h, axis=2))
    lapack.geqrf(h, tau)
    q = None
    if columns:
        q = _matrices(a, m, columns)
        q[:, :, :k] = h[:, :, :k]
        q[:, :, k:] = 0
        lapack.ungqr(q, tau)
        q = _result(q, a)
    _unscale_upper_triangle(h, factors)
    return q, _result(h, a), _result(tau, a)


def eigh(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    """The ascending values, and the vectors if asked for, from the lower triangle."""
    failure = "Eigenvalues did not converge"
    work = _with_real_diagonal(_lower_triangle(_packed(a)))
    factors = _scale_finite(work, failure)
    w = _empty(a, a.shape[:2], _real_type(a))
    _check(lapack.heevd(work, w, vectors), failure)
    return _result(w / factors, a), _result(work, a) if vectors else None


def svd(a: Array, columns: int) -> tuple[Array | None, Array, Array | None]:
    """`u` with that many columns, `s` and `vh`; or `s` alone for none. `a` is not wide."""
    failure = "SVD did not converge"
    batch, m, n = a.shape
    work = _packed(a)
    factors = _scale_finite(work, failure)
    s = _empty(a, (batch, n), _real_type(a))
    if not columns:
        _check(lapack.gesvd(work, s, None, None), failure)
        return None, _result(s / factors, a), None
    u, vh = _matrices(a, m, columns), _matrices(a, n, n)
    _check(lapack.gesvd(work, s, u, vh), failure)
    return _result(u, a), _result(s / factors, a), _result(vh, a)


def eig(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    """The values, and the right vectors if asked for. Both are complex."""
    work = _packed(a)
    factors = _scale_finite(work, "Array must not contain infs or NaNs")
    w = _empty(a, a.shape[:2], np.result_type(a.dtype, np.complex64))
    v = _matrices(a, *a.shape[1:]) if vectors else None
    if (info := lapack.geev(work, w, v)) is None:
        library = Domain("lapack")
        raise DeviceError(
            f"eig: the LAPACK library of {a.device} ({library.describe(library.current(a.device))})"
            " has no routine for the eigenvalues of a general matrix. Use eigh if it is Hermitian, "
            'or move it with a.to_device("cpu"). cuSOLVER has one from CUDA 12.6 on'
        )
    _check(info, "Eigenvalues did not converge")
    if v is not None:
        v = _result(v if v.dtype == w.dtype else _complex_vectors(v, w), a)
    _parts(w)[...] /= factors
    return _result(w, a), v


def _solve_in_place(a: Array, x: Array) -> Array:
    lu = _packed(a)
    pivots, info = lapack.getrf(lu)
    lapack.getrs(lu, pivots, x)  # Queued before the wait, so that the device never idles.
    _check(info, "Singular matrix")
    return x


def _complex_vectors(packed: Array, w: Array) -> Array:
    """Those of a real matrix, from geev's two real columns for each conjugate pair."""
    side = w.imag[:, None, :]
    v = _empty(packed, packed.shape, w.dtype)
    v.real[...] = functions.where(side < 0, roll(packed, 1, axis=2), packed)
    imaginary = functions.where(side < 0, -packed, roll(packed, -1, axis=2))
    v.imag[...] = functions.where(side == 0, 0, imaginary)
    return v


def _check(info: Array, failure: str) -> None:
    if _any(info):
        raise LinAlgError(failure)


def _any(flags: Array) -> bool:
    return bool(np.count_nonzero(asnumpy(flags)))


# Layout


def _empty(like: Array, shape: tuple[int, ...], dtype: DType) -> Array:
    return _native.empty(shape, dtype, like.device.engine, "device")


def _matrices(like: Array, rows: int, columns: int) -> Array:
    return _empty(like, (len(like), columns, rows), like.dtype).mT


def _packed(a: Array) -> Array:
    copy = _matrices(a, *a.shape[1:])
    copy[...] = a
    return copy


def _result(x: Array, operand: Array) -> Array:
    return _native.to_device(x, operand.device.engine, operand.usm_type)


def _diagonal(packed: Array) -> Array:
    return _native.reshape(packed.mT, (len(packed), -1), False)[:, :: packed.shape[1] + 1]


def _lower_triangle(a: Array) -> Array:
    """A copy that is packed by columns."""
    return _native.triangle(a.mT, 0, False).mT


def _with_real_diagonal(packed: Array) -> Array:
    """LAPACK ignores the imaginary parts of a Hermitian diagonal, but not every library does."""
    if packed.dtype.kind == "c":
        _diagonal(packed).imag[...] = 0
    return packed


def _real_type(a: Array) -> DType:
    return np.finfo(a.dtype).dtype


def _parts(x: Array) -> Array:
    """The real and imaginary parts, side by side along the last axis, which is contiguous."""
    return _native.reinterpret(x, _real_type(x))


# Scaling. GPU libraries sum squares with no guard against overflow or underflow.


def _peaks(packed: Array, axis: int | tuple[int, int]) -> Array:
    """The largest part in each column (axis 2) or matrix (axes 1 and 2), or NaN."""
    return extrema.max(functions.abs(_parts(packed.mT)), axis, keepdims=True)


def _bring_into_range(packed: Array, peaks: Array) -> Array:
    """Multiplies by powers of two, which it returns, so that no peak is small or very large.

    Scaling down can lose small elements, so it goes no further than it must.
    """
    real = np.finfo(peaks.dtype)
    bits = _native.reinterpret(peaks, f"i{peaks.itemsize}")
    powers = _native.reinterpret(bits & -(1 << real.nmant), peaks.dtype)
    powers = extrema.clip(powers, float(real.smallest_normal), 2.0 ** (real.maxexp - 1))
    factors = extrema.clip(powers, 1.0, 2.0 ** (real.maxexp // 8)) / powers
    parts = _parts(packed.mT)
    parts *= factors
    return factors


def _scale_finite(packed: Array, failure: str) -> Array:
    """Each matrix's factor, as a column. On NaN or infinity an iteration might never end."""
    peaks = _peaks(packed, axis=(1, 2))
    factors = _bring_into_range(packed, peaks)
    _check(~functions.isfinite(peaks), failure)
    return factors[:, 0]


def _unscale_upper_triangle(h: Array, factors: Array) -> None:
    _, m, n = h.shape
    parts = _parts(h.mT)
    per_element = parts.shape[2] // m
    index = _native.ramp(max(parts.shape[1:]), 0, 1, np.dtype(np.int64), h.device.engine, "device")
    is_upper = index[: per_element * m] // per_element <= index[:n, None]
    functions.where(is_upper, parts / factors, parts, parts)
