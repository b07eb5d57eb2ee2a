"""Decompositions and solutions through the device's LAPACK library.

Each function takes non-empty arrays of shape (batch, m, n), of one inexact type and on one device,
with any strides. It never changes them, and returns new arrays of the first one's USM type.
"""

from sycl_kernels.linalg._library.householder import qr, reflectors
from sycl_kernels.linalg._library.spectra import eig, eigh, svd
from sycl_kernels.linalg._library.systems import (
    cholesky,
    det,
    inv,
    slogdet,
    solve,
    solve_triangular,
)

__all__ = [
    "cholesky", "det", "eig", "eigh", "inv", "qr", "reflectors", "slogdet", "solve",
    "solve_triangular", "svd",
]  # fmt: skip
