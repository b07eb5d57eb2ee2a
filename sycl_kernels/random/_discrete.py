"""Integers, counts and bytes."""

import builtins
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from sycl_kernels._array import dtypes
from sycl_kernels._array.arguments import to_integer, to_integers
from sycl_kernels._array.creation.from_data import asnumpy, astype
from sycl_kernels._array.creation.from_shape import empty
from sycl_kernels._array.types import Array, DType, Shape
from sycl_kernels._devices import resolve
from sycl_kernels._native import broadcast_to
from sycl_kernels._native.random import Distribution
from sycl_kernels.random._call import Call, Domain, Draws, on_any_device

_NUMBERS = (int, float, np.integer, np.floating)
_INTEGER_TYPES = map(np.dtype, "bBhHiIlLqQ")
_LIMITS = {dtypes.bool: (0, 1), **{each: dtypes.limits_of(each) for each in _INTEGER_TYPES}}

# NumPy's limit: ten deviations below the largest int64.
_LARGEST_MEAN = 2.0**63 - 10 * math.sqrt(2.0**63)
_MEAN = Domain(f"from 0 to {_LARGEST_MEAN}", lambda x: (x < 0) | (x > _LARGEST_MEAN) | (x != x))
_PROBABILITY = Domain("from 0 to 1", lambda x: (x < 0) | (x > 1) | (x != x))


def _whole_numbers(
    call: Call, value: Any, name: str, limits: tuple[int, int], less: int = 0
) -> Array:
    """`value - less` modulo 2**64, given that it is within limits. Floats count by truncation."""
    values: Any = on_any_device(value)
    if values is None:  # No type of NumPy's holds both -1 and 2**64.
        values = np.asarray(value, getattr(value, "dtype", object))
    if values.dtype.kind not in "biufO":
        raise TypeError(f"{call.name}: {name} must be integers, not {values.dtype}")
    for extreme in (values.min(), values.max()) if values.size else ():
        if not isinstance(extreme, (*_NUMBERS, np.bool_, Array)):
            raise TypeError(f"{call.name}: {name} must be integers, not {extreme!r}")
        if not limits[0] <= int(extreme) - less <= limits[1]:
            lowest, highest = (limit + less for limit in limits)
            raise ValueError(
                f"{call.name}: {name} must be from {lowest} to {highest} for the result's type, "
                f"not {int(extreme)}"
            )
    if isinstance(values, np.ndarray) and values.dtype.kind in "fO":
        values = np.frompyfunc(lambda each: int(each) % 2**64, 1, 1)(values)
    return call.array(values, dtypes.uint64) - less


def _between(
    call: Call, low: object, high: object, size: Shape | None, dtype: DType, endpoint: bool
) -> Array:
    """Integers for any bounds, by arithmetic that wraps round."""
    if size is not None and 0 in to_integers(size, f"{call.name}: size"):
        return call.deliver(empty(size, dtype, device=call.device))  # NumPy checks no bounds then.
    less = 0 if endpoint else 1
    first = _whole_numbers(call, low, "low", _LIMITS[dtype])
    last = _whole_numbers(call, high, "high", _LIMITS[dtype], less)
    shape = call.shape(size, first, last)
    ordered = dtypes.int64 if dtype.kind == "i" else dtypes.uint64
    if (is_empty := first.view(ordered) > last.view(ordered)).any():
        bounds = (broadcast_to(x.view(ordered), is_empty.shape)[is_empty] for x in (first, last))
        low, high = (int(each[0]) for each in bounds)
        relation = "at most" if endpoint else "less than"
        raise ValueError(
            f"{call.name}: low must be {relation} high, but they are {low} and {high + less}"
        )
    result = call.distribution(Distribution.integer, shape, dtypes.uint64, last - first)
    result += first
    return result.view(dtype) if dtype.itemsize == 8 else astype(result, dtype)


class DiscreteDraws(Draws):
    def _integers(
        self, name: str, low: Any, high: Any, size: Shape | None, dtype: DTypeLike, endpoint: bool
    ) -> Array:
        whole = np.dtype(dtype)
        if (limits := _LIMITS.get(whole)) is None:
            raise TypeError(f"{name}: dtype is an integer type or bool, not {whole}")
        if high is None:
            low, high = 0, low
        if isinstance(low, _NUMBERS) and isinstance(high, _NUMBERS):
            first, last = int(low), int(high) - (not endpoint)
            if limits[0] <= first <= last <= limits[1]:
                engine, shape = resolve(self._device).engine, () if size is None else size
                source = self._bits._source
                return source.integers(engine, shape, whole, first % 2**64, last - first)
        return _between(Call(self, name, low, high), low, high, size, whole, endpoint)

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Shape | None = None,
        dtype: DTypeLike = dtypes.int64,
        endpoint: bool = False,
    ) -> Array:
        """Draws integers from `low` up to `high`, each exactly as likely as the others.

        Args:
            low: The lowest. If `high` is None, this is the upper bound, and the lowest is 0.
            high: The upper bound.
            size: The shape of the result. By default that of the bounds, broadcast.
            dtype: Any integer type, or `bool`.
            endpoint: Whether `high` itself may be drawn.

        Returns:
            A new array.

        Raises:
            TypeError: The type is another.
            ValueError: The range is empty or exceeds the type's, or the shapes do not broadcast.

        Examples:
            >>> dice = sk.random.default_rng(0).integers(1, 6, 1000, endpoint=True)
            >>> sk.unique_values(dice).tolist()
            [1, 2, 3, 4, 5, 6]
        """
        return self._integers("integers", low, high, size, dtype, endpoint)

    def bytes(self, length: int) -> builtins.bytes:
        """Draws bytes, and waits for them. They can be predicted, so they are not for keys.

        Args:
            length: How many.

        Returns:
            Philox's own output, with its words in little-endian order.

        Raises:
            ValueError: The length is negative.

        Examples:
            >>> len(sk.random.default_rng(0).bytes(5))
            5
        """
        if (length := to_integer(length, "bytes: length")) < 0:
            raise ValueError(f"bytes: length must be 0 or more, not {length}")
        words = self._integers("bytes", 0, 2**32, (length + 3) // 4, dtypes.uint32, False)
        return asnumpy(words.view(dtypes.uint8)[:length]).tobytes()

    def poisson(self, lam: ArrayLike = 1.0, size: Shape | None = None) -> Array:
        """Draws from a Poisson distribution.

        Args:
            lam: The mean, up to about 9.2e18.
            size: The shape of the result. By default that of `lam`.

        Returns:
            A new `int64` array.

        Raises:
            ValueError: `lam` is negative, too large or NaN, or does not broadcast to `size`.

        Examples:
            >>> round(float(sk.random.default_rng(0).poisson(3, 10**5).mean()))
            3
        """
        call = Call(self, "poisson", lam)
        mean = call.reals(lam, "lam", _MEAN)
        return call.distribution(Distribution.poisson, call.shape(size, mean), dtypes.int64, mean)

    def binomial(self, n: ArrayLike, p: ArrayLike, size: Shape | None = None) -> Array:
        """Draws the number of successes in `n` trials.

        Args:
            n: The number of trials, up to 2**63 - 1.
            p: The probability that one succeeds.
            size: The shape of the result. By default that of the parameters, broadcast.

        Returns:
            A new `int64` array.

        Raises:
            ValueError: A parameter is out of range, or the shapes do not broadcast.

        Examples:
            >>> sk.random.default_rng(0).binomial(9, [0, 1]).tolist()
            [0, 9]
        """
        call = Call(self, "binomial", n, p)
        chance = call.reals(p, "p", _PROBABILITY)
        trials: int | Array
        if isinstance(n, _NUMBERS) and 0 <= n < 2**63:
            trials = int(n)
        else:
            trials = _whole_numbers(call, n, "n", (0, 2**63 - 1)).view(dtypes.int64)
        shape = call.shape(size, trials, chance)
        return call.distribution(Distribution.binomial, shape, dtypes.int64, chance, trials)
