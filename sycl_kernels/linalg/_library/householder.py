"""The QR decomposition."""

from contextlib import AbstractContextManager, nullcontext

from sycl_kernels import _native
from sycl_kernels._array import functions
from sycl_kernels._array.types import Array
from sycl_kernels._libraries import Domain
from sycl_kernels._native import lapack
from sycl_kernels.linalg._library import underflow
from sycl_kernels.linalg._library.scaling import bring_into_range, column_peaks
from sycl_kernels.linalg._library.storage import any_set, empty, empty_packed, packed, parts, result


def best_library(a: Array) -> AbstractContextManager[None]:
    """OpenBLAS has not tuned its reflectors, so a large QR is faster in oneMKL on any processor."""
    if a.device.kind != "cpu" or a.shape[1] * a.shape[2] < 128**2:
        return nullcontext()
    return Domain("lapack").preferring(a.device._vendor.cpu_libraries["lapack"], a.device)


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    """That many columns of Q, or None for none; and R."""
    with best_library(a):
        h, tau, factors = factor(a)
        q = result(q_of(h, tau, columns), a) if columns else None
    return q, result(_unscaled_r(h[:, : columns or a.shape[2]], factors), a)


def reflectors(a: Array) -> tuple[Array, Array]:
    """geqrf's packed matrix and its `tau`."""
    with best_library(a):
        h, tau, factors = factor(a)
    return result(_native.triangle(h, -1, True) + _unscaled_r(h, factors), a), result(tau, a)


def factor(a: Array) -> tuple[Array, Array, Array]:
    """geqrf's results with each column scaled, which scales that of R alone; and the factors."""
    h, tau = packed(a), empty(a, (len(a), min(a.shape[1:])), a.dtype)
    peaks = column_peaks(h)
    factors = bring_into_range(h, peaks)
    lapack.geqrf(h, tau)
    if underflow.threatens(a) and any_set(is_spoilt := underflow.spoils_reflectors(h, tau)):
        h[...] = a
        bring_into_range(h, peaks)
        h = underflow.with_noise(h, functions.where(is_spoilt[:, None], peaks * factors, 0))
        lapack.geqrf(h, tau)
    return h, tau, factors


def q_of(h: Array, tau: Array, columns: int) -> Array:
    q, reflections = empty_packed(h, h.shape[1], columns), tau.shape[1]
    q[:, :, :reflections] = h[:, :, :reflections]
    q[:, :, reflections:] = 0
    lapack.ungqr(q, tau)
    return q


def _unscaled_r(h: Array, factors: Array) -> Array:
    r = _native.triangle(h, 0, False)
    parts(r[..., None])[...] /= factors[:, None, :, None]
    return r
