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


class Factors:
    """Some columns of Q, and geqrf's results for scaled columns, which scales those of R alone."""

    def __init__(self, a: Array, columns: int) -> None:
        self.h, self.tau = packed(a), empty(a, (len(a), min(a.shape[1:])), a.dtype)
        self.q = empty_packed(a, a.shape[1], columns)
        peaks = column_peaks(self.h)
        self._scales = bring_into_range(self.h, peaks)
        with best_library(a):
            self._factor()
        if not underflow.threatens(a):
            return
        if any_set(is_spoilt := underflow.spoils_reflectors(self.h, self.tau)):
            bring_into_range(scaled := packed(a), peaks)
            sizes = functions.where(is_spoilt[:, None], peaks * self._scales, 0)
            self.h = underflow.with_noise(scaled, sizes)
            self._factor()

    def r(self, rows: int) -> Array:
        r = _native.triangle(self.h[:, :rows], 0, False)
        parts(r[..., None])[...] /= self._scales[:, None, :, None]
        return r

    def _factor(self) -> None:
        lapack.geqrf(self.h, self.tau)
        if self.q.size:
            reflections = self.tau.shape[1]
            self.q[:, :, :reflections] = self.h[:, :, :reflections]
            self.q[:, :, reflections:] = 0
            lapack.ungqr(self.q, self.tau)


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    """That many columns of Q, or None for none; and R."""
    factors = Factors(a, columns)
    return result(factors.q, a) if columns else None, result(factors.r(columns or a.shape[2]), a)


def reflectors(a: Array) -> tuple[Array, Array]:
    """geqrf's packed matrix and its `tau`."""
    factors = Factors(a, 0)
    h = _native.triangle(factors.h, -1, True) + factors.r(a.shape[1])
    return result(h, a), result(factors.tau, a)
