"""Transforms from complex data to complex data."""

from collections.abc import Sequence

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels.fft._types import Norm


@implements(np.fft.fft)
def fft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The discrete Fourier transform along one axis.

    Args:
        a: The signal.
        n: The length, to which `a` is cut or padded with zeros. By default its own.
        axis: The axis to transform.
        norm: With "forward" the result is divided by `n`, and with "ortho" by its root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array. Frequency 0 comes first, and the negative frequencies last.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.fft(sk.asarray([1, 2, 3, 5])).tolist()
        [(11+0j), (-2+3j), (-3+0j), (-2-3j)]
    """
    return _native.fft.fft(a, n, axis, norm, out)


@implements(np.fft.ifft)
def ifft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `fft`.

    Args:
        a: The spectrum, in the order that `fft` gives.
        n: The length, to which `a` is cut or padded with zeros. By default its own.
        axis: The axis to transform.
        norm: By default the result is divided by `n`; with "ortho" by its root, and with "forward"
            not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.ifft(sk.asarray([11, -2 + 3j, -3, -2 - 3j])).real.tolist()
        [1.0, 2.0, 3.0, 5.0]
    """
    return _native.fft.ifft(a, n, axis, norm, out)


@implements(np.fft.fft2)
def fft2(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The discrete Fourier transform along two axes.

    Args:
        a: The signal.
        s: The lengths, to which `a` is cut or padded with zeros. By default, or for -1, its own.
        axes: The axes to transform.
        norm: With "forward" the result is divided by the product of `s`, and with "ortho" by its
            root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.fft2(sk.asarray([[1, 2], [3, 6]])).real.tolist()
        [[12.0, -4.0], [-6.0, 2.0]]
    """
    return _native.fft.fft2(a, s, axes, norm, out)


@implements(np.fft.ifft2)
def ifft2(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `fft2`.

    Args:
        a: The spectrum.
        s: The lengths, to which `a` is cut or padded with zeros. By default, or for -1, its own.
        axes: The axes to transform.
        norm: By default the result is divided by the product of `s`; with "ortho" by its root, and
            with "forward" not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.ifft2(sk.asarray([[12, -4], [-6, 2]])).real.tolist()
        [[1.0, 2.0], [3.0, 6.0]]
    """
    return _native.fft.ifft2(a, s, axes, norm, out)


@implements(np.fft.fftn)
def fftn(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The discrete Fourier transform along any axes.

    Args:
        a: The signal.
        s: The lengths, to which `a` is cut or padded with zeros. By default, or for -1, its own.
        axes: The axes to transform. By default the last `len(s)`, or all.
        norm: With "forward" the result is divided by the product of `s`, and with "ortho" by its
            root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.fftn(sk.asarray([[1, 2], [3, 6]]), axes=(0,)).real.tolist()
        [[4.0, 8.0], [-2.0, -4.0]]
    """
    return _native.fft.fftn(a, s, axes, norm, out)


@implements(np.fft.ifftn)
def ifftn(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `fftn`.

    Args:
        a: The spectrum.
        s: The lengths, to which `a` is cut or padded with zeros. By default, or for -1, its own.
        axes: The axes to transform. By default the last `len(s)`, or all.
        norm: By default the result is divided by the product of `s`; with "ortho" by its root, and
            with "forward" not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.ifftn(sk.asarray([[4, 8], [-2, -4]]), axes=(0,)).real.tolist()
        [[1.0, 2.0], [3.0, 6.0]]
    """
    return _native.fft.ifftn(a, s, axes, norm, out)
