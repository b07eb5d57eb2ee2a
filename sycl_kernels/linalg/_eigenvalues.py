"""Eigenvalues and eigenvectors."""

from typing import NamedTuple

import numpy as np

from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels._pickling import record
from sycl_kernels.linalg import _library, _routes
from sycl_kernels.linalg._operands import adjoint, matrices, new, real_type, stacked, unstacked


@record("linalg.EighResult")
class EighResult(NamedTuple):
    """What `eigh` returns: the values ascend, and each column is the vector of one."""

    eigenvalues: Array
    eigenvectors: Array


@record("linalg.EigResult")
class EigResult(NamedTuple):
    """What `eig` returns: the values have no order, and each column is the vector of one."""

    eigenvalues: Array
    eigenvectors: Array


@implements(np.linalg.eigh)
def eigh(a: Array, UPLO: str = "L") -> EighResult:
    """The eigenvalues and orthonormal eigenvectors of a Hermitian or real symmetric matrix.

    Args:
        a: Square matrices.
        UPLO: "L" to read only the lower triangle, or "U" the upper.

    Returns:
        An `EighResult`. The values are real.

    Raises:
        LinAlgError: An element is NaN or infinite. As in NumPy, a 2 by 2 matrix gives NaN instead.

    Examples:
        >>> w, v = sk.linalg.eigh(sk.asarray([[2.0, 1.0], [1.0, 2.0]]))
        >>> sk.round(w, 3).tolist()
        [1.0, 3.0]
    """
    w, v = _hermitian(a, UPLO, "eigh", vectors=True)
    assert v is not None
    return EighResult(w, v)


@implements(np.linalg.eigvalsh)
def eigvalsh(a: Array, UPLO: str = "L") -> Array:
    """The values of `eigh` alone.

    Args:
        a: Square matrices.
        UPLO: "L" to read only the lower triangle, or "U" the upper.

    Returns:
        Real values, ascending.

    Examples:
        >>> sk.linalg.eigvalsh(sk.asarray([[2.0, 0.0], [0.0, 1.0]])).tolist()
        [1.0, 2.0]
    """
    return _hermitian(a, UPLO, "eigvalsh", vectors=False)[0]


def _hermitian(a: Array, triangle: str, name: str, vectors: bool) -> tuple[Array, Array | None]:
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f"{name}: UPLO argument must be 'L' or 'U', not {triangle!r}")
    a = matrices(a, name, square=True)
    if a.size == 0:
        return new(a, a.shape[:-1], real_type(a)), new(a, a.shape)
    w, v = _routes.eigh(stacked(a) if triangle in "Ll" else adjoint(stacked(a)), vectors)
    return unstacked(w, a), None if v is None else unstacked(v, a)


@implements(np.linalg.eig)
def eig(a: Array) -> EigResult:
    """The eigenvalues and right eigenvectors of a general matrix, where the library has them.

    Args:
        a: Square matrices.

    Returns:
        An `EigResult`. Both parts are always complex, and the vectors have length 1.

    Raises:
        LinAlgError: An element is NaN or infinite.
        DeviceError: The device's library has no such routine.

    Examples:
        >>> sk.linalg.eig(sk.asarray([[2.0, 1.0], [0.0, 3.0]])).eigenvalues.real.tolist()
        [2.0, 3.0]
    """
    w, v = _general(a, "eig", vectors=True)
    assert v is not None
    return EigResult(w, v)


@implements(np.linalg.eigvals)
def eigvals(a: Array) -> Array:
    """The values of `eig` alone.

    Args:
        a: Square matrices.

    Returns:
        Complex values, in no order.

    Examples:
        >>> sk.linalg.eigvals(sk.asarray([[0.0, -1.0], [1.0, 0.0]])).imag.tolist()
        [1.0, -1.0]
    """
    return _general(a, "eigvals", vectors=False)[0]


def _general(a: Array, name: str, vectors: bool) -> tuple[Array, Array | None]:
    a = matrices(a, name, square=True)
    if a.size == 0:
        dtype = np.promote_types(a.dtype, np.complex64)
        return new(a, a.shape[:-1], dtype), new(a, a.shape, dtype)
    w, v = _library.eig(stacked(a), vectors)
    return unstacked(w, a), None if v is None else unstacked(v, a)
