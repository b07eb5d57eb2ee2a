"""Transforms of Hermitian signals, whose spectra are real."""

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array
from sycl_kernels.fft._types import Norm


@implements(np.fft.hfft)
def hfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The transform of a Hermitian signal, from its first half.

    Args:
        a: The first half of the signal.
        n: The length of the result. `a` is cut or padded to `n // 2 + 1` terms. By default
            `2 * (m - 1)` for `m` terms, so an odd length must be given.
        axis: The axis to transform.
        norm: With "forward" the result is divided by `n`, and with "ortho" by its root.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new real array.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.hfft(sk.asarray([1, 2j, 3])).tolist()
        [4.0, 2.0, 4.0, -6.0]
    """
    return _native.fft.hfft(a, n, axis, norm, out)


@implements(np.fft.ihfft)
def ihfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm | None = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `hfft`.

    Args:
        a: The real spectrum.
        n: The length, to which `a` is cut or padded with zeros. By default its own.
        axis: The axis to transform.
        norm: By default the result is divided by `n`; with "ortho" by its root, and with "forward"
            not at all.
        out: Where the result goes. It may overlap `a`.

    Returns:
        `out`, or a new complex array with `n // 2 + 1` terms along `axis`.

    Raises:
        ValueError: A length is below 1, or an axis, `norm` or `out` does not fit.
        TypeError: `a` is complex.
        DeviceError: The device's FFT library is not installed.

    Examples:
        >>> sk.fft.ihfft(sk.asarray([4, 2, 4, -6])).real.tolist()
        [1.0, 0.0, 3.0]
    """
    return _native.fft.ihfft(a, n, axis, norm, out)
