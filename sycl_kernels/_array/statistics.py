"""Averages and variances."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import deliver
from sycl_kernels._array.creation.from_data import astype
from sycl_kernels._array.manipulation.shape import size
from sycl_kernels._array.mathematics.totals import deliver_total, terms_of
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes

__all__ = ["mean", "std", "var"]


def _inexact_terms(x: Array, dtype: DTypeLike | None, out: Array | None, operation: str) -> Array:
    x = _native.to_array(x, operation)
    if dtype is None and x.dtype.kind not in "fc":
        dtype = dtypes.default_real(x.device)
    elif dtype is not None and _native.to_dtype(dtype).kind not in "fc":
        raise TypeError(f"{operation}: dtype must be a floating-point type, not {dtype}")
    return terms_of(x, dtype, out, operation)


def _with_dtype_of(kinds: str) -> Callable[..., bool]:
    """For `implements`. With a dtype of another kind, NumPy converts between the steps."""

    def applies(a: Array, axis: object = None, dtype: Any = None, *_: Any, **__: Any) -> bool:
        return dtype is None or np.dtype(dtype).kind in kinds

    return applies


def _wide_mean(x: Array, axis: Axes | None, keepdims: bool, count: int) -> Array:
    total = _native.divided_sum(x, axis, keepdims, count)
    return total if count else total * math.nan


@implements(np.mean, when=_with_dtype_of("fc"))
def mean(
    a: Array,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array:
    """The arithmetic mean, which is NaN of no elements.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        dtype: The floating-point type of the terms and the result.
        out: An array to hold the result. If its type is wider, the mean is worked out in that.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new array, or `out`. By default of the dtype of `a`, or for integers the default float.

    Raises:
        TypeError: `dtype` is not a floating-point type.
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.mean(sk.asarray([[1, 2], [3, 6]]), axis=1).tolist()
        [1.5, 4.5]
    """
    terms = _inexact_terms(a, dtype, out, "mean")
    average = _wide_mean(terms, axis, keepdims, size(terms, axis, operation="mean"))
    return deliver_total(average, terms, dtype, out, "mean")


def _wide_variance(x: Array, axis: Axes | None, keepdims: bool, count: int, lost: float) -> Array:
    if x.dtype.kind == "c":
        real, imag = (_wide_variance(y, axis, keepdims, count, lost) for y in (x.real, x.imag))
        return real + imag
    if x.dtype is dtypes.float16:
        x = astype(x, dtypes.float32)
    freedom = count - lost
    divisor = int(freedom) if freedom > 0 and freedom % 1 == 0 else 0
    centre = _wide_mean(x, axis, True, count)
    squares = _native.squared_deviation(x, centre, axis, keepdims, divisor)
    return squares if divisor else squares / (freedom if freedom > 0 else math.nan)


def _spread(
    operation: str,
    x: Array,
    axis: Axes | None,
    dtype: DTypeLike | None,
    out: Array | None,
    ddof: float,
    keepdims: bool,
    correction: float,
) -> Array:
    if correction and ddof:
        raise ValueError(f"{operation}: give correction or ddof, not both {correction} and {ddof}")
    x = _native.to_array(x, operation)
    if dtype is not None and x.dtype.kind == "c" and _native.to_dtype(dtype).kind == "f":
        dtype = dtypes.result_type(dtype, 1j)
    terms = _inexact_terms(x, dtype, out, operation)
    count = size(terms, axis, operation=operation)
    spread = _wide_variance(terms, axis, keepdims, count, float(correction or ddof))
    if operation == "std":
        spread = functions.sqrt(spread)
    if terms.dtype is dtypes.float16:
        spread = astype(spread, dtypes.float16)
    return deliver(spread, out, operation)


@implements(np.var, when=_with_dtype_of("f"))
def var(
    a: Array,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float = 0.0,
) -> Array:
    """The variance: the sum of squared distances from the mean, over `n - ddof`.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        dtype: The floating-point type to work in.
        out: An array to hold the result. If its type is wider, the work is done in that.
        ddof: 1 for the variance of a sample. With no degrees of freedom left, the result is NaN.
        keepdims: Whether the reduced axes stay, with extent 1.
        correction: The standard's name for `ddof`.

    Returns:
        A new array of real floats, or `out`.

    Raises:
        ValueError: Both `ddof` and `correction` are given, or an axis is out of range.

    Examples:
        >>> sk.var(sk.asarray([1, 3, 5]), ddof=1).item()
        4.0
    """
    return _spread("var", a, axis, dtype, out, ddof, keepdims, correction)


@implements(np.std, when=_with_dtype_of("f"))
def std(
    a: Array,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float = 0.0,
) -> Array:
    """The standard deviation, which is the square root of `var`.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        dtype: The floating-point type to work in.
        out: An array to hold the result. If its type is wider, the work is done in that.
        ddof: 1 for the deviation of a sample. With no degrees of freedom left, the result is NaN.
        keepdims: Whether the reduced axes stay, with extent 1.
        correction: The standard's name for `ddof`.

    Returns:
        A new array of real floats, or `out`.

    Raises:
        ValueError: Both `ddof` and `correction` are given, or an axis is out of range.

    Examples:
        >>> sk.std(sk.asarray([1, 3, 5]), ddof=1).item()
        2.0
    """
    return _spread("std", a, axis, dtype, out, ddof, keepdims, correction)
