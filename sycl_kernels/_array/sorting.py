"""Sorting. NaNs sort last, and every sort is stable."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.arguments import with_axis
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array

__all__ = ["argsort", "sort"]

Kind: TypeAlias = Literal["quicksort", "mergesort", "heapsort", "stable"]


def _sorted(
    x: Array, axis: int | None, kind: Kind | None, descending: bool, positions: bool
) -> Array:
    name = "argsort" if positions else "sort"
    if kind is not None and kind not in get_args(Kind):
        raise ValueError(f"{name}: kind is one of {get_args(Kind)}, not {kind!r}")
    x, axis = with_axis(x, axis, name)
    swap = list(range(x.ndim))
    swap[axis], swap[-1] = swap[-1], axis
    results = _native.sort(_native.permute(x, swap), bool(descending), positions)
    return _native.permute(results[positions], swap)


@implements(np.sort)
def sort(
    a: Array,
    axis: int | None = -1,
    kind: Kind | None = None,
    *,
    stable: bool | None = True,
    descending: bool = False,
) -> Array:
    """The elements in order along an axis, with NaNs last in both directions.

    Args:
        a: The array.
        axis: The axis. With None, `a` is flattened first.
        kind: NumPy's choice of algorithm, which changes nothing here.
        stable: Changes nothing either, since equal elements always keep their order.
        descending: Whether the largest come first.

    Returns:
        A sorted copy.

    Raises:
        TypeError: `a` is complex.
        numpy.exceptions.AxisError: The axis is out of range.

    Examples:
        >>> sk.sort(sk.asarray([3, 1, 2]), descending=True).tolist()
        [3, 2, 1]
    """
    return _sorted(a, axis, kind, descending, positions=False)


@implements(np.argsort)
def argsort(
    a: Array,
    axis: int | None = -1,
    kind: Kind | None = None,
    *,
    stable: bool | None = True,
    descending: bool = False,
) -> Array:
    """The indices that sort the array along an axis, with NaNs last in both directions.

    Args:
        a: The array.
        axis: The axis. With None, `a` is flattened first.
        kind: NumPy's choice of algorithm, which changes nothing here.
        stable: Changes nothing either, since equal elements always keep their order.
        descending: Whether the largest come first.

    Returns:
        A new `int64` array, for `take_along_axis`.

    Raises:
        TypeError: `a` is complex.
        numpy.exceptions.AxisError: The axis is out of range.

    Examples:
        >>> sk.argsort(sk.asarray([30, 10, 20])).tolist()
        [1, 2, 0]
    """
    a = _native.to_array(a, "argsort")
    return _sorted(a if a.ndim else a[None], axis, kind, descending, positions=True)
