"""Shapes, types, values and errors are NumPy's, for inputs as people write them."""

import itertools
import pickle

import numpy as np
import pytest
import scipy.linalg
from arrays import assert_close, assert_same, both, random
from matrices import TYPES, adjoint

import sycl_kernels as sk
from sycl_kernels import linalg

pytestmark = pytest.mark.usefixtures("device")


def agree(name, *hosts, **options):
    """Through our own name, and through NumPy's, which must stay on the device."""
    operands = [sk.asarray(x) if isinstance(x, np.ndarray) else x for x in hosts]
    expected = getattr(np.linalg, name)(*hosts, **options)
    for module in linalg, np.linalg:
        result = getattr(module, name)(*operands, **options)
        assert getattr(result, "_fields", None) == getattr(expected, "_fields", None)
        pairs = (
            zip(result, expected, strict=True)
            if isinstance(expected, tuple)
            else [(result, expected)]
        )
        for ours, theirs in pairs:
            assert isinstance(ours, sk.Array), name
            assert_close(ours, theirs, 500, scale=np.abs(theirs).max(initial=0))


def definite(shape, dtype="float64"):
    a = random(shape, dtype)
    return a @ adjoint(a) + shape[-1] * np.eye(shape[-1], dtype=dtype)


def test_every_name_of_numpys_is_there():
    assert set(linalg.__all__) >= {*np.linalg.__all__, "solve_triangular", "cho_solve"}
    assert linalg.LinAlgError is np.linalg.LinAlgError


SQUARE = [
    "inv",
    "det",
    "slogdet",
    "cholesky",
    "qr",
    "eigvalsh",
    "svdvals",
    "pinv",
    "matrix_rank",
    "cond",
    "matrix_norm",
    "trace",
]


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("shape", [(4, 4), (2, 5, 3, 3)], ids=str)
def test_square_matrices(shape, dtype):
    for name in SQUARE:
        agree(name, definite(shape, dtype))
    for power in -2, 0, 1, 5:
        agree("matrix_power", definite(shape, dtype), power)


@pytest.mark.parametrize(
    "shape", [(0, 0), (0, 3, 3), (2, 0, 0), (0, 3), (3, 0), (2, 3, 0)], ids=str
)
def test_empty_matrices(shape):
    a = np.zeros(shape, "complex64")
    square = (
        ["inv", "det", "slogdet", "cholesky", "eigh", "eigvalsh"] if shape[-1] == shape[-2] else []
    )
    for name in [*square, "qr", "svd", "svdvals", "pinv", "diagonal", "trace", "matrix_norm"]:
        agree(name, a)
    agree("svd", a, full_matrices=False)
    for mode in "complete", "r", "raw":
        agree("qr", a, mode)
    if square:
        agree("solve", a, np.zeros((shape[-1], 2), "float64"))
        assert linalg.eig(sk.asarray(a)).eigenvalues.shape == shape[:-1]
    if len(shape) == 2:
        agree("lstsq", a, np.ones((shape[0], 2), "complex64"))


@pytest.mark.parametrize(
    "view",
    [lambda x: x.mT, lambda x: x[::-1, ::-2, 1::2], lambda x: x[:, 2:, :-2].transpose(0, 2, 1)],
)
@pytest.mark.parametrize("name", ["inv", "det", "qr", "eigvalsh", "svdvals"])
def test_views(route, name, view):
    x, host = both((9, 6, 6), "float64")
    for ours, theirs in (x, host), (sk.broadcast_to(x[0], x.shape), host[[0] * 9]):
        ours, theirs = getattr(linalg, name)(view(ours)), getattr(np.linalg, name)(view(theirs))
        if name == "qr":
            ours, theirs = ours.R, theirs.R
        assert_close(ours, theirs, 1e5, scale=1)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((), (3,)),
        ((4,), (3,)),
        ((), (5, 2, 3, 4)),
        ((1, 1), (4, 3, 1)),
        ((2, 1), (4, 3, 2)),
        ((4,), (3, 0)),
    ],
    ids=str,
)
def test_solving_broadcasts(left, right):
    a, b = definite((*left, 3, 3)), random(right, "complex64")
    agree("solve", a, b)
    for upper in False, True:
        factor = linalg.cholesky(sk.asarray(a), upper=upper)
        assert_close(linalg.cho_solve((factor, not upper), b), np.linalg.solve(a, b), 99, scale=1)


@pytest.mark.parametrize("trans", [0, 1, 2, "N", "t", "C"])
def test_triangular_solving_is_scipys(route, trans):
    a, b = definite((5, 5), "complex128") * (1 + 1j), random((5, 2), "complex128")
    for lower, unit in itertools.product([False, True], repeat=2):
        expected = scipy.linalg.solve_triangular(
            a, b, trans.upper() if isinstance(trans, str) else trans, lower, unit
        )
        assert_close(linalg.solve_triangular(a, b, trans, lower, unit), expected, 999, scale=1)


def test_cho_solve_with_complex_factors(route):
    a, b = definite((5, 5), "complex128"), random(5, "complex128")
    for lower in False, True:
        x = linalg.cho_solve(scipy.linalg.cho_factor(a, lower), b)
        assert_close(x, np.linalg.solve(a, b), 99, scale=1)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64"])
def test_integers_become_floats(dtype):
    a = np.array([[1, 0], [1, 1]], dtype)
    for name in "inv", "det", "svdvals", "norm", "qr", "matrix_rank":
        agree(name, a)
    agree("solve", a, np.ones(2, "float32"))


def test_lists_go_to_the_device_of_the_other_operand(device):
    x = linalg.solve([[2, 0], [0, 4]], sk.asarray([2.0, 2.0], usm_type="shared"))
    assert (x.tolist(), x.device) == ([1.0, 0.5], device)


@pytest.mark.parametrize("usm_type", ["shared", "host"])
def test_results_keep_the_usm_type(route, usm_type):
    a = sk.asarray(definite((3, 3)), usm_type=usm_type)
    results = [*linalg.svd(a), *linalg.eigh(a), *linalg.qr(a), linalg.inv(a), linalg.det(a)]
    assert {x.usm_type for x in results} == {usm_type}


@pytest.mark.parametrize("dtype", ["float16", "float32", "complex128", "int32"])
@pytest.mark.parametrize("keepdims", [False, True])
def test_norms(dtype, keepdims):
    x = (random((3, 4, 5), "complex128" if dtype == "complex128" else "float64") * 3).astype(dtype)
    x[x == 0] = 1
    agree("norm", x, keepdims=keepdims)
    for order in None, 2, 1, 0, -1, 3, 0.5, np.inf, -np.inf:
        agree("norm", x, order, -2, keepdims)
        agree("vector_norm", x, axis=(2, 0), ord=order, keepdims=keepdims)
    by_svd = [] if dtype == "float16" else ["nuc", 2, -2]
    for order in [None, "fro", 1, -1, np.inf, -np.inf, *by_svd]:
        agree("norm", x, order, (2, 0), keepdims)
        agree("norm", x[0], order, keepdims=keepdims)
        agree("matrix_norm", x, ord=order, keepdims=keepdims)


def test_norms_of_nothing():
    assert float(linalg.norm(sk.zeros(0), np.inf)) == float(linalg.norm(sk.zeros((0, 3)), 2)) == 0


@pytest.mark.parametrize("order", [None, 2, -2, 1, -1, np.inf, "fro"])
def test_condition_numbers(order):
    a = definite((3, 4, 4))
    a[1] = 0
    with np.errstate(all="ignore"):
        assert_close(linalg.cond(sk.asarray(a), order), np.linalg.cond(a, order), 999)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("shape", [(30, 4), (4, 9), (5, 5), (2000, 7)], ids=str)
def test_least_squares(shape, dtype):
    a = random(shape, dtype)
    deficient = a[:, :2] @ random((2, shape[1]), dtype)
    for matrix, right in itertools.product([a, deficient], [shape[:1], (shape[0], 3)]):
        agree("lstsq", matrix, random(right, dtype, seed=1))
    agree("lstsq", a, random(shape[0], dtype), 0.7)
    agree("pinv", deficient, rtol=None)
    agree("pinv", np.stack([a, a]), np.array([0.1, 0.9]))
    agree("matrix_rank", deficient)
    agree("matrix_rank", np.stack([a, a]), rtol=np.array([0.1, 0.9]))
    agree("matrix_rank", a, 2.0)


def test_float32_is_not_fooled_by_its_own_rounding():
    """NumPy computes these in float64, where an exact dependence stays clear of the cutoff."""
    a = np.round(random((100_000, 4)) * 9)
    a[:, 3] = a[:, 0] + a[:, 1]
    x, _, rank, _ = linalg.lstsq(a, a[:, 3])
    assert int(rank) == 3
    assert_close(x, np.float32([1, 1, 0, 2]) / 3, 999, scale=1)
    assert_close(linalg.pinv(sk.ones((3, 3), sk.float32)), np.full((3, 3), 1 / 9, "f4"), 99)
    a[:, 3] += np.round(random(100_000, seed=1)) / 256
    assert int(linalg.lstsq(a, a[:, 3])[2]) == 4


def test_float32_fits_as_in_numpy():
    years = np.arange(2000, 2025, dtype="float32")
    agree("lstsq", np.stack([years, years**0], 1), np.sqrt(years - 1999))
    assert int(linalg.lstsq(sk.ones((200, 200), sk.float32), random(200))[2]) == 1


@pytest.mark.parametrize("size", [1e-310, 1e-300, 1e308])
def test_lstsq_at_the_ends_of_the_range(size):
    a = np.array([[1, 1], [1, 1 - 2**-20], [1, 1]]) * size
    np.testing.assert_allclose(linalg.lstsq(a, a[:, 1])[0], [0, 1], atol=1e-6)


@pytest.mark.parametrize("p", [None, 1, "fro"])
def test_cond_screens_a_stack(p):
    a = np.float32(
        [np.eye(2) * 1e-20, np.full((2, 2), np.nan), np.diag([np.inf, 1]), np.eye(2) * 0]
    )
    np.testing.assert_allclose(linalg.cond(a, p), [1 + (p == "fro"), np.nan, np.inf, np.inf], 1e-6)


def test_numpys_products_still_take_a_host_operand():
    assert np.linalg.matmul(np.ones((2, 2)), sk.ones((2, 2))).tolist() == [[2, 2]] * 2


def test_hermitian_shortcuts():
    a = definite((2, 5, 5), "complex128") - 12 * np.eye(5)
    u, s, vh = linalg.svd(sk.asarray(a), hermitian=True)
    assert_close((u * s[:, None]) @ vh, a, 99, scale=20)
    agree("svd", a, compute_uv=False, hermitian=True)
    agree("pinv", a, hermitian=True)
    agree("matrix_rank", a, hermitian=True)


@pytest.mark.parametrize("dtype", TYPES)
def test_general_eigenvalues(dtype):
    x, host = both((2, 6, 6), dtype)
    try:
        w, v = linalg.eig(x)
    except sk.DeviceError as error:
        pytest.skip(str(error))
    assert w.dtype == v.dtype == np.promote_types(dtype, "complex64")
    assert_close(x @ v, sk.asnumpy(v * w[:, None]), 99, scale=5)
    assert_close(linalg.vector_norm(v, axis=1), np.ones((2, 6), host.real.dtype), 30)
    assert_close(sk.sum(linalg.eigvals(x), -1), np.linalg.trace(host).astype(w.dtype), 99, scale=5)


def test_products():
    a, b, v = random((4, 3), "int32"), random((2, 4, 3), "float32"), random(3, "complex64")
    agree("cross", a, a[::-1])
    agree("cross", b, v)
    agree("cross", b.T, b.T[::-1], axis=0)
    agree("outer", v, b[0, :, 0])
    agree("matmul", b, v)
    agree("vecdot", b, v)
    agree("tensordot", b, b.T, axes=1)
    agree("matrix_transpose", b)
    agree("matrix_power", a[:3], 7)
    for offset in -9, -2, 0, 1, 3:
        agree("diagonal", b, offset=offset)
        agree("trace", a, offset=offset)
    big = definite((12, 12))
    agree("tensorinv", big.reshape(3, 4, 2, 6))
    agree(
        "tensorsolve", big.reshape(2, 6, 3, 4).transpose(2, 0, 1, 3), big[0].reshape(2, 6), (0, 3)
    )


def test_a_chain_is_multiplied_in_the_cheapest_order():
    chain = [random(shape, "float64") for shape in [(7,), (7, 2), (2, 9), (9, 3), (3,)]]
    for part in chain, chain[1:], chain[:-1], chain[1:-1], chain[:2]:
        assert_close(
            np.linalg.multi_dot([*map(sk.asarray, part)]), np.linalg.multi_dot(part), 99, 9
        )
    column = sk.ones((1 << 20, 1), sk.float32)  # Either other order would need 4 TiB.
    out = sk.empty_like(column)
    assert linalg.multi_dot([column, column.T, column], out=out) is out
    assert linalg.multi_dot([column.T, column, column.T]).shape == column.T.shape
    assert float(out[-1, 0]) == 1 << 20


def test_named_results_pickle():
    result = linalg.svd(sk.eye(2))
    again = pickle.loads(pickle.dumps(result))
    assert type(again) is linalg.SVDResult
    assert_same(again.S, np.ones(2))


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: linalg.inv(sk.ones(3)), linalg.LinAlgError, "inv: 1-dimensional"),
        (lambda: linalg.det(sk.ones((2, 3))), linalg.LinAlgError, r"square, not \(2, 3\)"),
        (lambda: linalg.svd(sk.ones((2, 2), sk.float16)), TypeError, "float16"),
        (lambda: linalg.solve(sk.eye(2), sk.ones(3)), ValueError, "2 by 2"),
        (lambda: linalg.solve(sk.ones((5, 2, 2)), sk.ones((5, 2))), ValueError, r"\.\.\., None"),
        (lambda: linalg.solve(sk.ones((5, 2, 2)), sk.ones((4, 2, 2))), ValueError, "broadcast"),
        (lambda: linalg.solve(sk.eye(2), 1.0), ValueError, r"shape \(\)"),
        (lambda: linalg.qr(sk.eye(2), "thin"), ValueError, "'thin'"),
        (lambda: linalg.eigh(sk.eye(2), "X"), ValueError, "UPLO"),
        (lambda: linalg.norm(sk.ones(2), "fro"), ValueError, "for vectors"),
        (lambda: linalg.norm(sk.eye(2), 3), ValueError, "for matrices"),
        (lambda: linalg.norm(sk.ones((2, 2, 2)), 1), ValueError, "dimensions"),
        (lambda: linalg.pinv(sk.eye(2), 0.1, rtol=0.1), ValueError, "both"),
        (lambda: linalg.lstsq(sk.eye(2), sk.ones(3)), linalg.LinAlgError, "Incompatible"),
        (lambda: linalg.cond(sk.ones((0, 0))), linalg.LinAlgError, "empty"),
        (lambda: linalg.matrix_power(sk.eye(2), 0.5), TypeError, "integer"),
        (lambda: linalg.cross(sk.ones(2), sk.ones(2)), ValueError, "3 elements"),
        (lambda: linalg.solve_triangular(sk.eye(2), sk.ones(2), "H"), ValueError, "trans"),
        (lambda: linalg.cho_solve(sk.eye(2), sk.ones(2)), TypeError, "pair"),
        (
            lambda: linalg.cho_solve((sk.eye(1), True), [np.nan], check_finite=True),
            ValueError,
            "NaN",
        ),
        (lambda: linalg.diagonal(sk.eye(2)).fill(0), ValueError, "read-only"),
    ],
)
def test_bad_arguments(call, error, text):
    with pytest.raises(error, match=text):
        call()
