"""The distinct elements of an array, in sorted order. Each NaN counts as distinct."""

from typing import NamedTuple

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.creation.from_shape import empty_like
from sycl_kernels._array.mathematics.sums import diff
from sycl_kernels._array.registry import implements
from sycl_kernels._array.sorting import argsort
from sycl_kernels._array.subscripts import replace
from sycl_kernels._array.types import Array
from sycl_kernels._native import to_array
from sycl_kernels._pickling import record

__all__ = ["unique_all", "unique_counts", "unique_inverse", "unique_values"]


@record("unique_all")
class UniqueAll(NamedTuple):
    """What `unique_all` gives."""

    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


@record("unique_counts")
class UniqueCounts(NamedTuple):
    """What `unique_counts` gives."""

    values: Array
    counts: Array


@record("unique_inverse")
class UniqueInverse(NamedTuple):
    """What `unique_inverse` gives."""

    values: Array
    inverse_indices: Array


class _Runs:
    """The runs of equal elements in the sorted array."""

    def __init__(self, x: Array, operation: str, *, with_order: bool) -> None:
        x = to_array(x, operation)
        flat = _native.reshape(x, -1, None)
        if x.dtype.kind == "c":
            order = argsort(flat.imag)
            self.order = order[argsort(flat.real[order])]
            ordered = flat[self.order]
        else:
            ordered, self.order = _native.sort(flat, False, with_order)
        self._shape = x.shape
        self._is_first = empty_like(flat, dtypes.bool)
        self._is_first[:1] = True
        functions.not_equal(ordered[1:], ordered[:-1], out=self._is_first[1:])
        self.starts = _native.flat_nonzero(self._is_first)
        self.values = ordered[self.starts]

    def counts(self) -> Array:
        return diff(self.starts, append=self._is_first.size)

    def inverse(self) -> Array:
        inverse = empty_like(self.order)
        replace(inverse, self.order, _native.scan(self._is_first, 0, False) - 1, distinct=True)
        return _native.reshape(inverse, self._shape, None)


@implements(np.unique_values)
def unique_values(x: Array) -> Array:
    """The distinct elements. The call waits, to learn how many there are.

    Args:
        x: The array, of any shape. Each NaN in it counts as distinct.

    Returns:
        A sorted vector.

    Examples:
        >>> sk.unique_values(sk.asarray([7, 3, 7])).tolist()
        [3, 7]
    """
    return _Runs(x, "unique_values", with_order=False).values


@implements(np.unique_counts)
def unique_counts(x: Array) -> UniqueCounts:
    """The distinct elements, and how often each occurs.

    Args:
        x: The array, of any shape. Each NaN in it counts as distinct.

    Returns:
        A named tuple of the sorted `values` and their `counts`.

    Examples:
        >>> sk.unique_counts(sk.asarray([7, 3, 7])).counts.tolist()
        [1, 2]
    """
    runs = _Runs(x, "unique_counts", with_order=False)
    return UniqueCounts(runs.values, runs.counts())


@implements(np.unique_inverse)
def unique_inverse(x: Array) -> UniqueInverse:
    """The distinct elements, and the indices into them that give `x` back.

    Args:
        x: The array, of any shape. Each NaN in it counts as distinct.

    Returns:
        A named tuple of the sorted `values`, and `inverse_indices` in the shape of `x`.

    Examples:
        >>> sk.unique_inverse(sk.asarray([7, 3, 7])).inverse_indices.tolist()
        [1, 0, 1]
    """
    runs = _Runs(x, "unique_inverse", with_order=True)
    return UniqueInverse(runs.values, runs.inverse())


@implements(np.unique_all)
def unique_all(x: Array) -> UniqueAll:
    """The distinct elements, with where each first occurs, the inverse indices and the counts.

    Args:
        x: The array, of any shape. Each NaN in it counts as distinct.

    Returns:
        A named tuple of the sorted `values`, their first `indices` in the flattened `x`,
        `inverse_indices` in the shape of `x`, and `counts`.

    Examples:
        >>> [part.tolist() for part in sk.unique_all(sk.asarray([7, 3, 7]))]
        [[3, 7], [1, 0], [1, 0, 1], [1, 2]]
    """
    runs = _Runs(x, "unique_all", with_order=True)
    return UniqueAll(runs.values, runs.order[runs.starts], runs.inverse(), runs.counts())
