"""Reading the arguments that many functions share."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

from sycl_kernels import _native
from sycl_kernels._array.types import Array


def to_integer(value: SupportsIndex, what: str) -> int:
    """A Python integer, since arithmetic on one of NumPy's wraps round and changes dtypes."""
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {value!r}") from None


def is_scalar(value: object) -> bool:
    """Whether `value` is one number, be it a 0-dimensional array, as opposed to several."""
    return isinstance(value, int) or not isinstance(value, Iterable) or _has_no_axes(value)


def _has_no_axes(value: object) -> bool:
    return getattr(value, "ndim", None) == 0


def to_integers(values: Any, what: str) -> tuple[int, ...]:
    """One integer or several, as a tuple of Python's."""
    return tuple(
        [to_integer(value, what) for value in ((values,) if is_scalar(values) else values)]
    )


def along(axis: int, index: int | slice | None) -> tuple[int | slice | None, ...]:
    """The key that applies `index` to one axis, which is not negative."""
    return (*(slice(None),) * axis, index)


def with_axis(x: Array, axis: int | None, operation: str) -> tuple[Array, int]:
    """The array and the axis counted from 0, where None stands for the flattened array's."""
    x = _native.to_array(x, operation)
    if axis is None:
        return _native.reshape(x, -1, None), 0
    return x, _native.normalize_axis(axis, x.ndim, operation)


def deliver(result: Array, out: Array | None, operation: str) -> Array:
    """`result`, or `out` once it holds the result."""
    return result if out is None else _native.store(result, out, operation)
