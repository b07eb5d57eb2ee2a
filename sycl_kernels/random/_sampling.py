"""Choosing among an array's elements, and putting them in random order."""

import math
from collections.abc import MutableSequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import to_integer, to_integers, with_axis
from sycl_kernels._array.creation.from_data import asnumpy, astype
from sycl_kernels._array.indexing import gather, take_along_axis
from sycl_kernels._array.manipulation.joining import concat
from sycl_kernels._array.searching import count_nonzero, searchsorted
from sycl_kernels._array.sets import unique_all
from sycl_kernels._array.sorting import argsort, sort
from sycl_kernels._array.types import Array, Shape
from sycl_kernels._native.random import Standard
from sycl_kernels.random._call import Call, Domain, Draws, on_any_device

_WEIGHT = Domain("0 or more", lambda x: (x < 0) | (x != x))
# A sample of less than this share of the population is cheaper than a permutation of it.
_SPARSE = 1 / 16


def _population(call: Call, value: Any, name: str) -> int | Array:
    """An array with dimensions, or else the integer that stands for `arange` of it."""
    if not isinstance(value, int | np.integer):
        if (array := call.array(value)).ndim > 0:
            return array
        if array.dtype.kind not in "iu":
            raise ValueError(f"{call.name}: {name} must be an array or an integer, not {value!r}")
    if (count := to_integer(value, name)) >= 2**63:
        raise OverflowError(f"{call.name}: {name} must be less than 2**63, not {count}")
    return max(count, 0)


def _probabilities(call: Call, p: Any, count: int) -> Array:
    weights = call.real_array(p, "p")
    if weights.shape != (count,):
        raise ValueError(f"choice: p must have the shape {(count,)}, not {weights.shape}")
    call.require(weights, "p", _WEIGHT)
    types = [weights.dtype, getattr(p, "dtype", weights.dtype)]
    tolerance = max(math.sqrt(np.finfo(each).eps) for each in types if each.kind == "f")
    if abs((total := float(weights.sum())) - 1) > tolerance:
        raise ValueError(f"choice: p must sum to 1, not to {total}; divide it by its sum")
    return weights


def _weighted(call: Call, p: Array, count: int) -> Array:
    """In integers the running sum is exact, so that a probability of 0 gets no sliver of it."""
    ends = astype(p * 2.0**60, dtypes.int64).cumsum()
    return searchsorted(ends, call.below(int(ends[-1]), count), side="right")


def _weighted_distinct(call: Call, p: Array, count: int) -> Array:
    """Efraimidis and Spirakis's race: the first to arrive, at exponential times of the rates p."""
    if (possible := int(count_nonzero(p))) < count:
        raise ValueError(f"choice: p allows only {possible} distinct elements, not {count}")
    times = functions.log(call.standard(Standard.exponential, p.shape)) - functions.log(p)
    return argsort(times)[:count].copy()


def _distinct(call: Call, population: int, count: int) -> Array:
    if count >= _SPARSE * population:
        return call.permutations(population)[:count].copy()
    # Skipping the repeats in a sequence of draws leaves every ordered sample equally likely.
    found = call.below(population, 0)
    while found.size < count:
        drawn = concat([found, call.below(population, count + count // 8)])
        found = drawn[sort(unique_all(drawn).indices)]
    return found[:count]


def _reordered(call: Call, x: Array, axis: int) -> Array:
    axis = _native.normalize_axis(axis, x.ndim, call.name)
    return gather(x, call.permutations(x.shape[axis]), axis)


class SamplingDraws(Draws):
    def choice(
        self,
        a: ArrayLike,
        size: Shape | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """Draws elements of an array, or its slices along an axis.

        Args:
            a: The array. An integer stands for `arange(a)`, which is not made.
            size: The shape of the sample. By default it is one element.
            replace: Whether an element may be drawn again.
            p: Each element's probability. By default they are equal.
            axis: The axis to choose along.
            shuffle: Changes nothing, since the sample is always in random order.

        Returns:
            A new array, with `size` in place of that axis.

        Raises:
            ValueError: There are too few elements, or `p` is not a probability for each.

        Examples:
            >>> rng = sk.random.default_rng(0)
            >>> sorted(rng.choice([5, 6, 7], 2, replace=False, p=[0.5, 0, 0.5]).tolist())
            [5, 7]
        """
        call = Call(self, "choice", a, p)
        items = _population(call, a, "a")
        if isinstance(items, Array):
            axis = _native.normalize_axis(axis, items.ndim, "choice")
        population = items.shape[axis] if isinstance(items, Array) else items
        shape = () if size is None else to_integers(size, "choice: size")
        if min(shape, default=0) < 0:
            raise ValueError(f"choice: the size {shape} has a negative extent")
        count = math.prod(shape)
        if count > population and not (replace and population):
            way_out = "; pass replace=True" if population else ""
            raise ValueError(f"choice: cannot draw {count} of {population} elements{way_out}")

        if p is None:
            indices = (
                call.below(population, count) if replace else _distinct(call, population, count)
            )
        else:
            draw = _weighted if replace else _weighted_distinct
            indices = draw(call, _probabilities(call, p, population), count)
        indices = indices.reshape(shape)
        return call.deliver(gather(items, indices, axis) if isinstance(items, Array) else indices)

    def permutation(self, x: ArrayLike, axis: int = 0) -> Array:
        """An array's slices along an axis in random order. Every order is equally likely.

        Args:
            x: The array. An integer stands for `arange(x)`.
            axis: The axis.

        Returns:
            A new array.

        Raises:
            numpy.exceptions.AxisError: The axis is out of range.

        Examples:
            >>> sorted(sk.random.default_rng(0).permutation(4).tolist())
            [0, 1, 2, 3]
        """
        call = Call(self, "permutation", x)
        items = _population(call, x, "x")
        if isinstance(items, Array):
            return _reordered(call, items, axis)
        return call.deliver(call.permutations(items))

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Array | None = None) -> Array:
        """An array with each line along an axis in a random order of its own.

        Args:
            x: The array.
            axis: The axis. By default all the elements are mixed, and the shape stays.
            out: An array of the same shape to hold the result. It may be `x`.

        Returns:
            A new array, or `out`.

        Raises:
            ValueError: `out` has another shape, or the axis is out of range.

        Examples:
            >>> rows = sk.random.default_rng(0).permuted(sk.arange(6).reshape(2, 3), axis=1)
            >>> sk.sort(rows).tolist()
            [[0, 1, 2], [3, 4, 5]]
        """
        call = Call(self, "permuted", x, out)
        array = call.array(x)
        if out is not None and (shape := _native.to_array(out, "permuted").shape) != array.shape:
            raise ValueError(f"permuted: out has the shape {shape}, and x {array.shape}")
        lines, axis = with_axis(array, axis, "permuted")
        orders = call.permutations(lines.swapaxes(axis, -1).shape).swapaxes(axis, -1)
        result = take_along_axis(lines, orders, axis).reshape(array.shape)
        return result if out is None else _native.store(result, out, "permuted")

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Puts an array's slices along an axis in random order, in place.

        Args:
            x: An array on a device. A NumPy array or a list gets the same order, on the host.
            axis: The axis, which for a list is 0.

        Raises:
            TypeError: `x` has no dimensions, or cannot be changed in place.
            ValueError: It is read-only, or the axis is out of range.

        Examples:
            >>> x = sk.arange(4)
            >>> sk.random.default_rng(0).shuffle(x)
            >>> sorted(x.tolist())
            [0, 1, 2, 3]
        """
        call = Call(self, "shuffle", x)
        if getattr(x, "ndim", None) == 0:
            raise TypeError("shuffle: a 0-dimensional array has no order")
        if (array := on_any_device(x)) is not None:
            _native.store(_reordered(call, array, axis), array, "shuffle")
        elif isinstance(x, np.ndarray):
            axis = _native.normalize_axis(axis, x.ndim, "shuffle")
            x[...] = x.take(asnumpy(call.permutations(x.shape[axis])), axis)
        elif isinstance(x, MutableSequence):
            _native.normalize_axis(axis, 1, "shuffle")
            items = list(x)
            for place, index in enumerate(call.permutations(len(x)).tolist()):
                x[place] = items[index]
        else:
            raise TypeError(f"shuffle: cannot change a {type(x).__name__}; use permutation")
