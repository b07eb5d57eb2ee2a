"""The distributions of real numbers."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from sycl_kernels import _native
from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import deliver, to_integers
from sycl_kernels._array.types import Array, DType, Shape
from sycl_kernels._devices import Device, resolve
from sycl_kernels._native.random import Distribution, Standard
from sycl_kernels.random._call import NOT_NEGATIVE, POSITIVE, Call, Draws, Reals, first_where

_UNIFORM, _NORMAL, _EXPONENTIAL = Standard.uniform, Standard.normal, Standard.exponential


def _real_type(name: str, dtype: DTypeLike | None, device: Device) -> DType:
    if dtype is None:
        return dtypes.default_real(device)
    real = np.dtype(dtype)
    if real not in (dtypes.float32, dtypes.float64):
        raise TypeError(f"{name}: dtype is float32 or float64, not {real}; convert with astype")
    return real


def _checked_out(call: Call, out: object, size: Shape | None, dtype: DTypeLike | None) -> Array:
    target = _native.to_array(out, call.name)
    real = _real_type(call.name, target.dtype if dtype is None else dtype, call.device)
    if target.dtype != real:
        raise TypeError(f"{call.name}: out has the type {target.dtype}, and dtype is {real}")
    if size is not None and to_integers(size, f"{call.name}: size") != target.shape:
        raise ValueError(f"{call.name}: out has the shape {target.shape}, and size is {size}")
    return target


def _scaled(result: Array, scale: Reals) -> Array:
    if isinstance(scale, Array) or scale != 1:
        result *= scale
    return result


class ContinuousDraws(Draws):
    def _standard(
        self,
        name: str,
        kind: Standard,
        size: Shape | None,
        dtype: DTypeLike | None,
        out: Array | None,
    ) -> Array:
        if out is not None:
            call = Call(self, name, out)
            call.source.standard_into(_checked_out(call, out, size, dtype), kind)
            return out
        device = self._device or resolve(None)
        real, shape = _real_type(name, dtype, device), () if size is None else size
        return self._bits._source.standard(device.engine, shape, real, kind, 0.0, 1.0)

    def random(
        self, size: Shape | None = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """Draws uniformly from [0, 1), in steps of 2**-53, or of 2**-24 for `float32`.

        Args:
            size: The shape of the result. By default it has no dimensions.
            dtype: `float32` or `float64`. By default that of `out`, or the device's widest.
            out: An array to fill, with any strides.

        Returns:
            A new array, or `out`.

        Raises:
            TypeError: The type is another, or is not that of `out`.
            ValueError: `size` is not the shape of `out`.

        Examples:
            >>> x = sk.random.default_rng(0).random(1000, sk.float32)
            >>> bool(x.min() >= 0), bool(x.max() < 1)
            (True, True)
        """
        return self._standard("random", _UNIFORM, size, dtype, out)

    def standard_normal(
        self, size: Shape | None = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """Draws from the normal distribution of mean 0 and deviation 1.

        Args:
            size: The shape of the result. By default it has no dimensions.
            dtype: `float32` or `float64`. By default that of `out`, or the device's widest.
            out: An array to fill, with any strides.

        Returns:
            A new array, or `out`. Values reach 9.49 either way, or 6.76 in `float32`.

        Raises:
            TypeError: The type is another, or is not that of `out`.
            ValueError: `size` is not the shape of `out`.

        Examples:
            >>> round(float(sk.random.default_rng(0).standard_normal(10**5).std()), 1)
            1.0
        """
        return self._standard("standard_normal", _NORMAL, size, dtype, out)

    def standard_exponential(
        self,
        size: Shape | None = None,
        dtype: DTypeLike | None = None,
        method: str = "zig",
        out: Array | None = None,
    ) -> Array:
        """Draws from the exponential distribution of mean 1.

        Args:
            size: The shape of the result. By default it has no dimensions.
            dtype: `float32` or `float64`. By default that of `out`, or the device's widest.
            method: NumPy's choice of algorithm, which changes nothing here.
            out: An array to fill, with any strides.

        Returns:
            A new array, or `out`.

        Raises:
            TypeError: The type is another, or is not that of `out`.
            ValueError: `size` is not the shape of `out`.

        Examples:
            >>> round(float(sk.random.default_rng(0).standard_exponential(10**5).mean()), 1)
            1.0
        """
        return self._standard("standard_exponential", _EXPONENTIAL, size, dtype, out)

    def _uniform(self, low: Any, high: Any, size: Shape | None, *, in_order: bool) -> Array:
        call = Call(self, "uniform", low, high)
        low, high = call.reals(low, "low"), call.reals(high, "high")
        shape, width = call.shape(size, low, high), high - low
        if (wrong := first_where((abs(width) == math.inf) | (width != width), width)) is not None:
            raise OverflowError(f"uniform: high - low must be finite, not {wrong}")
        if in_order:
            call.require(width, "high - low", NOT_NEGATIVE)
        return call.standard(_UNIFORM, shape, low, width)

    def uniform(
        self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Shape | None = None
    ) -> Array:
        """Draws uniformly from [low, high). As in NumPy, rounding can give `high` itself.

        Args:
            low: The lower bound.
            high: The upper bound.
            size: The shape of the result. By default that of the parameters, broadcast.

        Returns:
            A new array.

        Raises:
            OverflowError: `high - low` is not finite.
            ValueError: It is negative, or the shapes do not broadcast.

        Examples:
            >>> sk.floor(sk.random.default_rng(0).uniform([1, 5], [2, 6])).tolist()
            [1.0, 5.0]
        """
        return self._uniform(low, high, size, in_order=True)

    def normal(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Shape | None = None
    ) -> Array:
        """Draws from a normal distribution.

        Args:
            loc: The mean.
            scale: The standard deviation.
            size: The shape of the result. By default that of the parameters, broadcast.

        Returns:
            A new array.

        Raises:
            ValueError: `scale` is negative, or the shapes do not broadcast.

        Examples:
            >>> sk.round(sk.random.default_rng(0).normal([3, -8], 0.01)).tolist()
            [3.0, -8.0]
        """
        call = Call(self, "normal", loc, scale)
        mean, deviation = call.reals(loc, "loc"), call.reals(scale, "scale", NOT_NEGATIVE)
        return call.standard(_NORMAL, size, mean, deviation)

    def lognormal(
        self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Shape | None = None
    ) -> Array:
        """Draws numbers whose logarithm is normal.

        Args:
            mean: The mean of the logarithm.
            sigma: Its standard deviation.
            size: The shape of the result. By default that of the parameters, broadcast.

        Returns:
            A new array.

        Raises:
            ValueError: `sigma` is negative, or the shapes do not broadcast.

        Examples:
            >>> bool(sk.random.default_rng(0).lognormal(size=1000).min() > 0)
            True
        """
        call = Call(self, "lognormal", mean, sigma)
        centre, deviation = call.reals(mean, "mean"), call.reals(sigma, "sigma", NOT_NEGATIVE)
        logarithms = call.standard(_NORMAL, size, centre, deviation)
        return functions.exp(logarithms, out=logarithms)

    def exponential(self, scale: ArrayLike = 1.0, size: Shape | None = None) -> Array:
        """Draws from an exponential distribution.

        Args:
            scale: The mean, which is 1 over the rate.
            size: The shape of the result. By default that of `scale`.

        Returns:
            A new array.

        Raises:
            ValueError: `scale` is negative, or does not broadcast to `size`.

        Examples:
            >>> round(float(sk.random.default_rng(0).exponential(4, 10**5).mean()))
            4
        """
        call = Call(self, "exponential", scale)
        return call.standard(_EXPONENTIAL, size, 0.0, call.reals(scale, "scale", NOT_NEGATIVE))

    def standard_gamma(
        self,
        shape: ArrayLike,
        size: Shape | None = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> Array:
        """Draws from a gamma distribution of scale 1.

        Args:
            shape: The distribution's shape, which is also its mean.
            size: The shape of the result. By default that of `out`, or of the parameter.
            dtype: `float32` or `float64`. By default that of `out`, or the device's widest.
            out: An array to fill, with any strides.

        Returns:
            A new array, or `out`.

        Raises:
            TypeError: The type is another, or is not that of `out`.
            ValueError: `shape` is negative, or the shapes do not fit.

        Examples:
            >>> round(float(sk.random.default_rng(0).standard_gamma(3, 10**5).mean()))
            3
        """
        call = Call(self, "standard_gamma", shape, out)
        k = call.reals(shape, "shape", NOT_NEGATIVE)
        target = None if out is None else _checked_out(call, out, size, dtype)
        if target is not None:
            size, dtype = target.shape, target.dtype
        real = _real_type(call.name, dtype, call.device)
        result = call.distribution(Distribution.gamma, call.shape(size, k), real, k)
        result = deliver(result, target, call.name)
        return result if out is None else out

    def gamma(self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Shape | None = None) -> Array:
        """Draws from a gamma distribution, whose mean is `shape * scale`.

        Args:
            shape: The distribution's shape.
            scale: Its scale, which is 1 over the rate.
            size: The shape of the result. By default that of the parameters, broadcast.

        Returns:
            A new array.

        Raises:
            ValueError: A parameter is negative, or the shapes do not broadcast.

        Examples:
            >>> round(float(sk.random.default_rng(0).gamma(3, 2, 10**5).mean()))
            6
        """
        call = Call(self, "gamma", shape, scale)
        k = call.reals(shape, "shape", NOT_NEGATIVE)
        theta = call.reals(scale, "scale", NOT_NEGATIVE)
        standard = call.distribution(Distribution.gamma, call.shape(size, k, theta), None, k)
        return _scaled(standard, theta)

    def chisquare(self, df: ArrayLike, size: Shape | None = None) -> Array:
        """Draws from a chi-square distribution.

        Args:
            df: The degrees of freedom, which need not be whole.
            size: The shape of the result. By default that of `df`.

        Returns:
            A new array.

        Raises:
            ValueError: `df` is not positive, or does not broadcast to `size`.

        Examples:
            >>> round(float(sk.random.default_rng(0).chisquare(5, 10**5).mean()))
            5
        """
        call = Call(self, "chisquare", df)
        k = call.reals(df, "df", POSITIVE) / 2
        return _scaled(call.distribution(Distribution.gamma, call.shape(size, k), None, k), 2.0)

    def beta(self, a: ArrayLike, b: ArrayLike, size: Shape | None = None) -> Array:
        """Draws from a beta distribution, whose mean is `a / (a + b)`.

        Args:
            a: The first shape.
            b: The second.
            size: The shape of the result. By default that of the parameters, broadcast.

        Returns:
            A new array, of numbers from 0 to 1.

        Raises:
            ValueError: A parameter is not positive, or the shapes do not broadcast.

        Examples:
            >>> round(float(sk.random.default_rng(0).beta(1, 4, 10**5).mean()), 1)
            0.2
        """
        call = Call(self, "beta", a, b)
        shapes = call.reals(a, "a", POSITIVE), call.reals(b, "b", POSITIVE)
        return call.distribution(Distribution.beta, call.shape(size, *shapes), None, *shapes)

    def standard_t(self, df: ArrayLike, size: Shape | None = None) -> Array:
        """Draws from Student's t distribution.

        Args:
            df: The degrees of freedom, which need not be whole. Infinity gives the normal.
            size: The shape of the result. By default that of `df`.

        Returns:
            A new array.

        Raises:
            ValueError: `df` is not positive, or does not broadcast to `size`.

        Examples:
            >>> round(float(sk.random.default_rng(0).standard_t(12, 10**5).var()), 1)
            1.2
        """
        call = Call(self, "standard_t", df)
        freedom = call.reals(df, "df", POSITIVE)
        return call.distribution(Distribution.student, call.shape(size, freedom), None, freedom)
