"""Integer products wrap as NumPy's do on every route."""

import numpy as np
import pytest
import tfhe_model as model
from numpy.testing import assert_array_equal

import sycl_kernels as sk

TYPES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]


def check(routes, a, b, expected=None):
    expected = a @ b if expected is None else expected
    x, y = sk.asarray(a), sk.asarray(b)
    for route in routes:
        case = f"{route}: {a.shape} @ {b.shape}"
        assert_array_equal(sk.asnumpy(x @ y), expected, err_msg=case, strict=True)
    assert_array_equal(sk.asnumpy(x @ y), expected, err_msg="unforced", strict=True)


@pytest.mark.parametrize("dtype", TYPES)
def test_random_shapes(routes, rng, dtype):
    for m, k, n in [(1, 1, 1), (130, 600, 290), *rng.integers(1, 150, (6, 3))]:
        check(
            routes, model.awkward_words(rng, (m, k), dtype), model.awkward_words(rng, (k, n), dtype)
        )


@pytest.mark.parametrize("limb_bits", [8, 16])
@pytest.mark.parametrize("dtype", ["int8", "int16", "int32", "int64"])
def test_largest_sums_past_a_depth_of_2_to_the_17(routes, dtype, limb_bits):
    depth, limits = 2**17 + 300, np.iinfo(dtype)
    values = np.array([model.lowest_limbs(dtype, limb_bits), limits.min, limits.max, -1], dtype)
    exact = np.outer(values.astype(object), values.astype(object)) * depth
    a = np.repeat(values[:, None], depth, axis=1)
    check(routes, a, a.T, expected=(exact % 2**64).astype(np.uint64).astype(dtype))


def test_largest_sums_when_no_tile_needs_cutting_to_fill_the_gpu(routes, device):
    if device.kind == "cpu":
        pytest.skip("4e10 multiply-adds")
    value, depth = model.lowest_limbs("uint64", 8), 2**16
    a = sk.full((132 * 32, depth), int(value), dtype=np.uint64)
    for _ in routes:
        assert (sk.asnumpy(a[:128] @ a.T) == int(value) ** 2 * depth % 2**64).all()


@pytest.mark.parametrize("dtype", ["int16", "uint64"])
def test_views_and_batches(routes, rng, dtype):
    a, b = model.random_words(rng, (3, 90, 70), dtype), model.random_words(rng, (50, 45), dtype)
    x, y = sk.asarray(a), sk.asarray(b)
    for _ in routes:
        assert_array_equal(sk.asnumpy(x[:, :, ::-1][..., 1:51] @ y), a[:, :, ::-1][..., 1:51] @ b)
        assert_array_equal(sk.asnumpy(x[1, ::2].T @ y.T), a[1, ::2].T @ b.T)


def test_more_rows_than_one_pass_takes(routes, rng):
    rows = model.random_words(rng, (7, 8), "int32")
    b = model.random_words(rng, (8, 9), "int32")
    check(routes, np.tile(rows, (90_000, 1)), b, expected=np.tile(rows @ b, (90_000, 1)))
