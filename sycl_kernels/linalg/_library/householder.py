"""The QR decomposition."""

from sycl_kernels import _native
from sycl_kernels._array.types import Array
from sycl_kernels._native import lapack
from sycl_kernels.linalg._library.scaling import bring_into_range, column_peaks
from sycl_kernels.linalg._library.storage import empty, matrices, packed, parts, result


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    """That many columns of Q, or None for none; and R."""
    h, tau, factors = factor(a)
    q = result(q_of(h, tau, columns), a) if columns else None
    return q, result(_unscaled_r(h[:, : columns or a.shape[2]], factors), a)


def reflectors(a: Array) -> tuple[Array, Array]:
    """geqrf's packed matrix and its `tau`."""
    h, tau, factors = factor(a)
    return result(_native.triangle(h, -1, True) + _unscaled_r(h, factors), a), result(tau, a)


def factor(a: Array) -> tuple[Array, Array, Array]:
    """geqrf's results with each column scaled, which scales that of R alone; and the factors."""
    h, tau = packed(a), empty(a, (len(a), min(a.shape[1:])), a.dtype)
    factors = bring_into_range(h, column_peaks(h))
    lapack.geqrf(h, tau)
    return h, tau, factors


def q_of(h: Array, tau: Array, columns: int) -> Array:
    q, reflections = matrices(h, h.shape[1], columns), tau.shape[1]
    q[:, :, :reflections] = h[:, :, :reflections]
    q[:, :, reflections:] = 0
    lapack.ungqr(q, tau)
    return q


def _unscaled_r(h: Array, factors: Array) -> Array:
    r = _native.triangle(h, 0, False)
    parts(r[..., None])[...] /= factors[:, None, :, None]
    return r
