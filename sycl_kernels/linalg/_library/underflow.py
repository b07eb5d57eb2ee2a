"""A second try for the factors that underflow spoils in a GPU's library.

Equal columns leave rounding errors that shrink at each step, and a graded matrix has tiny columns
from the start. Where the squares of one are subnormal, cuSOLVER makes a reflector that is not
orthogonal. Noise the size of one rounding prevents that, and is within LAPACK's error bounds. Only
the matrices that fail a check get it, so that exact results stay exact.
"""

import math

import numpy as np

from sycl_kernels._array import functions, logic
from sycl_kernels._array.types import Array
from sycl_kernels._native.linalg import diagonal
from sycl_kernels._native.random import Source, Standard
from sycl_kernels.linalg._library.storage import frobenius_norm, packed, parts
from sycl_kernels.linalg._operands import adjoint, real_type


def threatens(a: Array) -> bool:
    return a.device.kind != "cpu"


def with_noise(work: Array, sizes: Array) -> Array:
    """A copy of packed matrices. `sizes` are those of each matrix or column, or 0 to spare it."""
    noisy = packed(work)
    values = parts(noisy.mT)
    values += _noise(values, values.shape) * (sizes[:, :, None] * float(np.finfo(work.dtype).eps))
    return noisy


def spoils_reflectors(h: Array, tau: Array) -> Array:
    """For each of geqrf's results, from columns that were not small."""
    real = np.finfo(h.dtype)
    is_long_enough = functions.abs(diagonal(h)) >= math.sqrt(real.smallest_normal / real.eps)
    return ~logic.all(is_long_enough | (tau == 0), axis=1)


def spoils_vectors(v: Array) -> Array:
    """Whether each matrix is far from unitary, going by what it does to a few vectors."""
    n = v.shape[2]
    probes = _noise(v, (n, 3))
    error = frobenius_norm(adjoint(v) @ (v @ probes) - probes)
    return ~(error <= 6 * max(n, 8) * float(np.finfo(v.dtype).eps))


def spoils_values(lower: Array, w: Array) -> Array:
    """Whether eigenvalues lack the norm of the Hermitian matrix with that lower triangle."""
    middle = frobenius_norm(diagonal(lower)[:, None])
    expected = functions.sqrt(2 * frobenius_norm(lower) ** 2 - middle**2)
    allowed = (8 + 2 * math.sqrt(w.shape[1])) * float(np.finfo(w.dtype).eps) * expected
    return ~(functions.abs(frobenius_norm(w[:, None]) - expected) <= allowed)


def _noise(like: Array, shape: tuple[int, ...]) -> Array:
    """Between -1 and 1, and the same each time."""
    engine = like.device.engine
    return Source(0, 0, 0).standard(engine, shape, real_type(like), Standard.uniform, -1.0, 2.0)
