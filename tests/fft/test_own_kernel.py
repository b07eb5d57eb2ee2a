"""Our own kernel, for rows in single precision whose length is a power of two."""

import sys

import numpy as np
from arrays import random
from processes import output_of
from spectra import assert_transform

import sycl_kernels as sk
from sycl_kernels import _native


def check_every_length():
    sk.fft.release_plans()
    for length in 128, 256, 512, 1024, 2048, 4096:
        for rows in 1, 37:
            x = sk.asarray(random((rows, length), "complex64"))
            assert_transform("fft", x, ulps=2)
            assert_transform("ifft", x, ulps=2)
            assert_transform("ifft", x.T, ulps=2, axis=0, norm="ortho")
            signal = sk.asarray(random((rows, 2 * length)))
            assert_transform("rfft", signal, ulps=2, norm="forward")
        around = sk.zeros((5, length), np.complex64)
        sk.fft.fft(x[:3], out=around[1:4])
        assert sk.any(around, axis=1).tolist() == [False, True, True, True, False]
    assert _native.fft.count_plans(sk.current_device().engine) == 0


def check_large_matrices():
    for shape in (4096, 256), (2051, 512), (258, 4096), (128, 8192):
        assert_transform("rfft2", sk.asarray(random(shape)), ulps=8, norm="ortho")
    assert_transform("ifft2", sk.asarray(random((1025, 1024), "complex64")), ulps=8)


def check_all():
    check_every_length()
    check_large_matrices()


def test_rows_and_matrices(device):
    if device.kind == "gpu":
        return check_all()
    code = f"""
        import runpy, sys
        sys.path += {sys.path!r}
        import sycl_kernels as sk
        sk.set_device({device.id!r})
        runpy.run_path({__file__!r})["check_all"]()
    """
    output_of(code, SYCL_KERNELS_GROUP_KERNELS="1")
