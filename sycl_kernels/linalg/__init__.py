"""NumPy's `linalg`, and SciPy's `solve_triangular` and `cho_solve`, on the operands' device.

Matrices lie in the last two axes, and any before them make a stack. Small and tall matrices go to
our own kernels, and large ones to the device's LAPACK library, which `sycl_kernels.libraries`
names. Operands are never changed. float32 is computed in float32, but for `lstsq` and `pinv`, and
integers as the device's default floats.

A function that can raise `LinAlgError` waits for the device, to know whether to.
"""

from numpy.linalg import LinAlgError

from sycl_kernels._array.manipulation.transposition import matrix_transpose
from sycl_kernels._pickling import publish as _publish
from sycl_kernels.linalg._decompositions import (
    QRResult,
    SVDResult,
    cholesky,
    qr,
    svd,
    svdvals,
)
from sycl_kernels.linalg._eigenvalues import EighResult, EigResult, eig, eigh, eigvals, eigvalsh
from sycl_kernels.linalg._equations import (
    cho_solve,
    inv,
    solve,
    solve_triangular,
    tensorinv,
    tensorsolve,
)
from sycl_kernels.linalg._least_squares import lstsq, pinv
from sycl_kernels.linalg._norms import matrix_norm, norm, vector_norm
from sycl_kernels.linalg._numbers import (
    SlogdetResult,
    cond,
    det,
    diagonal,
    matrix_rank,
    slogdet,
    trace,
)
from sycl_kernels.linalg._products import (
    cross,
    matmul,
    matrix_power,
    multi_dot,
    outer,
    tensordot,
    vecdot,
)

__all__ = [
    "EigResult",
    "EighResult",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cho_solve",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]

_publish(globals())
