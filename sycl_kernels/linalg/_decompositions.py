"""Cholesky, QR and singular value decompositions."""

from typing import Literal, NamedTuple, overload

import numpy as np

from sycl_kernels._array import functions
from sycl_kernels._array.indexing import take_along_axis
from sycl_kernels._array.registry import implements
from sycl_kernels._array.sorting import argsort
from sycl_kernels._array.types import Array
from sycl_kernels._pickling import record
from sycl_kernels.linalg import _routes
from sycl_kernels.linalg._eigenvalues import eigh, eigvalsh
from sycl_kernels.linalg._operands import (
    adjoint,
    identities,
    matrices,
    new,
    real_type,
    stacked,
    unstacked,
)


@record("linalg.QRResult")
class QRResult(NamedTuple):
    """What `qr` returns: `Q` has orthonormal columns, and `R` is upper triangular."""

    Q: Array
    R: Array


@record("linalg.SVDResult")
class SVDResult(NamedTuple):
    """What `svd` returns: the columns of `U` and the rows of `Vh` go with the values in `S`."""

    U: Array
    S: Array
    Vh: Array


@implements(np.linalg.cholesky)
def cholesky(a: Array, /, *, upper: bool = False) -> Array:
    """The triangular factor of a Hermitian, positive definite matrix.

    Args:
        a: Square matrices. Only the triangle that the result has is read.
        upper: Whether to return U with `a = Uᴴ U`, rather than L with `a = L Lᴴ`.

    Returns:
        The factors, with zeros in the other triangle.

    Raises:
        LinAlgError: A matrix is not positive definite.

    Examples:
        >>> sk.linalg.cholesky(sk.asarray([[4.0, 2.0], [2.0, 10.0]])).tolist()
        [[2.0, 0.0], [1.0, 3.0]]
    """
    a = matrices(a, "cholesky", square=True)
    if a.size == 0:
        return new(a, a.shape)
    factor = _routes.cholesky(stacked(a).mT).mT if upper else _routes.cholesky(stacked(a))
    return unstacked(factor, a)


@overload
def qr(a: Array, mode: Literal["reduced", "complete"] = ...) -> QRResult: ...
@overload
def qr(a: Array, mode: Literal["r"]) -> Array: ...
@overload
def qr(a: Array, mode: Literal["raw"]) -> tuple[Array, Array]: ...
@implements(np.linalg.qr)
def qr(a: Array, mode: str = "reduced") -> QRResult | Array | tuple[Array, Array]:
    """The factors of `a = Q R`, with LAPACK's signs.

    Args:
        a: Matrices of shape (m, n). Below, k is the smaller of the two.
        mode: "reduced" for Q (m, k) and R (k, n); "complete" for Q (m, m) and R (m, n); "r" for
            R (k, n) alone; "raw" for LAPACK's reflectors, h (n, m) and tau (k,).

    Returns:
        A `QRResult`, or what the mode says.

    Examples:
        >>> q, r = sk.linalg.qr(sk.asarray([[3.0, 1.0], [4.0, 2.0]]))
        >>> sk.round(r, 3).tolist()
        [[-5.0, -2.2], [0.0, 0.4]]
    """
    a = matrices(a, "qr")
    *leading, m, n = a.shape
    k = min(m, n)
    kind = str(mode).lower()
    if kind not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"qr: Unrecognized mode {mode!r}; use 'reduced', 'complete', 'r' or 'raw'")
    if kind == "raw":
        if a.size == 0:
            return new(a, (*leading, n, m)), new(a, (*leading, k))
        h, tau = _routes.reflectors(stacked(a))
        return unstacked(h.mT, a), unstacked(tau, a)
    columns = m if kind == "complete" else k
    if a.size == 0:
        r = new(a, (*leading, columns, n))
        return r if kind == "r" else QRResult(identities(a, m, columns), r)
    q, r = _routes.qr(stacked(a), 0 if kind == "r" else columns)
    return unstacked(r, a) if q is None else QRResult(unstacked(q, a), unstacked(r, a))


@overload
def svd(
    a: Array, full_matrices: bool = ..., compute_uv: Literal[True] = ..., hermitian: bool = ...
) -> SVDResult: ...
@overload
def svd(
    a: Array, full_matrices: bool = ..., *, compute_uv: Literal[False], hermitian: bool = ...
) -> Array: ...
@implements(np.linalg.svd)
def svd(
    a: Array, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> SVDResult | Array:
    """The singular value decomposition, `a = (U * S) @ Vh`.

    Args:
        a: Matrices of shape (m, n).
        full_matrices: Whether U and Vh are square. If not, they have min(m, n) columns and rows.
        compute_uv: If false, the result is S alone.
        hermitian: Whether `a` is Hermitian. That is faster, and reads only the lower triangle.

    Returns:
        An `SVDResult`, or S. The values descend.

    Raises:
        LinAlgError: An element is NaN or infinite.

    Examples:
        >>> u, s, vh = sk.linalg.svd(sk.asarray([[3.0, 0.0], [0.0, -4.0]]))
        >>> s.tolist()
        [4.0, 3.0]
    """
    a = matrices(a, "svd", square=hermitian)
    *leading, m, n = a.shape
    k = min(m, n)
    if a.size == 0:
        s = new(a, (*leading, k), real_type(a))
        columns, rows = (m, n) if full_matrices else (k, k)
        return SVDResult(identities(a, m, columns), s, identities(a, rows, n)) if compute_uv else s
    if hermitian:
        return _hermitian_svd(a, compute_uv)
    columns = (max(m, n) if full_matrices else k) if compute_uv else 0
    u, s, vh = _routes.svd(stacked(a) if m >= n else stacked(a).mT, columns)
    if u is None or vh is None:
        return unstacked(s, a)
    if m < n:
        u, vh = vh.mT, u.mT
    return SVDResult(unstacked(u, a), unstacked(s, a), unstacked(vh, a))


def _hermitian_svd(a: Array, compute_uv: bool) -> SVDResult | Array:
    w, v = eigh(a) if compute_uv else (eigvalsh(a), None)
    order = argsort(functions.abs(w))[..., ::-1]
    w = take_along_axis(w, order, axis=-1)
    if v is None:
        return functions.abs(w)
    u = take_along_axis(v, order[..., None, :], axis=-1)
    signed = functions.where(w[..., None, :] < 0, -u, u)
    return SVDResult(u, functions.abs(w), adjoint(signed))


@implements(np.linalg.svdvals)
def svdvals(x: Array, /) -> Array:
    """The singular values.

    Args:
        x: Matrices of shape (m, n).

    Returns:
        min(m, n) values for each, descending.

    Raises:
        LinAlgError: An element is NaN or infinite.

    Examples:
        >>> sk.linalg.svdvals(sk.asarray([[3.0, 0.0], [0.0, -4.0]])).tolist()
        [4.0, 3.0]
    """
    return svd(matrices(x, "svdvals"), compute_uv=False)
