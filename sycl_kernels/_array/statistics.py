"""Reductions and running totals."""

import builtins
import math

from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.creation import asarray, astype, full
from sycl_kernels._array.manipulation import along, broadcast_to, concat, reshape
from sycl_kernels._array.types import Array, Axes, Operand
from sycl_kernels._native import Reduction, normalize_axis, to_array, to_operand

__all__ = [
    "all", "any", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff", "max", "mean",
    "min", "prod", "std", "sum", "var",
]  # fmt: skip


def deliver(result: Array, out: Array | None, operation: str) -> Array:
    return result if out is None else _native.store(result, out, operation)


def _narrowed(total: Array, x: Array, dtype: DTypeLike | None) -> Array:
    """Totals are kept in 64-bit integers or at least float32, whatever the caller is to get."""
    if dtype is None and x.dtype is not dtypes.float16:
        return total
    return total.astype(x.dtype, copy=False)


def _total(
    reduction: Reduction,
    name: str,
    x: Array,
    axis: Axes | None,
    dtype: DTypeLike | None,
    keepdims: bool,
    out: Array | None,
) -> Array:
    x = to_operand(x, name)
    if dtype is not None:
        x = x.astype(dtype, copy=False)
    return deliver(_narrowed(_native.reduce(reduction, x, axis, keepdims), x, dtype), out, name)


def sum(
    x: Array,
    /,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The sum. Integers add up in 64 bits, and floats as accurately as pairwise."""
    return _total(Reduction.sum, "sum", x, axis, dtype, keepdims, out)


def prod(
    x: Array,
    /,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The product. Integers multiply in 64 bits."""
    return _total(Reduction.prod, "prod", x, axis, dtype, keepdims, out)


def max(
    x: Array, /, axis: Axes | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The largest element, or NaN if there is one."""
    return deliver(_native.reduce(Reduction.max, to_operand(x, "max"), axis, keepdims), out, "max")


def min(
    x: Array, /, axis: Axes | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The smallest element, or NaN if there is one."""
    return deliver(_native.reduce(Reduction.min, to_operand(x, "min"), axis, keepdims), out, "min")


def count_nonzero(x: Array, /, axis: Axes | None = None, *, keepdims: bool = False) -> Array:
    """How many elements are not zero."""
    return sum(astype(to_array(x, "count_nonzero"), bool, copy=False), axis, keepdims=keepdims)


def any(
    x: Array, /, axis: Axes | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """Whether some element is not zero."""
    return deliver(_native.reduce(Reduction.any, to_array(x, "any"), axis, keepdims), out, "any")


def all(
    x: Array, /, axis: Axes | None = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """Whether no element is zero."""
    return deliver(_native.reduce(Reduction.all, to_array(x, "all"), axis, keepdims), out, "all")


def _as_inexact(x: Array, dtype: DTypeLike | None, operation: str) -> Array:
    x = to_array(x, operation)
    if dtype is None and x.dtype.kind in "fc":
        return x
    if dtype is not None and _native.to_dtype(dtype).kind not in "fc":
        raise TypeError(f"{operation}: dtype must be a floating-point type, not {dtype}")
    return astype(x, dtypes.default_real(x.device) if dtype is None else dtype, copy=False)


def _count(x: Array, axis: Axes | None, operation: str) -> int:
    """How many elements go into each result."""
    if axis is None:
        return x.size
    return math.prod(map(x.shape.__getitem__, _native.normalize_axes(axis, x.ndim, operation)))


def _wide_mean(x: Array, axis: Axes | None, keepdims: bool, operation: str) -> Array:
    count = _count(x, axis, operation)
    total = _native.divided_sum(x, axis, keepdims, count)
    return total if count else total * math.nan


def mean(
    x: Array,
    /,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The arithmetic mean."""
    x = _as_inexact(x, dtype, "mean")
    return deliver(_narrowed(_wide_mean(x, axis, keepdims, "mean"), x, dtype), out, "mean")


def _wide_variance(x: Array, axis: Axes | None, correction: float, keepdims: bool) -> Array:
    if x.dtype.kind == "c":
        real, imag = (_wide_variance(part, axis, correction, keepdims) for part in (x.real, x.imag))
        return real + imag
    if x.dtype is dtypes.float16:
        x = astype(x, dtypes.float32)
    freedom = _count(x, axis, "var") - correction
    divisor = int(freedom) if freedom > 0 and freedom % 1 == 0 else 0
    centre = _wide_mean(x, axis, True, "var")
    squares = _native.squared_deviation(x, centre, axis, keepdims, divisor)
    return squares if divisor else squares / (freedom if freedom > 0 else math.nan)


def _correction(correction: float, ddof: float) -> float:
    if correction and ddof:
        raise ValueError(f"give correction or ddof, not both {correction} and {ddof}")
    return correction or ddof


def var(
    x: Array,
    /,
    axis: Axes | None = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float = 0.0,
    out: Array | None = None,
) -> Array:
    """The variance, over `n - correction`. `ddof` is NumPy's name for the correction."""
    x = _as_inexact(x, None, "var")
    variance = _wide_variance(x, axis, _correction(correction, ddof), keepdims)
    return deliver(_narrowed(variance, x, None), out, "var")


def std(
    x: Array,
    /,
    axis: Axes | None = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float = 0.0,
    out: Array | None = None,
) -> Array:
    """The square root of `var`."""
    x = _as_inexact(x, None, "std")
    deviation = functions.sqrt(_wide_variance(x, axis, _correction(correction, ddof), keepdims))
    return deliver(_narrowed(deviation, x, None), out, "std")


def _running(
    x: Array, axis: int | None, dtype: DTypeLike | None, include_initial: bool, product: bool
) -> Array:
    name = "cumulative_prod" if product else "cumulative_sum"
    x = to_array(x, name)
    if axis is None:
        if x.ndim > 1:
            raise ValueError(f"{name}: give an axis for an array of shape {x.shape}")
        x, axis = reshape(x, -1), 0
    if dtype is not None:
        x = astype(x, dtype, copy=False)
    totals = _narrowed(_native.scan(x, axis, product), x, dtype)
    if not include_initial:
        return totals
    return concat([_edge(product, totals, axis), totals], axis)


def _edge(value: Operand, x: Array, axis: int) -> Array:
    """`value`, ready to be joined to `x` along the axis."""
    shape = list(x.shape)
    shape[axis] = 1
    if isinstance(value, int | float | complex):
        return full(shape, value, dtypes.result_type(x, value), device=x.device)
    edge = asarray(value, device=x.device)
    return edge if edge.ndim else broadcast_to(edge, shape)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
    out: Array | None = None,
) -> Array:
    """The running sum along an axis, which a vector need not name."""
    return deliver(_running(x, axis, dtype, include_initial, False), out, "cumulative_sum")


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
    out: Array | None = None,
) -> Array:
    """The running product along an axis, which a vector need not name."""
    return deliver(_running(x, axis, dtype, include_initial, True), out, "cumulative_prod")


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences of neighbours along the axis, taken `n` times."""
    x = to_array(x, "diff")
    axis = normalize_axis(axis, x.ndim, "diff")
    if n < 0:
        raise ValueError(f"diff: the order n cannot be negative, but is {n}")
    if prepend is not None or append is not None:
        x = concat(
            [_edge(part, x, axis) for part in (prepend, x, append) if part is not None], axis
        )
    difference = functions.not_equal if x.dtype.kind == "b" else functions.subtract
    for _ in range(builtins.min(n, x.shape[axis])):
        x = difference(x[along(axis, slice(1, None))], x[along(axis, slice(-1))])
    return x
