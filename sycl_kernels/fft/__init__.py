"""Discrete Fourier transforms: all of `numpy.fft`, and so the array API's extension.

They take any length, axes and strides, and never change their input. Single and half precision
give `complex64`; integers and booleans count as the device's default float.

    >>> t = sk.arange(64) / 64
    >>> spectrum = sk.fft.rfft(sk.sin(2 * sk.pi * 5 * t))
    >>> float(sk.fft.rfftfreq(64, d=1 / 64)[sk.argmax(abs(spectrum))])
    5.0
"""

from sycl_kernels._pickling import publish as _publish
from sycl_kernels.fft._complex import fft, fft2, fftn, ifft, ifft2, ifftn
from sycl_kernels.fft._frequencies import fftfreq, fftshift, ifftshift, rfftfreq
from sycl_kernels.fft._hermitian import hfft, ihfft
from sycl_kernels.fft._plans import release_plans
from sycl_kernels.fft._real import irfft, irfft2, irfftn, rfft, rfft2, rfftn

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "release_plans",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_publish(globals())
