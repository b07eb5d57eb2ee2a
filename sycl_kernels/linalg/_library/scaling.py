"""GPU libraries take squares with no guard against overflow or underflow, so we scale first."""

from sycl_kernels._array import functions
from sycl_kernels._array.mathematics import extrema
from sycl_kernels._array.types import Array
from sycl_kernels.linalg._library.storage import parts
from sycl_kernels.linalg._scaling import factors_for


def column_peaks(work: Array) -> Array:
    """The largest part in each column of packed matrices, or NaN, in the shape (batch, n)."""
    return extrema.max(functions.abs(parts(work.mT)), axis=2)


def matrix_peaks(work: Array) -> Array:
    """The same for each matrix, in the shape (batch, 1)."""
    return extrema.max(functions.abs(parts(work.mT)), axis=(1, 2))[:, None]


def bring_into_range(work: Array, peaks: Array) -> Array:
    """Scales packed matrices, and returns the factors."""
    factors = factors_for(peaks)
    parts(work.mT)[...] *= factors[:, :, None]
    return factors
