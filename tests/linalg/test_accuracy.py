"""Every route meets LAPACK's test bounds on hard matrices, and leaves its operands alone."""

import itertools

import numpy as np
import pytest
from arrays import assert_close, assert_same, random
from matrices import (
    TYPES,
    adjoint,
    assert_orthonormal,
    assert_product,
    assert_small,
    assert_solves,
    hard,
    norm,
    wide,
)

import sycl_kernels as sk
from sycl_kernels import linalg
from sycl_kernels._native import lapack
from sycl_kernels.linalg._library import polar, underflow

SIDES = [1, 2, 3, 7, 10]
SHAPES = [(1, 1), (4, 1), (1, 4), (2, 2), (3, 3), (9, 5), (5, 9), (8, 8)]
every_type = pytest.mark.parametrize("dtype", TYPES)


def unchanged(function, *hosts, **options):
    operands = [sk.asarray(host) for host in hosts]
    result = function(*operands, **options)
    for operand, host in zip(operands, hosts, strict=True):
        assert_same(operand, host)
    return result


def one_by_one(function, *hosts, **options):
    """A library has other routines for one matrix than for a stack. These have uneven strides."""
    if hosts[0].ndim == 2:
        views = (sk.asarray(np.repeat(host[::-1], 2, axis=1))[::-1, ::2] for host in hosts)
        return function(*views, **options)
    results = [one_by_one(function, *each, **options) for each in zip(*hosts, strict=True)]
    if isinstance(results[0], tuple):
        return [sk.stack(part) for part in zip(*results, strict=True)]
    return sk.stack(results)


def with_nan_above(a):
    return np.where(np.tri(a.shape[-1], dtype=bool), a, np.nan)


def check_solve(n, dtype, call=unchanged):
    a = hard(n, n, dtype, regular=True)
    for columns in 1, n + 1:
        b = a @ random((len(a), n, columns), dtype)
        assert_solves(a, call(linalg.solve, a, b), b)
    assert_solves(a, call(linalg.inv, a), np.eye(n))


def check_triangular(n, dtype, call=unchanged):
    a = np.linalg.qr(hard(n, n, dtype, regular=True), "r").mT
    b = a @ random((len(a), n, 2), dtype)
    assert_solves(a, call(linalg.solve_triangular, with_nan_above(a), b, lower=True), b)
    assert_solves(a.mT, call(linalg.solve_triangular, with_nan_above(a).mT, b), b)
    x = linalg.solve_triangular(sk.asarray(a[0]), b[0], lower=True, unit_diagonal=True)
    assert_solves(np.tril(a[0], -1) + np.eye(n), x, b[0])


def check_determinant(n, dtype, call=unchanged):
    a = hard(n, n, dtype, regular=True)
    a = a[np.linalg.cond(a.astype(complex)) < 3]
    expected = np.linalg.slogdet(a)
    sign, logarithm = call(linalg.slogdet, a)
    assert_close(sign, expected.sign, 8 * n)
    assert_close(logarithm, expected.logabsdet, 8 * n, scale=1)
    assert_close(call(linalg.det, a[0]), np.linalg.det(a[0]), 16 * n)


def check_cholesky(n, dtype, call=unchanged):
    a = hard(n, n, dtype, hermitian=True, regular=True)
    lower = wide(call(linalg.cholesky, with_nan_above(a)))
    upper = wide(call(linalg.cholesky, with_nan_above(a.mT).mT, upper=True))
    for factor in lower, adjoint(upper):
        assert not np.triu(factor, 1).any()
        assert_product(a, factor @ adjoint(factor))


def check_eigh(n, dtype, call=unchanged):
    a = hard(n, n, dtype, hermitian=True)
    w, v = call(linalg.eigh, with_nan_above(a))
    assert w.dtype == a.real.dtype and (np.diff(wide(w)) >= 0).all()
    assert_orthonormal(v)
    assert_product(a, (wide(v) * wide(w)[:, None]) @ adjoint(wide(v)))
    alone = call(linalg.eigvalsh, with_nan_above(a.mT).mT, UPLO="U")
    assert_small((wide(alone) - wide(w))[:, None], n * norm(wide(a)), dtype)


def check_qr(shape, dtype, modes=("complete", "reduced"), call=unchanged):
    a = hard(*shape, dtype)
    for mode in modes:
        q, r = call(linalg.qr, a, mode=mode)
        assert not np.tril(wide(r), -1).any()
        assert_orthonormal(q)
        assert_product(a, wide(q) @ wide(r))
    # A well-conditioned matrix has one answer, given the signs.
    assert_close(r[0], np.linalg.qr(a[0], "r"), 8 * max(shape), scale=1)
    assert_close(linalg.qr(sk.asarray(a[0]), "r"), np.linalg.qr(a[0], "r"), 8 * max(shape), scale=1)


def check_svd(shape, dtype, modes=(True, False), call=unchanged):
    a, k = hard(*shape, dtype), min(shape)
    for full in modes:
        u, s, vh = call(linalg.svd, a, full_matrices=full)
        assert (u.shape[2], vh.shape[1]) == (shape if full else (k, k))
        assert s.dtype == a.real.dtype and (np.diff(wide(s), append=0) <= 0).all()
        assert_orthonormal(u)
        assert_orthonormal(vh.mT)
        assert_product(a, (wide(u)[..., :k] * wide(s)[:, None]) @ wide(vh)[:, :k])
    alone = call(linalg.svdvals, a)
    assert_small((wide(alone) - wide(s))[:, None], max(shape) * norm(wide(a)), dtype)


SQUARE_CHECKS = [check_solve, check_triangular, check_determinant, check_cholesky, check_eigh]


@every_type
@pytest.mark.parametrize("check", SQUARE_CHECKS)
def test_square_matrices(route, check, dtype):
    for n in SIDES:
        check(n, dtype)


@every_type
@pytest.mark.parametrize("check", [check_qr, check_svd])
def test_any_shape(route, check, dtype):
    for shape in SHAPES:
        check(shape, dtype)


@every_type
def test_single_matrices_in_a_library(library, dtype):
    for check in SQUARE_CHECKS:
        check(36, dtype, one_by_one)
    for check in check_qr, check_svd:
        check((40, 35), dtype, call=one_by_one)


@every_type
def test_the_svd_by_the_polar_decomposition(library, dtype, monkeypatch):
    monkeypatch.setattr(underflow, "threatens", lambda _: True)
    monkeypatch.delattr(lapack, "gesvd")
    for shape in (1, 1), (9, 4), (35, 35):
        check_svd(shape, dtype)


def test_an_inaccurate_polar_factor_is_not_used(library, monkeypatch):
    step = polar._step
    monkeypatch.setattr(underflow, "threatens", lambda _: True)
    monkeypatch.setattr(polar, "_step", lambda *operands: step(*operands) * 1.001)
    check_svd((9, 9), "float32")


@every_type
@pytest.mark.parametrize("routine", ["geqrf", "heevd"])
def test_factors_that_underflow_spoils_are_made_again(library, routine, dtype, monkeypatch):
    original, calls = getattr(lapack, routine), itertools.count()

    def spoiling_first_tries(a, numbers, *options):
        status = original(a, numbers, *options)
        if next(calls) % 2 == 0:
            numbers[0, 0] = 1.5
            a[0, 0, 0] = np.sqrt(np.finfo(dtype).smallest_normal)
        return status

    monkeypatch.setattr(underflow, "threatens", lambda _: True)
    monkeypatch.setattr(lapack, routine, spoiling_first_tries)
    check_qr((9, 7), dtype) if routine == "geqrf" else check_eigh(7, dtype)


@every_type
def test_sound_factors_get_no_noise(library, dtype, monkeypatch):
    monkeypatch.setattr(underflow, "threatens", lambda _: True)
    monkeypatch.delattr(underflow, "with_noise")
    for n in 3, 40, 300:
        a = sk.asarray(random((2, n, n), dtype))
        a[1] = np.diag(np.geomspace(1, 1e-25, n))
        linalg.qr(a), linalg.eigh(a), linalg.eigvalsh(a)


@every_type
def test_equal_columns_and_tiny_ones(library, dtype):
    """Their squares underflow on the way, while other columns are still large."""
    for n in 30, 100:
        points = np.r_[np.zeros(n // 2), np.linspace(1, 7, n // 2 - 1), 14]
        a = np.exp(-((points[:, None] - points) ** 2))
        a = np.array([a, a[::-1, ::-1], np.ones((n, n))], dtype)
        for call in unchanged, one_by_one:
            (q, r), (w, v), (u, s, vh) = (call(f, a) for f in (linalg.qr, linalg.eigh, linalg.svd))
            for left, right in (q, r), (v, w[..., None] * adjoint(v)), (u, s[..., None] * vh):
                assert_orthonormal(left)
                assert_product(a, wide(left) @ wide(right))
            alone = wide(call(linalg.eigvalsh, a))
            assert_small((alone - wide(w))[:, None], n * norm(wide(a)), dtype)


@every_type
def test_general_eigenvalues(library, dtype):
    for n in 1, 7, 36:
        a = hard(n, n, dtype, regular=True)
        try:
            w, v = unchanged(linalg.eig, a)
        except sk.DeviceError as error:
            assert "has no routine for the eigenvalues" in str(error)
            pytest.skip("the library has no geev")
        assert w.dtype == v.dtype == np.promote_types(dtype, "complex64")
        assert_small(wide(a) @ wide(v) - wide(v) * wide(w)[:, None], n * norm(wide(a)), dtype)
        assert_close(linalg.norm(v, axis=1), np.ones(w.shape, a.real.dtype), 4 * n)
        trace = wide(linalg.eigvals(a)).sum(1) - wide(a).trace(0, 1, 2)
        assert_small(trace[:, None, None], n * norm(wide(a)), dtype)


@every_type
def test_the_raw_reflectors_are_lapacks(route, dtype):
    for shape in SHAPES:
        a = random((3, *shape), dtype)
        for ours, theirs in zip(linalg.qr(a, "raw"), np.linalg.qr(a, "raw"), strict=True):
            assert_close(ours, theirs, 200, scale=1)


@every_type
def test_larger_matrices_on_the_default_route(device, dtype):
    for n in (17, 40) if device.kind == "cpu" else (17, 32, 64, 100, 150):
        for check in SQUARE_CHECKS:
            check(n, dtype)
        check_qr((n + 9, n), dtype)
        check_svd((n + 9, n), dtype)


def test_a_long_matrix_on_the_default_route(device):
    check_qr((500, 70), "float32", ["reduced"])
    check_svd((500, 70), "float32", [False])


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_gpu_kernels_beyond_local_memory(gpu_kernels, dtype):
    n = 250 if dtype == "float32" else 130
    a = random((2, n, n), dtype)
    assert_solves(a, linalg.inv(a), np.eye(n))
    u, s, vh = linalg.svd(a)
    assert_orthonormal(u)
    assert_product(a, (wide(u) * wide(s)[:, None]) @ wide(vh))


@every_type
@pytest.mark.parametrize("shape", [(129, 1), (9001, 3), (700, 17), (101, 63), (451, 64)], ids=str)
def test_tall_matrices(gpu_kernels, shape, dtype):
    check_qr(shape, dtype, ["reduced"])
    check_svd(shape[::-1], dtype, [False])


@every_type
def test_qr_keeps_each_columns_digits(route, dtype):
    limits = np.finfo(dtype)
    sizes = np.array([1, limits.tiny / limits.eps, limits.max * limits.eps], limits.dtype)
    for rows in (5,) if route == "generic" and sk.current_device().kind == "cpu" else (5, 1000):
        a = random((rows, 3), dtype)
        assert_close(linalg.qr(a * sizes, "r") / sk.asarray(sizes), np.linalg.qr(a, "r"), 99, 1)


@pytest.mark.parametrize("count", [1, 15, 17, 1000, 70001])
def test_every_matrix_of_a_long_stack(route, count):
    if count > 1000 and not route.startswith("generic"):
        pytest.skip("a library takes them one by one")
    a = random((count, 3, 3)) + 5 * np.eye(3, dtype="f4") * (-1) ** np.arange(3, dtype="f4")[::-1]
    a = a[:, ::-1]  # so that rows are exchanged
    assert_solves(a, linalg.inv(a), np.eye(3))
    assert_close(linalg.det(a), np.linalg.det(a), 99, scale=99)
    u, s, vh = linalg.svd(a)
    assert_product(a, (wide(u) * wide(s)[:, None]) @ wide(vh))


@every_type
def test_neighbours_whose_iterations_differ(device, dtype):
    """They share a vector's lanes or a group, and their zeros split them at different places."""
    shape = (2000, 5, 5)
    a = random(shape, dtype) * (np.random.default_rng(0).random(shape) < 0.3)
    u, s, vh = linalg.svd(a)
    assert_product(a, (wide(u) * wide(s)[:, None]) @ wide(vh))
    w, v = linalg.eigh(a := a + adjoint(a))
    assert_product(a, (wide(v) * wide(w)[:, None]) @ adjoint(wide(v)))


def test_more_right_hand_sides_than_a_group_holds(gpu_kernels):
    a, b = random((3, 5, 5), "f8"), random((3, 5, 1001), "f8")
    assert_solves(a, linalg.solve(a, b), b)
    a = random((300, 300), "f4")
    assert_solves(a, linalg.inv(a), np.eye(300))
