"""The calls to rocSOLVER, against a simulated library on a simulated driver.

That driver runs no kernels, so these tests pack their own matrices and call the table itself.
"""

import ctypes
import threading
import time

import numpy as np
import pytest
import simulated
from numpy.testing import assert_allclose
from products import random
from simulated_driver import Driver

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels._native import lapack
from sycl_kernels._runtime import find_library
from sycl_kernels.linalg import _library

SONAME = "librocsolver.so.0"


def variable(name):
    return ctypes.c_int.in_dll(ctypes.CDLL(SONAME), f"simulated_{name}")


def packed(host):
    return sk.asarray(np.ascontiguousarray(host.mT)).mT


def fetched(x):
    return sk.asnumpy(x.mT).mT


def assert_close(actual, expected):
    assert_allclose(actual, expected, atol=2000 * np.finfo(actual.dtype).eps)


def solves_systems(dtype):
    a, b = random((3, 5, 5), dtype), random((3, 5, 2), dtype)
    lu, x = packed(a), packed(b)
    pivots, info = lapack.getrf(lu)
    lapack.getrs(lu, pivots, x)
    assert_close(a @ fetched(x), b)
    assert info.tolist() == [0, 0, 0]

    a += 4 * np.eye(5, dtype=dtype)
    for lower, transposed, unit in np.ndindex(2, 2, 2):
        x = packed(b)
        lapack.trtrs(packed(a), x, bool(lower), bool(transposed), bool(unit))
        triangle = np.where(np.eye(5) * unit, 1, np.tril(a) if lower else np.triu(a))
        assert_close((triangle.mT if transposed else triangle) @ fetched(x), b)

    a[1, :, 2] = 0
    assert list(map(bool, lapack.getrf(packed(a))[1].tolist())) == [False, True, False]


def decomposes_hermitian_matrices(dtype):
    root = random((3, 5, 5), dtype)
    a = root @ root.conj().mT + np.eye(5, dtype=dtype)
    for vectors in False, True:
        v, w = packed(np.tril(a)), sk.empty((3, 5), a.real.dtype)
        assert lapack.heevd(v, w, vectors).tolist() == [0, 0, 0]
        assert_close(sk.asnumpy(w), np.linalg.eigvalsh(a))
    assert_close(a @ fetched(v), fetched(v) * sk.asnumpy(w)[:, None])

    a[2] *= -1
    factor = packed(np.tril(a))
    assert list(map(bool, lapack.potrf(factor).tolist())) == [False, False, True]
    assert_close(fetched(factor)[:2], np.linalg.cholesky(a[:2]))


def decomposes_tall_matrices(dtype):
    a = random((3, 6, 4), dtype)
    h, tau = packed(a), sk.empty((3, 4), dtype)
    lapack.geqrf(h, tau)
    r = np.triu(fetched(h))[:, :4]
    lapack.ungqr(h, tau)
    assert_close(fetched(h) @ r, a)

    s = sk.empty((3, 4), a.real.dtype)
    lapack.gesvd(packed(a), s, None, None)
    assert_close(sk.asnumpy(s), np.linalg.svdvals(a))
    for columns in 4, 6:
        u, vh = sk.empty((3, columns, 6), dtype).mT, sk.empty((3, 4, 4), dtype).mT
        assert lapack.gesvd(packed(a), s, u, vh).tolist() == [0, 0, 0]
        u = fetched(u)
        assert_close(u[..., :4] * sk.asnumpy(s)[:, None] @ fetched(vh), a)
        assert_close(u.conj().mT @ u - np.eye(columns, dtype=dtype), 0)


def runs_every_routine_on_its_own_device():
    driver = Driver("hip")
    for gpu in sk.devices():
        assert Domain("lapack").current(gpu) == "rocsolver"
        with sk.use_device(gpu):
            for dtype in "float32", "float64", "complex64", "complex128":
                solves_systems(dtype)
                decomposes_hermitian_matrices(dtype)
                decomposes_tall_matrices(dtype)
        assert driver.current_device() == 0
    assert driver.count("launches") == 0


def takes_a_long_batch_in_steps_without_waiting():
    squares = np.arange(1, 70_001, dtype=np.float64).reshape(-1, 1, 1) ** 2
    x, driver = packed(squares), Driver("hip")
    lapack.potrf(packed(squares[:1]))
    waits = driver.count("waits")
    lapack.potrf(x)
    assert driver.count("waits") == waits
    assert_close(fetched(x), squares**0.5)


def lets_other_threads_work_while_it_blocks():
    gate, first, second = variable("solver_gate"), *(packed(np.full((1, 1, 1), 4.0)) for _ in "12")
    gate.value = 1
    threads = [threading.Thread(target=lapack.potrf, args=[x]) for x in (first, second)]
    for thread in threads:
        thread.start()
    while gate.value != 2:
        time.sleep(0.001)
    x = sk.asarray(np.ones((170, 170), np.float32))
    assert sk.asnumpy(x @ x)[0, 0] == 170
    x + x
    gate.value = 0
    for thread in threads:
        thread.join()
    assert first.item() == second.item() == 2


def refuses_what_it_cannot_do():
    x = packed(np.full((1, 1, 1), 4.0))
    with pytest.raises(ValueError, match="too large for the 32-bit integers of rocSOLVER"):
        lapack.potrf(sk.broadcast_to(x, (1, 50_000, 50_000)))
    _library.spectra._check = lambda *_: None  # The kernels that look for NaN do not run here.
    with pytest.raises(sk.DeviceError, match=r"eig: .*rocsolver 3.30.0.* no routine.*to_device"):
        _library.eig(x, True)
    variable("blas_broken").value = 1
    with pytest.raises(sk.DeviceError, match="potrf failed: the simulated library failed"):
        lapack.potrf(x)
    variable("blas_broken").value = 0
    lapack.potrf(x)
    assert (x.item(), variable("solver_calls").value) == (2, 1)


@pytest.mark.parametrize(
    "scenario",
    [
        runs_every_routine_on_its_own_device,
        takes_a_long_batch_in_steps_without_waiting,
        lets_other_threads_work_while_it_blocks,
        refuses_what_it_cannot_do,
    ],
)
def test_rocsolver(scenario):
    if not (openblas := find_library("numpy", "libscipy_openblas64_*.so")):
        pytest.skip("needs the OpenBLAS in NumPy's wheel")
    rocblas = simulated.blas_folder("librocblas.so.4")
    flags = f'-DOPENBLAS="{openblas}"', "-Wl,--no-as-needed", str(rocblas / "librocblas.so.4")
    rocsolver = simulated.build(SONAME, ["rocsolver.cpp"], *flags)
    code = f"import runpy; runpy.run_path({__file__!r})[{scenario.__name__!r}]()"
    simulated.run(code, "hip", folders=[rocblas, rocsolver])
