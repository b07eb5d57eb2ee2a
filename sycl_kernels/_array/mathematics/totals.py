"""The dtypes in which totals are worked out and handed over."""

from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes
from sycl_kernels._array.creation.from_data import astype
from sycl_kernels._array.types import Array


def terms_of(x: Array, dtype: DTypeLike | None, out: Array | None, operation: str) -> Array:
    """`x` in the type that was asked for: `dtype`, or else one as wide as a floating `out`."""
    x = _native.to_operand(x, operation)
    if dtype is None and out is not None:
        target = _native.to_array(out, operation).dtype
        if target.kind in "fc":
            dtype = dtypes.held_by(x.device, _native.result_type((x.dtype, target), dtypes.float64))
    return x if dtype is None else astype(x, dtype, copy=False)


def deliver_total(
    total: Array, terms: Array, dtype: DTypeLike | None, out: Array | None, operation: str
) -> Array:
    """Kernels keep totals in 64-bit integers or at least float32, whatever the caller is to get."""
    if dtype is not None or terms.dtype is dtypes.float16:
        total = astype(total, terms.dtype, copy=False)
    if out is None:
        return total
    if terms.dtype.kind == "b":  # a count, which fits any target
        total = astype(total, _native.to_array(out, operation).dtype, copy=False)
    return _native.store(total, out, operation)
