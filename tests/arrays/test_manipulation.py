import numpy as np
import pytest
from arrays import assert_close, assert_same, both
from hypothesis import given
from hypothesis import strategies as st

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

SAME_AS_NUMPY = """
xp.broadcast_arrays(x[0], x[:, :1])[0]
xp.broadcast_to(x[:, :1], (2, 3, 7, 5))
xp.concat([x, x[:1], x[:0]])
xp.concat([x, x.astype("int8")], axis=-1)
xp.concat([x, x[0]], axis=None)
xp.expand_dims(x, axis=-2)
xp.expand_dims(x, axis=(0, 4))
xp.flip(x)
xp.flip(x, axis=(0, -1))
xp.matrix_transpose(x)
xp.meshgrid(x[0, 0], x[0, :, 0], x[:, 0, 0])[1]
xp.meshgrid(x[0, 0], x[0, :, 0], indexing="ij")[0]
xp.moveaxis(x, (0, 1), (-1, 0))
xp.permute_dims(x, (1, -1, 0))
xp.repeat(x, 3, axis=1)
xp.repeat(x, 0)
xp.repeat(x, xp.asarray([2, 0, 3]), axis=0)
xp.reshape(x.T, (-1, 6))
xp.roll(x, 7)
xp.roll(x, (1, -2), axis=(0, 2))
xp.roll(x[:0], 1, axis=0)
xp.squeeze(x[:1, :, :1], axis=-1)
xp.stack([x, x], axis=-1)
xp.tile(x, (2, 1))
xp.tile(x[0, 0], (2, 0, 3))
xp.tril(x, k=1)
xp.triu(x > 0, k=-1)
xp.tril(x.T, k=99) - xp.triu(x.T, k=99) + 2 * xp.tril(x.T, k=-99) + 4 * xp.triu(x.T, k=-99)
xp.unstack(x, axis=1)[2]
x.swapaxes(0, -1).ravel()
x[:1].squeeze().flatten()
x.view("uint8")
x.round(2)
(x * 999).astype("int32").round(-2)
(x > 0).astype("int64").dot((x[0] < 0).astype("int64").T)
x.max(axis=1, keepdims=1)
xp.arange(5)
xp.arange(10, -7, -3, dtype="int8")
xp.arange(2**62, 2**62 + 3)
xp.arange(3, 1)
xp.arange(0.5, 4, 0.25, dtype="float32")
xp.eye(3, 5, k=1)
xp.eye(5, 3, k=-3, dtype="complex64")
xp.eye(2, k=7)
xp.full((2, 3), 1j)
xp.full((2, 5), x[0, 0])
xp.full(3, 2**64 - 1, dtype="uint64")
xp.full_like(x, 3, dtype="float16")
xp.linspace(0, 1, 5)
xp.linspace(-1j, 2, 4, endpoint=False)
xp.linspace(3, 4, 1)
xp.linspace(0, 10, 4, dtype="int32")
xp.ones(())
xp.ones_like(x.T)
xp.zeros((0, 3), dtype="bool")
xp.zeros_like(x)
"""


@pytest.mark.parametrize("expression", SAME_AS_NUMPY.strip().splitlines())
def test_same_as_numpy(expression):
    x, host = both((3, 4, 5))
    assert_same(eval(expression, {"xp": sk, "x": x}), eval(expression, {"xp": np, "x": host}))


@given(st.permutations(range(4)), st.sampled_from([1, 2, -1]), st.permutations([2, 3, 1, 4, 2]))
def test_reshape_is_a_view_whenever_numpys_is(order, step, extents):
    x, host = (array[::step].transpose(order) for array in both((4, 1, 6, 4)))
    shape = (*extents[:3], -1)
    assert_same(x.reshape(shape), host.reshape(shape))
    if np.shares_memory(host.reshape(shape), host):
        x.reshape(shape, copy=False)[...] = 1
        assert bool((x == 1).all())
    else:
        with pytest.raises(ValueError, match="without a copy"):
            x.reshape(shape, copy=False)


def test_contractions():
    (a, host_a), (b, host_b) = both((3, 4, 5), "complex64"), both((4, 5, 3), "complex64", seed=1)
    for axes in (2, 0, ((0, 2), (2, 1))):
        assert_close(sk.tensordot(a, b, axes=axes), np.tensordot(host_a, host_b, axes), scale=20)
    expected = np.vecdot(host_a, host_b[..., 0], axis=-2)
    assert_close(sk.vecdot(a, b[..., 0], axis=-2), expected, scale=10)


@pytest.mark.parametrize(
    ("expression", "error"),
    [
        ("x.reshape(4, -1)", ValueError),
        ("x.reshape(-1, -1)", ValueError),
        ("sk.concat([x, x.T])", ValueError),
        ("sk.concat([])", ValueError),
        ("sk.stack([x, x[0]])", ValueError),
        ("sk.squeeze(x, axis=0)", ValueError),
        ("sk.expand_dims(x, axis=3)", IndexError),
        ("sk.permute_dims(x, (0, 0))", ValueError),
        ("sk.broadcast_to(x, (3, 3))", ValueError),
        ("sk.repeat(x, sk.asarray([1, -1]), axis=0)", ValueError),
        ("sk.tensordot(x, x, axes=1)", ValueError),
        ("sk.arange(0, 5, 0)", ValueError),
        ("sk.arange(300, dtype='uint8')", OverflowError),
        ("sk.zeros((2, -1))", ValueError),
        ("sk.zeros((2**40, 2**40))", ValueError),
        ("sk.zeros((1,) * 33)", ValueError),
        ("sk.zeros(2.5)", TypeError),
        ("sk.zeros(2, dtype='U3')", TypeError),
        ("sk.zeros(2, usm_type='pinned')", ValueError),
        ("sk.Array()", TypeError),
        ("sk.arange(2**63)", ValueError),
        ("x.mean(dtype='int32')", TypeError),
        ("x.var(correction=1, ddof=2)", ValueError),
    ],
)
def test_refused(expression, error):
    with pytest.raises(error):
        eval(expression, {"sk": sk, "x": sk.zeros((2, 3))})
