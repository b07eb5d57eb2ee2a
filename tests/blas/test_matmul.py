"""matmul against NumPy, on every back end."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from products import DTYPES, assert_product, check, random

import sycl_kernels as sk

# Between them these reach every generic kernel, whole and cut along the depth, with ragged edges.
SIZES = [(3, 2, 5), (67, 131, 530), (1, 300, 77), (77, 300, 1), (1, 40_000, 1), (25, 9000, 30)]

LAYOUTS = {
    "rows": lambda x: x[..., :70, :70],
    "columns": lambda x: x[..., :70, :70].mT,
    "offset": lambda x: x[..., 1:71, 3:73],
    "reversed": lambda x: x[..., 69::-1, 69::-1],
    "stepped": lambda x: x[..., ::2, ::2],
}


@pytest.mark.parametrize("dtype", DTYPES, indirect=True)
def test_every_type(backend, dtype):
    for m, k, n in SIZES:
        check(random((m, k), dtype), random((k, n), dtype, seed=1))


@pytest.mark.parametrize("dtype", ["float32", "complex64", "uint64"], indirect=True)
def test_every_layout(backend, dtype):
    a, b = random((140, 140), dtype), random((140, 140), dtype, seed=1)
    for first in LAYOUTS.values():
        for second in LAYOUTS.values():
            check(a, b, first, second)
        check(a, b, first, lambda x: x[:70, 5])
        check(a, b, lambda x: x[5, 69::-1], first)


def test_layouts_of_a_batch(backend):
    a, b = random((3, 140, 140), "float32"), random((3, 140, 140), "float32", seed=1)
    for layout in LAYOUTS.values():
        check(a, b, layout, lambda x: x[::-1, :70, :70])
        check(a, b, lambda x: x[1, :70, :70], layout)


def test_interleaved_batches(backend):
    def heads(x):
        return x.__array_namespace__().permute_dims(x, (0, 2, 1, 3))

    check(random((2, 40, 3, 50), "float32"), random((2, 50, 3, 60), "float32"), heads, heads)


def test_operands_that_are_broadcast_views(backend):
    def spread(*shape):
        return lambda x: x.__array_namespace__().broadcast_to(x, shape)

    for dtype in ("float16", "float32"):
        row, matrix = random((1, 40), dtype), random((40, 50), dtype)
        check(row, matrix, spread(30, 40), spread(4, 40, 50))
        check(row, matrix, view_b=spread(4, 40, 50))


@pytest.mark.parametrize("dtype", ["float32", "complex64"], indirect=True)
def test_a_matrix_times_its_own_transpose(backend, dtype):
    host = random((90, 70), dtype)
    x = sk.asarray(host)
    assert_product(x.T @ x, host.T, host)
    assert_product(x @ x.T, host, host.T)
    assert_product(x[:50] @ x.T, host[:50], host.T)


@given(
    mutually_broadcastable_shapes(
        signature=np.matmul.signature, max_dims=4, min_side=0, max_side=5
    ),
    st.sampled_from(["float32", "int32"]),
)
def test_shapes_broadcast_as_in_numpy(backend, shapes, dtype):
    check(*(random(shape, dtype) for shape in shapes.input_shapes))


@pytest.mark.parametrize(
    "shapes",
    [
        ((5000, 3, 3), (5000, 3, 3)),
        ((5000, 4, 4), (4,)),
        ((7, 9), (500, 9, 1)),
        ((20, 1, 3, 3), (1, 30, 3, 3)),
        ((6, 1, 70, 90), (1, 7, 90, 80)),
        ((9, 1, 1, 200), (1, 8, 200, 1)),
        ((3, 100, 300), (3, 300, 70)),
        ((400, 1), (1, 300)),
        ((30_000,), (30_000, 3)),
        ((30_000, 3), (3, 3)),
    ],
    ids=str,
)
def test_batches_and_thin_shapes(backend, shapes):
    check(*(random(shape, "float32") for shape in shapes))


def test_an_empty_depth_gives_zeros(backend):
    out = sk.full((40, 50), np.nan, dtype=sk.float32)
    sk.matmul(sk.ones((40, 0), dtype=sk.float32), sk.ones((0, 50), dtype=sk.float32), out=out)
    np.testing.assert_array_equal(sk.asnumpy(out), np.zeros((40, 50)))


def test_nan_and_infinity_reach_only_their_own_results(backend):
    a, b = np.ones((70, 300), np.float32), np.ones((300, 270), np.float32)
    a[69, 299], a[3, 0], b[0, 269], b[0, 5] = np.nan, np.inf, -np.inf, 0
    with np.errstate(invalid="ignore"):
        expected = (a[:, :, None] * b).sum(axis=1)
    np.testing.assert_array_equal(sk.asnumpy(sk.asarray(a) @ sk.asarray(b)), expected)


def test_float16_is_summed_in_float32(backend):
    ones = sk.ones((40, 8192), dtype=sk.float16)
    np.testing.assert_array_equal(sk.asnumpy(ones @ ones.T), np.full((40, 40), 8192))


def test_a_long_dot_product_does_not_drift(device):
    x = sk.full(1 << 24, 0.1, dtype=sk.float32)
    assert float(x @ sk.ones_like(x)) == pytest.approx(0.1 * (1 << 24), rel=2e-5)


@pytest.mark.parametrize(
    "types", [("int8", "uint8"), ("bool", "int16"), ("float16", "float32"), ("int8", "complex64")]
)
def test_types_are_promoted(device, types):
    a, b = (random((6, 6), dtype).astype(dtype) for dtype in types)
    result = sk.asarray(a) @ sk.asarray(b)
    np.testing.assert_allclose(sk.asnumpy(result), a @ b, rtol=1e-4, strict=True)


def test_sizes_past_2_to_the_31(device):
    size = 2**31 + 17
    if device.memory < 3 * size:
        pytest.skip("the device has too little memory")
    x = sk.ones(size, dtype=sk.uint8)
    x[-1] = 5
    assert int(x @ x) == (size - 1 + 25) % 256
    last_row_is_far = sk.reshape(x[17:], (2**11, 2**20))[:, -64:]
    assert sk.asnumpy(last_row_is_far @ x[:64])[-2:].tolist() == [64, 68]
    del x, last_row_is_far
    sk.memory.release(device)


@pytest.mark.parametrize(
    ("shapes", "reason"),
    [
        (((2, 3), (4, 5)), "inner sizes, 3 and 4"),
        (((3,), (4,)), "inner sizes, 3 and 4"),
        (((2, 3, 3), (4, 3, 3)), "do not broadcast"),
        (((), (3,)), "at least one axis"),
    ],
)
def test_wrong_shapes_are_named(device, shapes, reason):
    with pytest.raises(ValueError, match=reason) as error:
        sk.matmul(*map(sk.ones, shapes))
    assert f"matmul: cannot multiply shapes {shapes[0]} and {shapes[1]}" in str(error.value)


@pytest.mark.parametrize("operand", [None, 2.0, [[1.0]]])
def test_what_is_not_an_array_is_refused(device, operand):
    with pytest.raises(TypeError, match="matmul: expected an array"):
        sk.matmul(sk.ones((1, 1)), operand)
