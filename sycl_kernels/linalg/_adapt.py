from numpy.linalg import LinAlgError

from sycl_kernels import _native
from sycl_kernels._array import functions, logic
from sycl_kernels._array.mathematics import sums
from sycl_kernels._array.types import Array
from sycl_kernels.linalg import _library
from sycl_kernels.linalg._library import cholesky as cholesky
from sycl_kernels.linalg._library import eigh as eigh
from sycl_kernels.linalg._library import inv as inv
from sycl_kernels.linalg._library import solve as solve
from sycl_kernels.linalg._library import svd as svd


def solve_triangular(a: Array, b: Array, lower: bool, unit_diagonal: bool) -> Array:
    x = _library.solve_triangular(a, b, lower, unit_diagonal)
    if not unit_diagonal and not logic.all(_native.linalg.diagonal(a)):
        raise LinAlgError("Singular matrix")
    return x


def slogdet(a: Array) -> tuple[Array, Array]:
    diagonal = _library.lu_diagonal(a)
    sign = sums.prod(functions.sign(diagonal), 1) + 0
    return sign, sums.sum(functions.log(functions.abs(diagonal)), 1)


def det(a: Array) -> Array:
    sign, logarithm = slogdet(a)
    return sign * functions.exp(logarithm)


def qr(a: Array, columns: int) -> tuple[Array | None, Array]:
    q, h, _ = _library.qr(a, columns)
    return q, _native.triangle(h[:, : columns or a.shape[2]], 0, False)


def reflectors(a: Array) -> tuple[Array, Array]:
    return _library.qr(a, 0)[1:]
