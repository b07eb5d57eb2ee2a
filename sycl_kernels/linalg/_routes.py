"""Sends each stack to our kernels or to the library. The functions match those of `_library`."""

import math
from collections.abc import Callable
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from sycl_kernels._array.types import Array
from sycl_kernels._libraries import GENERIC, Domain
from sycl_kernels.linalg import _library, _small, _tall

_Options = ParamSpec("_Options")
_Result = TypeVar("_Result")
_Route = Callable[Concatenate[Array, _Options], _Result]
_LAPACK = Domain("lapack")


def _prefers_kernels(a: Array, are_faster: bool) -> bool:
    if requested := _LAPACK.requested():
        return requested == GENERIC
    return are_faster or _LAPACK.current(a.device) == GENERIC


class _Reach(NamedTuple):
    """The largest sides, of float32, at which our kernel is faster than the library."""

    cpu_few: int
    cpu_many: int
    """A CPU fills the lanes of its vectors with a stack."""
    gpu_one: int
    gpu_many: int
    """A GPU takes a stack of ours side by side, but slowly once it is beyond local memory."""

    def covers(self, a: Array) -> bool:
        count, m, n = a.shape
        if a.device.kind == "cpu":
            return m * n <= (self.cpu_many if count >= 16 else self.cpu_few) ** 2
        return m * n * a.itemsize <= 4 * min(self.gpu_one**2 * math.sqrt(count), self.gpu_many**2)


def _routed(
    ours: _Route[_Options, _Result], theirs: _Route[_Options, _Result], reach: _Reach
) -> _Route[_Options, _Result]:
    def route(a: Array, /, *args: _Options.args, **kwargs: _Options.kwargs) -> _Result:
        if _prefers_kernels(a, reach.covers(a)):
            try:
                return ours(a, *args, **kwargs)
            except _small.TooLargeError:
                pass
        return theirs(a, *args, **kwargs)

    return route


solve = _routed(_small.solve, _library.solve, _Reach(24, 48, 128, 220))
inv = _routed(_small.inv, _library.inv, _Reach(16, 32, 100, 140))
solve_triangular = _routed(
    _small.solve_triangular, _library.solve_triangular, _Reach(16, 24, 128, 220)
)
det = _routed(_small.det, _library.det, _Reach(32, 48, 128, 220))
slogdet = _routed(_small.slogdet, _library.slogdet, _Reach(32, 48, 128, 220))
cholesky = _routed(_small.cholesky, _library.cholesky, _Reach(24, 48, 70, 120))
reflectors = _routed(_small.reflectors, _library.reflectors, _Reach(24, 48, 170, 512))
_larger_eigh = _routed(_small.eigh, _library.eigh, _Reach(10, 24, 72, 100))
_short_qr = _routed(_small.qr, _library.qr, _Reach(24, 48, 170, 512))
_short_svd = _routed(_small.svd, _library.svd, _Reach(10, 24, 128, 512))


def eigh(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    # Up to 2 by 2 a NaN is no failure, and only our kernel lets one through.
    return (_small.eigh if a.shape[1] <= 2 else _larger_eigh)(a, vectors)


def _is_for_tall_kernels(a: Array, columns: int) -> bool:
    is_tall = columns <= a.shape[2] and _tall.suits(a)
    return is_tall and _prefers_kernels(a, are_faster=a.device.kind != "cpu")


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    if not _is_for_tall_kernels(a, columns):
        return _short_qr(a, columns)
    factors = _tall.Factors(a, with_q=columns > 0)
    return factors.q() if columns else None, factors.r


def svd(a: Array, columns: int) -> tuple[Array | None, Array, Array | None]:
    if not _is_for_tall_kernels(a, columns):
        return _short_svd(a, columns)
    factors = _tall.Factors(a, with_q=columns > 0)
    u, s, vh = _short_svd(factors.r, columns)
    return None if u is None else factors.q(times=u), s, vh
