"""The library path on every back end, by the ratios of LAPACK's own tests."""

import threading

import numpy as np
import pytest
from numpy.linalg import LinAlgError, norm

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels.linalg import _library as library

LAPACK = Domain("lapack")
BOUND = 30
TYPES = ["float32", "float64", "complex64", "complex128"]
REGULAR = ["random", "ill-conditioned", "large", "small"]
KINDS = [*REGULAR, "rank-deficient", "ones", "zero"]


def every_backend():
    for device in (device for device in sk.devices() if device.usable):
        names = [name for name in LAPACK.available(device) if name != "generic"]
        yield from (pytest.param((device, name), id=f"{device.id}-{name}") for name in names)


@pytest.fixture(params=list(every_backend()))
def backend(request):
    device, name = request.param
    with sk.use_device(device), LAPACK.use(name):
        yield name


@pytest.fixture(params=TYPES)
def dtype(request, backend):
    if request.param in TYPES[1::2] and not sk.current_device().engine.has_float64:
        pytest.skip("the device has no double precision")
    return np.dtype(request.param)


def adjoint(a):
    return a.conj().mT


def magnitude(kind, dtype):
    real = np.finfo(dtype)
    return 2.0 ** {"large": real.maxexp - 16, "small": real.minexp + 32}.get(kind, 0)


def matrices(kind, shape, dtype, hermitian=False):
    """Hermitian ones have no negative eigenvalue."""
    batch, m, n = shape
    k, random = min(m, n), np.random.default_rng(m + n)

    def unitary(rows):
        real, imaginary = random.standard_normal((2, batch, rows, k))
        return np.linalg.qr(real + 1j * imaginary if dtype.kind == "c" else real).Q

    if kind in ("ones", "zero"):
        return np.full(shape, kind == "ones", dtype)
    values = np.geomspace(1, 30 * np.finfo(dtype).eps if kind == "ill-conditioned" else 0.01, k)
    if kind == "rank-deficient":
        values[k // 2 :] = 0
    u = unitary(m)
    a = u * values @ adjoint(u if hermitian else unitary(n))
    return (a * magnitude(kind, dtype)).astype(dtype)


def precise(x, divisor=1.0):
    host = x if isinstance(x, np.ndarray) else sk.asnumpy(x)
    with np.errstate(invalid="ignore"):
        return host.astype(np.result_type(host, np.float64)) * (1 / divisor)


def assert_small(residual, scale, dtype, what):
    """LAPACK's ratio, in the 1-norm."""
    allowed = BOUND * max(residual.shape[1:]) * np.finfo(dtype).eps * scale
    error = norm(residual, 1, (1, 2))
    assert np.all(error <= allowed), f"{what}: ratios {BOUND * error / allowed}"


def assert_product(a, product, dtype, what):
    # A zero matrix may come back as subnormal noise.
    assert_small(a - product, np.maximum(norm(a, 1, (1, 2)), 1e-30), dtype, what)


def assert_orthonormal(q, dtype, what):
    gram = adjoint(q) @ q
    assert_small(gram - np.eye(q.shape[2]), q.shape[1] / q.shape[2], dtype, what)


def assert_solves(a, x, b, dtype, what):
    assert_small(a @ x - b, norm(a, 1, (1, 2)) * norm(x, 1, (1, 2)), dtype, what)


def scattered(host):
    """A view on the device with negative and uneven strides."""
    return sk.asarray(np.repeat(host[:, ::-1], 2, axis=2))[:, ::-1, ::2]


def above_diagonal(a, value):
    return np.where(np.tri(a.shape[1], dtype=bool), a, value)


# A library may take another routine for a batch, and for a larger matrix.
SQUARE = pytest.mark.parametrize("shape", [(1, 1, 1), (9, 7, 7), (1, 70, 70)], ids=str)


@SQUARE
def test_solve_inv_and_determinant(dtype, shape):
    for kind in REGULAR:
        a, size = matrices(kind, shape, dtype), magnitude(kind, dtype)
        b = matrices(kind if kind == "large" else "random", (*shape[:2], 3), dtype) / 2**8
        x = library.solve(scattered(a), scattered(b))
        b_size = size if kind == "large" else 1
        assert_solves(precise(a, size), precise(x, b_size / size), precise(b, b_size), dtype, kind)
        inverse = precise(library.inv(scattered(a)), 1 / size)
        assert_solves(precise(a, size), inverse, np.eye(shape[1]), dtype, kind)
        if kind != "ill-conditioned":
            determinant = precise(library.lu_diagonal(scattered(a)), size).prod(axis=1)
            np.testing.assert_allclose(determinant, np.linalg.det(precise(a, size)), 1e-3)


@SQUARE
def test_cholesky_reads_the_lower_triangle(dtype, shape):
    for kind in REGULAR:
        a, size = matrices(kind, shape, dtype, hermitian=True), magnitude(kind, dtype)
        lower = precise(library.cholesky(scattered(above_diagonal(a, np.nan))), size**0.5)
        assert_product(precise(a, size), lower @ adjoint(lower), dtype, kind)
        assert not np.triu(lower, 1).any()


@SQUARE
@pytest.mark.parametrize("unit", [False, True])
def test_solve_triangular_reads_one_triangle(dtype, shape, unit):
    identity = np.eye(shape[1], dtype=dtype)
    a = np.tril(matrices("random", shape, dtype), -1) + identity * (1 if unit else 2)
    stored = above_diagonal(np.where(identity, 5, a) if unit else a, np.nan)
    b = matrices("random", (*shape[:2], 2), dtype)
    for view in sk.asarray(stored), scattered(stored):
        for lower, matrix, given in (True, a, view), (False, a.mT, view.mT):
            x = library.solve_triangular(given, scattered(b), lower, unit)
            assert_solves(precise(matrix), precise(x), b, dtype, f"lower: {lower}")


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 9, 4), (3, 4, 9), (1, 90, 70)], ids=str)
def test_qr(dtype, shape):
    for kind in KINDS:
        a, size = matrices(kind, shape, dtype), magnitude(kind, dtype)
        for columns in {min(shape[1:]), shape[1]}:
            q, h, _ = library.qr(scattered(a), columns)
            r = np.triu(precise(h, size))[:, :columns]
            assert_product(precise(a, size), precise(q) @ r, dtype, kind)
            assert_orthonormal(precise(q), dtype, kind)


def test_qr_packs_as_numpy_does_whatever_the_sizes_of_the_columns(dtype):
    sizes = np.array([1, magnitude("large", dtype), magnitude("small", dtype)])
    a = matrices("random", (2, 5, 3), dtype)
    q, h, tau = library.qr(sk.asarray((a * sizes).astype(dtype)), 0)
    expected_h, expected_tau = np.linalg.qr(a, "raw")
    assert q is None
    upper = ~np.tri(5, 3, -1, dtype=bool)
    np.testing.assert_allclose(precise(h, np.where(upper, sizes, 1)), expected_h.mT, atol=1e-5)
    np.testing.assert_allclose(precise(tau), expected_tau, atol=1e-5)


@SQUARE
def test_eigh_reads_the_lower_triangle(dtype, shape):
    for kind in KINDS:
        a, size = matrices(kind, shape, dtype, hermitian=True), magnitude(kind, dtype)
        given = scattered(above_diagonal(a, np.nan))
        w, v = library.eigh(given, True)
        w, v = precise(w, size), precise(v)
        assert_product(precise(a, size), v * w[:, None] @ adjoint(v), dtype, kind)
        assert_orthonormal(v, dtype, kind)
        assert np.all(np.diff(w) >= 0)
        alone, _ = library.eigh(given, False)
        assert_product(w[:, None], precise(alone, size)[:, None], dtype, kind)


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 9, 4), (1, 70, 70), (2, 90, 70)], ids=str)
def test_svd(dtype, shape):
    for kind in KINDS:
        a, size = matrices(kind, shape, dtype), magnitude(kind, dtype)
        for columns in set(shape[1:]):
            u, s, vh = library.svd(scattered(a), columns)
            u, s, vh = precise(u), precise(s, size), precise(vh)
            assert_product(precise(a, size), u[..., : shape[2]] * s[:, None] @ vh, dtype, kind)
            assert_orthonormal(u, dtype, kind)
            assert_orthonormal(vh, dtype, kind)
            assert np.all(np.diff(s, append=0) <= 0)
        _, alone, _ = library.svd(scattered(a), 0)
        assert_product(s[:, None], precise(alone, size)[:, None], dtype, kind)


@SQUARE
def test_eig(dtype, shape):
    for kind in KINDS:
        a, size = matrices(kind, shape, dtype), magnitude(kind, dtype)
        try:
            w, v = library.eig(scattered(a), True)
        except sk.DeviceError as error:
            assert "has no routine for the eigenvalues" in str(error)
            pytest.skip("the library has no geev")
        assert w.dtype == v.dtype == np.result_type(dtype, np.complex64)
        w, v = precise(w, size), precise(v)
        assert_solves(precise(a, size), v, v * w[:, None], dtype, kind)
        np.testing.assert_allclose(norm(v, axis=1), 1, 1e-5)
        alone = precise(library.eig(scattered(a), False)[0], size)
        np.testing.assert_allclose(alone.sum(1), precise(a, size).trace(0, 1, 2), 1e-4, 1e-4)


@SQUARE
def test_one_bad_matrix_fails_the_batch(dtype, shape):
    a = matrices("random", shape, dtype, hermitian=True)
    a[-1, -1], a[-1, :, -1] = 0, 0
    x = sk.asarray(a)
    for call in (lambda: library.inv(x)), (lambda: library.solve(x, x)):
        with pytest.raises(LinAlgError, match="Singular matrix"):
            call()
    with pytest.raises(LinAlgError, match="Matrix is not positive definite"):
        library.cholesky(x)
    assert precise(library.lu_diagonal(x))[-1].prod() == 0


@pytest.mark.parametrize("shape", [(9, 7, 7), (1, 70, 70)], ids=str)
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_values_that_are_not_finite(dtype, shape, value, capfd):
    a = matrices("random", shape, dtype, hermitian=True)
    for where in np.s_[-1, 3, 2], np.s_[-1]:
        a[where] = value
        x = sk.asarray(a)
        for function, message in (
            (library.eigh, "Eigenvalues did not converge"),
            (library.svd, "SVD did not converge"),
            (library.eig, "Array must not contain infs or NaNs"),
        ):
            with pytest.raises(LinAlgError, match=message):
                function(x, 0)
        results = [library.lu_diagonal(x), library.qr(x, shape[1])[1]]
        if np.isnan(value):
            results += [library.inv(x), library.cholesky(x)]
        for result in map(precise, results):
            assert np.isfinite(result[:-1]).all()
            assert not np.isfinite(result[-1]).all()
    assert capfd.readouterr() == ("", "")


def every_result(a):
    n = a.shape[1]
    yield from (library.solve(a, a), library.inv(a), library.lu_diagonal(a), library.cholesky(a))
    yield library.solve_triangular(a, a, True, False)
    yield from (*library.qr(a, n), *library.eigh(a, True), *library.svd(a, n))


@pytest.mark.parametrize("usm_type", ["device", "shared", "host"])
def test_operands_are_unchanged_and_give_their_usm_type(backend, usm_type):
    host = matrices("large", (1, 6, 6), np.dtype("complex64"), hermitian=True)
    a = sk.asarray(host, usm_type=usm_type)
    for view in a, a.mT, sk.broadcast_to(a, (3, 6, 6)):
        assert {result.usm_type for result in every_result(view)} == {usm_type}
    np.testing.assert_array_equal(sk.asnumpy(a), host)


def test_threads_get_the_same_results(backend):
    a = sk.asarray(matrices("random", (1, 70, 70), np.dtype("float32"), hermitian=True))
    expected, results = [abs(precise(result)) for result in every_result(a)], []

    def work():
        with LAPACK.use(backend):
            results.extend([*map(precise, every_result(a))] for _ in range(3))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(results) == 12
    for each in results:
        for result, reference in zip(each, expected, strict=True):
            np.testing.assert_allclose(abs(result), reference, atol=1e-2)
