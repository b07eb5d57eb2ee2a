"""Sends each stack to our kernels or to the library. The functions match those of `_library`."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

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


def _routed(
    ours: _Route[_Options, _Result], theirs: _Route[_Options, _Result], *, gpu: int, cpu: int
) -> _Route[_Options, _Result]:
    """`gpu` is the largest side at which our kernel is the faster for one matrix, and `cpu` for many.

    A GPU takes our matrices side by side and a library's in turn, while a CPU fills the lanes of
    its vectors with them.
    """

    def route(a: Array, /, *args: _Options.args, **kwargs: _Options.kwargs) -> _Result:
        count, m, n = a.shape
        if a.device.kind == "cpu":
            are_faster = count >= 8 and m * n <= cpu**2
        else:
            are_faster = m * n <= gpu**2 * count
        if _prefers_kernels(a, are_faster):
            try:
                return ours(a, *args, **kwargs)
            except _small.TooLargeError:
                pass
        return theirs(a, *args, **kwargs)

    return route


solve = _routed(_small.solve, _library.solve, gpu=96, cpu=32)
inv = _routed(_small.inv, _library.inv, gpu=96, cpu=32)
solve_triangular = _routed(_small.solve_triangular, _library.solve_triangular, gpu=64, cpu=32)
det = _routed(_small.det, _library.det, gpu=96, cpu=32)
slogdet = _routed(_small.slogdet, _library.slogdet, gpu=96, cpu=32)
cholesky = _routed(_small.cholesky, _library.cholesky, gpu=64, cpu=32)
reflectors = _routed(_small.reflectors, _library.reflectors, gpu=96, cpu=32)
_larger_eigh = _routed(_small.eigh, _library.eigh, gpu=64, cpu=32)
_short_qr = _routed(_small.qr, _library.qr, gpu=96, cpu=32)
_short_svd = _routed(_small.svd, _library.svd, gpu=96, cpu=32)


def eigh(a: Array, vectors: bool) -> tuple[Array, Array | None]:
    # Up to 2 by 2 a NaN is no failure, and only our kernel lets one through.
    return (_small.eigh if a.shape[1] <= 2 else _larger_eigh)(a, vectors)


def _is_for_tall_kernels(a: Array, columns: int) -> bool:
    is_tall = columns <= a.shape[2] and _tall.can_shorten(a)
    return is_tall and _prefers_kernels(a, are_faster=a.device.kind != "cpu")


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    if _is_for_tall_kernels(a, columns):
        return _tall.factor(a, columns > 0, lambda short: _short_qr(short, columns))
    return _short_qr(a, columns)


def svd(a: Array, columns: int) -> tuple[Array | None, Array, Array | None]:
    if not _is_for_tall_kernels(a, columns):
        return _short_svd(a, columns)

    def finish(short: Array) -> tuple[Array | None, tuple[Array, Array | None]]:
        u, s, vh = _short_svd(short, columns)
        return u, (s, vh)

    u, (s, vh) = _tall.factor(a, columns > 0, finish)
    return u, s, vh
