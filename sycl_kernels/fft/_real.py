"""Transforms of real signals, whose spectra are Hermitian, so that half of the terms tell all."""

from collections.abc import Sequence

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels.fft._types import Norm


@implements(np.fft.rfft)
def rfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The transform of real data along one axis, without the negative frequencies.

    Args:
        a: The real signal.
        n: The length, to which `a` is cut or padded with zeros. By default its own.
        axis: The axis to transform.
        norm: With "forward" the result is divided by `n`, and with "ortho" by its root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array with `n // 2 + 1` terms along `axis`.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        TypeError: `a` is complex.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.rfft(sk.asarray([1, 2, 3, 5])).tolist()
        [(11+0j), (-2+3j), (-3+0j)]
    """
    return _native.fft.rfft(a, n, axis, norm, out)


@implements(np.fft.irfft)
def irfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `rfft`.

    As in NumPy, the imaginary parts at frequency 0 and at Nyquist's are ignored.

    Args:
        a: The terms from frequency 0 up.
        n: The length of the result. `a` is cut or padded to `n // 2 + 1` terms. By default
            `2 * (m - 1)` for `m` terms, so an odd length must be given.
        axis: The axis to transform.
        norm: By default the result is divided by `n`; with "ortho" by its root, and with "forward"
            not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new real array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.irfft(sk.asarray([11, -2 + 3j, -3])).tolist()
        [1.0, 2.0, 3.0, 5.0]
    """
    return _native.fft.irfft(a, n, axis, norm, out)


@implements(np.fft.rfft2)
def rfft2(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The transform of real data along two axes.

    Args:
        a: The real signal.
        s: The lengths, to which `a` is cut or padded with zeros. By default, or for -1, its own.
        axes: The axes to transform. The last one is halved.
        norm: With "forward" the result is divided by the product of `s`, and with "ortho" by its
            root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array with `s[-1] // 2 + 1` terms along the last of `axes`.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        TypeError: `a` is complex.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.rfft2(sk.ones((4, 6))).shape
        (4, 4)
    """
    return _native.fft.rfft2(a, s, axes, norm, out)


@implements(np.fft.irfft2)
def irfft2(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = (-2, -1),
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `rfft2`.

    Args:
        a: Half of the spectrum.
        s: The lengths of the result. By default those of `a`, but `2 * (m - 1)` for the `m` terms
            of the last axis, so an odd length must be given.
        axes: The axes to transform. The last one is halved.
        norm: By default the result is divided by the product of `s`; with "ortho" by its root, and
            with "forward" not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new real array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.irfft2(sk.asarray([[12, -4], [-6, 2]])).tolist()
        [[1.0, 2.0], [3.0, 6.0]]
    """
    return _native.fft.irfft2(a, s, axes, norm, out)


@implements(np.fft.rfftn)
def rfftn(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The transform of real data along any axes.

    Args:
        a: The real signal.
        s: The lengths, to which `a` is cut or padded with zeros. By default, or for -1, its own.
        axes: The axes to transform. By default the last `len(s)`, or all. The last one is halved.
        norm: With "forward" the result is divided by the product of `s`, and with "ortho" by its
            root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array with `s[-1] // 2 + 1` terms along the last of `axes`.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        TypeError: `a` is complex.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.rfftn(sk.ones((4, 6, 8)), axes=(2, 0)).shape
        (3, 6, 8)
    """
    return _native.fft.rfftn(a, s, axes, norm, out)


@implements(np.fft.irfftn)
def irfftn(
    a: Array,
    s: Sequence[int] | None = None,
    axes: Sequence[int] | None = None,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `rfftn`.

    Args:
        a: Half of the spectrum.
        s: The lengths of the result. By default those of `a`, but `2 * (m - 1)` for the `m` terms
            of the last axis, so an odd length must be given.
        axes: The axes to transform. By default the last `len(s)`, or all. The last one is halved.
        norm: By default the result is divided by the product of `s`; with "ortho" by its root, and
            with "forward" not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new real array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> half = sk.fft.rfftn(sk.ones((2, 3, 5)))
        >>> sk.fft.irfftn(half, s=(2, 3, 5), axes=(0, 1, 2)).shape
        (2, 3, 5)
    """
    return _native.fft.irfftn(a, s, axes, norm, out)
