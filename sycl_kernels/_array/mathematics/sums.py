"""Sums, products and differences."""

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import along, to_integer
from sycl_kernels._array.creation.from_data import beside
from sycl_kernels._array.creation.from_shape import full
from sycl_kernels._array.manipulation.joining import concat
from sycl_kernels._array.mathematics.totals import deliver_total, terms_of
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Axes, Operand
from sycl_kernels._native import Reduction, normalize_axis, to_array

__all__ = ["cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "diff", "prod", "sum"]


@implements(np.sum)
def sum(
    a: Array,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array:
    """The sum. Integers add up in 64 bits, and floats as accurately as pairwise.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        dtype: The type of the terms and the result.
        out: An array to hold the result. If its type is wider, the sum is worked out in that.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new array, or `out`. By default it is `int64` or `uint64` for booleans and integers.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.sum(sk.asarray([[1, 2], [3, 4]]), axis=0).tolist()
        [4, 6]
    """
    terms = terms_of(a, dtype, out, "sum")
    total = _native.reduce(Reduction.sum, terms, axis, keepdims)
    return deliver_total(total, terms, dtype, out, "sum")


@implements(np.prod)
def prod(
    a: Array,
    axis: Axes | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array:
    """The product. Integers multiply in 64 bits.

    Args:
        a: The array.
        axis: The axis or axes to reduce. By default all of them.
        dtype: The type of the factors and the result.
        out: An array to hold the result. If its type is wider, the product is worked out in that.
        keepdims: Whether the reduced axes stay, with extent 1.

    Returns:
        A new array, or `out`. By default it is `int64` or `uint64` for booleans and integers.

    Raises:
        numpy.exceptions.AxisError: An axis is out of range.

    Examples:
        >>> sk.prod(sk.arange(1, 5)).item()
        24
    """
    terms = terms_of(a, dtype, out, "prod")
    total = _native.reduce(Reduction.prod, terms, axis, keepdims)
    return deliver_total(total, terms, dtype, out, "prod")


def _running(
    operation: str,
    x: Array,
    axis: int | None,
    dtype: DTypeLike | None,
    out: Array | None,
    include_initial: bool = False,
) -> Array:
    terms = terms_of(to_array(x, operation), dtype, out, operation)
    if axis is None or terms.ndim == 0:
        terms = _native.reshape(terms, -1, None)
    axis = 0 if axis is None else normalize_axis(axis, terms.ndim, operation)
    multiplies = operation.endswith("prod")
    totals = _native.scan(terms, axis, multiplies)
    if include_initial:
        initial = full(_one_deep(totals, axis), multiplies, totals.dtype, device=totals.device)
        totals = concat([initial, totals], axis)
    return deliver_total(totals, terms, dtype, out, operation)


def _one_deep(x: Array, axis: int) -> tuple[int, ...]:
    return (*x.shape[:axis], 1, *x.shape[axis + 1 :])


def _require_axis(x: Array, axis: int | None, operation: str) -> Array:
    x = to_array(x, operation)
    if axis is None and x.ndim > 1:
        raise ValueError(f"{operation}: give an axis for an array of shape {x.shape}")
    return x


@implements(np.cumulative_sum)
def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """The running sum along an axis.

    Args:
        x: The array.
        axis: The axis, which a vector need not name.
        dtype: The type of the terms and the result. By default as for `sum`.
        out: An array to hold the result. If its type is wider, the sums are worked out in that.
        include_initial: Whether the result starts with the empty sum, 0.

    Returns:
        A new array, or `out`.

    Raises:
        ValueError: The axis is missing or out of range.

    Examples:
        >>> sk.cumulative_sum(sk.arange(1, 4), include_initial=True).tolist()
        [0, 1, 3, 6]
    """
    x = _require_axis(x, axis, "cumulative_sum")
    return _running("cumulative_sum", x, axis, dtype, out, include_initial)


@implements(np.cumulative_prod)
def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """The running product along an axis.

    Args:
        x: The array.
        axis: The axis, which a vector need not name.
        dtype: The type of the factors and the result. By default as for `prod`.
        out: An array to hold the result. If its type is wider, the products are worked out in that.
        include_initial: Whether the result starts with the empty product, 1.

    Returns:
        A new array, or `out`.

    Raises:
        ValueError: The axis is missing or out of range.

    Examples:
        >>> sk.cumulative_prod(sk.arange(1, 5)).tolist()
        [1, 2, 6, 24]
    """
    x = _require_axis(x, axis, "cumulative_prod")
    return _running("cumulative_prod", x, axis, dtype, out, include_initial)


@implements(np.cumsum)
def cumsum(
    a: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running sum along an axis, or through all the elements.

    Args:
        a: The array.
        axis: The axis. By default `a` is flattened first.
        dtype: The type of the terms and the result. By default as for `sum`.
        out: An array to hold the result. If its type is wider, the sums are worked out in that.

    Returns:
        A new array, or `out`.

    Raises:
        numpy.exceptions.AxisError: The axis is out of range.

    Examples:
        >>> sk.cumsum(sk.asarray([[1, 2], [3, 4]])).tolist()
        [1, 3, 6, 10]
    """
    return _running("cumsum", a, axis, dtype, out)


@implements(np.cumprod)
def cumprod(
    a: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running product along an axis, or through all the elements.

    Args:
        a: The array.
        axis: The axis. By default `a` is flattened first.
        dtype: The type of the factors and the result. By default as for `prod`.
        out: An array to hold the result. If its type is wider, the products are worked out in that.

    Returns:
        A new array, or `out`.

    Raises:
        numpy.exceptions.AxisError: The axis is out of range.

    Examples:
        >>> sk.cumprod(sk.asarray([[1, 2], [3, 4]])).tolist()
        [1, 2, 6, 24]
    """
    return _running("cumprod", a, axis, dtype, out)


@implements(np.diff)
def diff(
    a: Array,
    n: int = 1,
    axis: int = -1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences of neighbours along an axis. For booleans, whether they differ.

    Args:
        a: The array.
        n: How many times to take differences. With 0 the result is `a` itself.
        axis: The axis.
        prepend: A number or array to put before `a`. As in NumPy, a Python number has 64 bits.
        append: One to put after it.

    Returns:
        An array of the promoted dtype of all three, shorter by `n` than they are together.

    Raises:
        ValueError: `n` is negative, the axis is out of range, or the shapes do not join.

    Examples:
        >>> sk.diff(sk.asarray([1, 4, 9]), prepend=0).tolist()
        [1, 3, 5]
    """
    x, n = to_array(a, "diff"), to_integer(n, "diff: n")
    if n < 0:
        raise ValueError(f"diff: the order n cannot be negative, but is {n}")
    if n == 0:
        return x
    axis = normalize_axis(axis, x.ndim, "diff")
    if prepend is not None or append is not None:
        parts = [_edge(part, x, axis) for part in (prepend, x, append) if part is not None]
        x = concat(parts, axis)
    difference = functions.not_equal if x.dtype.kind == "b" else functions.subtract
    for _ in range(min(n, x.shape[axis])):
        x = difference(x[along(axis, slice(1, None))], x[along(axis, slice(-1))])
    return x


def _edge(value: Operand, x: Array, axis: int) -> Array:
    """`value`, ready to be joined to `x` along the axis."""
    if type(value) in (bool, int, float, complex):
        dtype = dtypes.result_type(x, dtypes.default_for(value, x.device))
        return full(_one_deep(x, axis), value, dtypes.held_by(x.device, dtype), device=x.device)
    edge = beside(x, value)
    return edge if edge.ndim else _native.broadcast_to(edge, _one_deep(x, axis))
