"""The eigenvalues of Hermitian matrices, which the SVD needs too."""

from sycl_kernels._array import functions
from sycl_kernels._array.types import Array
from sycl_kernels._native import lapack
from sycl_kernels.linalg._library import underflow
from sycl_kernels.linalg._library.scaling import matrix_peaks
from sycl_kernels.linalg._library.storage import any_set, empty, packed, with_real_diagonal
from sycl_kernels.linalg._operands import real_type


def decompose(lower: Array, vectors: bool) -> tuple[Array, Array] | None:
    """The ascending values, and a matrix that holds the vectors if they were asked for.

    `lower` is a packed triangle, finite and of moderate size, and may be overwritten. The result is
    None if the iteration fails.
    """
    w = empty(lower, lower.shape[:2], real_type(lower))
    if not underflow.threatens(lower):
        return None if any_set(lapack.heevd(lower, w, vectors)) else (w, lower)
    v = packed(lower)
    has_failed = lapack.heevd(v, w, vectors) != 0
    has_failed |= underflow.spoils_vectors(v) if vectors else underflow.spoils_values(lower, w)
    if not any_set(has_failed):
        return w, v
    sizes = functions.where(has_failed[:, None], matrix_peaks(lower), 0)
    v = with_real_diagonal(underflow.with_noise(lower, sizes))
    return None if any_set(lapack.heevd(v, w, vectors)) else (w, v)
