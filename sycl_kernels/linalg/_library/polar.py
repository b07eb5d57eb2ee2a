"""The SVD by way of the polar decomposition A = P H, whose Hermitian factor has the same values.

A GPU's gesvd spends its time in the QR iteration, which is serial. This takes only products and
whole factorizations. P comes from the dynamically weighted Halley iteration, QDWH (Nakatsukasa, Bai
and Gygi, SIAM J. Matrix Anal. Appl. 31, 2010).

cuSOLVER's gesvdp is no substitute: it perturbs an ill-conditioned matrix, by so much that the
singular values of a random one of float32 can be wrong in their first digit.
"""

import math
from collections.abc import Iterator

import numpy as np

from sycl_kernels._array import functions
from sycl_kernels._array.types import Array
from sycl_kernels._native import lapack
from sycl_kernels._native.linalg import diagonal
from sycl_kernels.linalg._library import hermitian, householder
from sycl_kernels.linalg._library.storage import (
    any_set,
    empty,
    empty_packed,
    frobenius_norm,
    lower_triangle,
    packed,
    packed_identities,
)
from sycl_kernels.linalg._library.systems import cholesky, substitute
from sycl_kernels.linalg._operands import adjoint

# A step through the Cholesky factor loses accuracy in proportion to its weight c.
_MOST_CHOLESKY_WEIGHT = 100


def svd(a: Array, columns: int) -> tuple[Array | None, Array, Array | None] | None:
    """As the library's, for finite matrices of moderate size. None if it would be less accurate."""
    _, m, n = a.shape
    h = _hermitian_factor(a if m == n else householder.qr(a, 0)[1])
    if h is None or (found := hermitian.decompose(h, vectors=columns > 0)) is None:
        return None
    w, v = found
    s = functions.maximum(w[:, ::-1], 0)
    if not columns:
        return None, s, None
    # P V would not do for U, since P is not unitary where A is singular. The columns of A V are
    # orthogonal and in descending order, so its R is S but for signs.
    v = packed(v[:, :, ::-1])
    factors = householder.Factors(a @ v, columns)
    is_negative = diagonal(factors.h).real < 0
    return factors.q, s, adjoint(functions.where(is_negative[:, None], -v, v))


def _hermitian_factor(a: Array) -> Array | None:
    """Its lower triangle, packed."""
    eps, size = float(np.finfo(a.dtype).eps), frobenius_norm(a)
    p = a / functions.maximum(size, eps**2)[:, None, None]
    for weights in _weights(eps):
        p = _step(p, *weights)
    h = adjoint(p) @ a
    h = (h + adjoint(h)) / 2
    # Without pivoting, the QR steps are not proven to be stable.
    is_accurate = frobenius_norm(a - p @ h) <= 4 * math.sqrt(a.shape[2]) * eps * size
    return None if any_set(~is_accurate) else lower_triangle(h)


def _weights(eps: float) -> Iterator[tuple[float, float, float]]:
    """Those of the steps that take singular values from between `eps` and 1 to 1."""
    low = eps
    while 1 - low > 4 * eps:
        gamma = math.cbrt(4 * (1 - low**2) / low**4)
        root = math.sqrt(1 + gamma)
        a = root + math.sqrt(2 - gamma + 2 * (2 - low**2) / (low**2 * root))
        b = (a - 1) ** 2 / 4
        c = a + b - 1
        yield a, b, c
        low *= (a + b * low**2) / (1 + c * low**2)


def _step(x: Array, a: float, b: float, c: float) -> Array:
    """X (a + b X* X) / (1 + c X* X)."""
    n = x.shape[2]
    if c > _MOST_CHOLESKY_WEIGHT:
        stack = empty_packed(x, 2 * n, n)
        stack[:, :n], stack[:, n:] = math.sqrt(c) * x, packed_identities(x, n)
        tau = empty(x, (len(x), n), x.dtype)
        lapack.geqrf(stack, tau)
        lapack.ungqr(stack, tau)
        quotient = stack[:, :n] @ adjoint(stack[:, n:]) / math.sqrt(c)
    else:
        lower = cholesky(c * (x @ adjoint(x)) + packed_identities(x, n))
        quotient = substitute(adjoint(lower), substitute(lower, x, lower=True), lower=False)
    return b / c * x + (a - b / c) * quotient
