"""Singular, indefinite and non-finite matrices, and cases that other libraries have got wrong."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
import pytest
from arrays import assert_close, assert_same, random
from matrices import assert_orthonormal, assert_product, wide

import sycl_kernels as sk
from sycl_kernels import linalg

pytestmark = pytest.mark.usefixtures("route")


@pytest.fixture(params=["small", "larger"])
def n(request, route):
    """A library has other routines for larger matrices."""
    return 5 if request.param == "small" else 20 if route == "generic" else 70


def test_zeros():
    w, v = linalg.eigh(sk.zeros((2, 2)))
    assert w.tolist() == [0, 0]
    assert_orthonormal(v)
    assert repr(float(linalg.det(sk.zeros((3, 3))))) == "0.0"
    assert [float(x) for x in linalg.slogdet(sk.zeros((3, 3)))] == [0, -np.inf]


def test_a_known_svd():
    a = sk.asarray([[3.0, 0], [4, 5]])
    assert_close(linalg.svd(a).S, np.sqrt([45.0, 5.0]))
    assert a.tolist() == [[3, 0], [4, 5]]


def test_empty_factors():
    u, s, vh = linalg.svd(sk.zeros((0, 3)))
    assert (u.shape, s.shape, linalg.pinv(sk.zeros((3, 0))).shape) == ((0, 0), (0,), (0, 3))
    assert_same(vh, np.eye(3))


def test_one_bad_matrix_fails_a_stack():
    for place in 0, 20, 39:
        a = np.tile(np.eye(2), (40, 1, 1))
        a[place] = [[3, 1], [6, 2]]
        for call in linalg.inv, lambda a: linalg.solve(a, [1, 1]):
            with pytest.raises(linalg.LinAlgError, match="Singular matrix"):
                call(a)
        with pytest.raises(linalg.LinAlgError, match="not positive definite"):
            linalg.cholesky(a)
        assert_same(linalg.det(a), (np.arange(40) != place) * 1.0)
        a[place, 1, 1] = 0
        with pytest.raises(linalg.LinAlgError, match="Singular matrix"):
            linalg.solve_triangular(a, [1, 1])
    assert_same(linalg.inv(a[:3]), a[:3])


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_a_determinant_whose_partial_products_overflow(dtype):
    a = np.diag([1e30, -1e30, 1e30, 1e-30, 1e-30, 2e-30]).astype(dtype)
    assert_close(linalg.det(a), np.array(-2, dtype), 400)
    sign, logarithm = linalg.slogdet(a[:3, :3])
    assert complex(sign) == -1
    assert_close(logarithm, np.float32(90 * np.log(10)))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("where", [np.s_[1, 3, 1], 1], ids=["one", "all"])
def test_non_finite_matrices_end_as_in_numpy(bad, dtype, where, n, capfd):
    a = np.tile(np.eye(n, dtype=dtype) + 1 / n, (3, 1, 1))
    a[where] = bad
    with pytest.raises(linalg.LinAlgError, match="must not contain infs or NaNs"):
        linalg.eig(a)
    for call in linalg.svd, linalg.svdvals, linalg.pinv, linalg.eigh, linalg.eigvalsh:
        with pytest.raises(linalg.LinAlgError, match="did not converge"):
            call(a)
    calls = [linalg.det, lambda a: linalg.qr(a, "r")]
    calls += [linalg.inv, linalg.cholesky] if np.isnan(bad) else []
    for call in calls:
        finite = [np.isfinite(x).all() for x in sk.asnumpy(call(a))]
        assert finite == [True, False, True]
    assert capfd.readouterr() == ("", "")  # A library may print its complaints.


def test_infinity_does_not_excuse_a_bad_matrix(n):
    for call, last in (linalg.inv, 0), (linalg.cholesky, -1):
        with pytest.raises(linalg.LinAlgError):
            call(np.diag([np.inf, *[1] * (n - 2), last]))


def test_nan_in_two_by_two_matrices_stays_there():
    w = linalg.eigvalsh(sk.asarray([[[1, 0], [0, 2]], [[1, 0], [np.nan, 2]]]))
    assert_same(w, [[1, 2], [np.nan, np.nan]])


def test_nan_in_a_tall_matrix():
    a = random((3000, 4))
    a[2500, 2] = np.nan
    with pytest.raises(linalg.LinAlgError, match="did not converge"):
        linalg.svd(a, full_matrices=False)


@pytest.mark.parametrize("usm_type", ["shared", "host"])
def test_results_have_the_operands_usm_type(usm_type):
    a = sk.broadcast_to(sk.asarray(np.eye(6, dtype="complex64"), usm_type=usm_type), (3, 6, 6))
    results = [linalg.solve(a, a), linalg.solve_triangular(a, a), linalg.inv(a), linalg.det(a)]
    results += [linalg.cholesky(a), *linalg.qr(a), *linalg.qr(a, "raw"), *linalg.eigh(a)]
    assert {result.usm_type for result in [*results, *linalg.svd(a)]} == {usm_type}


def test_several_threads(n):
    def work(seed):
        a = random((3, n, n), "float64", seed)
        for _ in range(5):
            q, r = linalg.qr(a)
            assert_product(a, wide(q) @ wide(r))
            if seed % 2:  # One thread's failure is no other's.
                with pytest.raises(linalg.LinAlgError):
                    linalg.inv(0 * a)
            else:
                linalg.inv(a)

    with ThreadPoolExecutor(4) as pool:
        for future in [pool.submit(copy_context().run, work, seed) for seed in range(4)]:
            future.result(timeout=120)
