import numpy as np
import pytest
from arrays import DTYPES, ORDERED, REALS, assert_close, assert_same, both, random
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

SHAPES = [(1,), (7,), (1000,), (4099,), (300_007,), (3, 70_001), (70_001, 3), (517, 1031),
          (9, 130, 67), (5000, 65), (2, 3, 4, 5, 6)]  # fmt: skip


def axes_of(shape):
    return [None, *range(len(shape)), *([(0, -1)] if len(shape) > 2 else [])]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("dtype", ["int8", "int32", "int64"])
def test_shapes_and_axes(shape, dtype):
    whole, whole_host = both(shape, dtype)
    for x, host in (whole, whole_host), (whole.T, whole_host.T), (whole[::-2], whole_host[::-2]):
        for axis in axes_of(shape):
            for name in ["sum", "max", "min"] + ["argmax", "argmin"] * (type(axis) is not tuple):
                assert_same(getattr(sk, name)(x, axis=axis), getattr(np, name)(host, axis=axis))


@given(st.data())
def test_any_axes_of_any_view(data):
    shape = data.draw(hnp.array_shapes(min_dims=0, max_dims=8, min_side=0, max_side=4))
    order = data.draw(st.permutations(range(len(shape))))
    axes, keepdims = data.draw(hnp.valid_tuple_axes(len(shape))), data.draw(st.booleans())
    x, host = (array.transpose(order) for array in both(shape, "int32"))
    for name in ("sum", "prod", "any", "all", "count_nonzero"):
        expected = getattr(np, name)(host, axis=axes, keepdims=keepdims)
        assert_same(getattr(sk, name)(x, axis=axes, keepdims=keepdims), expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_totals_of_every_type(dtype):
    x, host = both((37, 300), dtype)
    wide = host.astype(np.result_type(dtype, "float64")) if host.dtype.kind in "fc" else host
    for axis in (None, 0, 1):
        expected = wide.sum(axis).astype(host.sum().dtype)
        assert_close(x.sum(axis), expected, scale=30)
    assert_close(x[:5].prod(0), host[:5].prod(0))
    assert_close(x.cumsum(1), wide.cumsum(1).astype(host.sum().dtype), scale=100)
    assert_close(x[:5].cumprod(0), host[:5].cumprod(0))


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_and_all(dtype):
    host = np.zeros((4, 3000), dtype)
    host[1], host[2, -1], host[3, 1:] = -0.0, 1, 1
    host = np.concat([host, np.ones_like(host[:1])])
    for name in ("any", "all"):
        for axis in (None, 0, 1):
            assert_same(getattr(sk, name)(sk.asarray(host), axis), getattr(host, name)(axis))


@pytest.mark.parametrize("dtype", ORDERED)
def test_extremes_of_every_type(dtype):
    host = random((41, 200), dtype)
    if host.dtype.kind == "f":
        host[3, [7, 90]] = np.nan, -np.nan
        host[5], host[6], host[7, 1::2], host[7, ::2] = -np.inf, np.inf, 0.0, -0.0
    x = sk.asarray(host)
    for name in ("max", "min", "argmax", "argmin"):
        for axis in (None, 0, 1):
            assert_same(getattr(x, name)(axis), getattr(host, name)(axis))


@pytest.mark.parametrize("shape", [(600_001,), (4, 9, 2**14), (20, 30_001)], ids=str)
def test_positions_in_large_arrays(shape):
    ties = np.round(random(shape)).clip(-3, 3)
    late, with_nans = ties.copy(), ties.copy()
    late[..., -2:] = 9, -9
    with_nans[..., 1500::411] = np.nan
    for host in ties, late, with_nans, np.zeros(shape, "int8"):
        for name in ("argmax", "argmin"):
            for options in {}, {"keepdims": True}, {"axis": -1}, {"axis": -1, "keepdims": True}:
                found = getattr(sk, name)(sk.asarray(host), **options)
                assert_same(found, getattr(np, name)(host, **options))


@pytest.mark.parametrize("dtype", [*REALS, "complex64", "int16"])
def test_mean_and_spread(dtype):
    host = random((300, 1100), dtype) + (100 if dtype == "float32" else 0)
    x, wide = sk.asarray(host), host.astype(np.result_type(dtype, "float64"))
    for axis in (None, 0, 1):
        like = host[:2, :2]
        assert_close(
            x.mean(axis), wide.mean(axis).astype(like.mean().dtype), scale=abs(wide).mean()
        )
        assert_close(x.var(axis), wide.var(axis).astype(like.var().dtype), 32)
        assert_close(x.std(axis, correction=1), wide.std(axis, ddof=1).astype(like.var().dtype), 32)


def test_long_sums_are_as_accurate_as_pairwise():
    count, tenth = 2**27, np.float32(0.1)
    x = sk.full(count, tenth)
    allowed = 4 * sk.finfo("float32").eps
    assert float(x.sum()) == pytest.approx(count * float(tenth), rel=allowed)
    for shape, axis in [((2**13, -1), 0), ((2**13, -1), 1), ((-1, 2), 0)]:
        sums = sk.asnumpy(x.reshape(shape).sum(axis))
        np.testing.assert_allclose(sums, count / sums.size * float(tenth), rtol=allowed)


def test_float16_adds_up_in_float32():
    assert float(sk.ones(60_000, "float16").sum()) == 60_000
    assert float(sk.ones(100_000, "float16").mean()) == 1


def test_dtype_and_out():
    x, host = both((4, 50), "int16")
    for dtype in ("int8", "float64", "bool"):
        assert_same(x.sum(1, dtype), host.sum(1, dtype))
    out = sk.empty(50, "int64")
    assert sk.sum(x, axis=0, out=out) is out
    assert_same(out, host.sum(0))


def test_a_result_read_after_it_was_changed():
    total = sk.ones(1000).sum()
    total += 1
    assert float(total) == 1001
    first, second = sk.ones(10).sum(), sk.ones(20).sum()
    assert (float(second), float(first)) == (20, 10)


def test_nothing_to_reduce():
    x = sk.zeros((0, 3))
    assert_same(x.max(1), np.zeros(0))
    assert np.isnan(float(x.mean())) and np.isnan(float(sk.ones(1).var(correction=1)))
    with pytest.raises(ValueError, match=r"argmax.*\(0, 3\)"):
        x.argmax(0)


def test_bad_axes():
    x = sk.zeros((2, 3))
    with pytest.raises(IndexError, match="sum: axis 2"):
        x.sum(2)
    with pytest.raises(ValueError, match="repeats"):
        x.sum((0, -2))
    with pytest.raises(ValueError, match="give an axis"):
        sk.cumulative_sum(x)


@pytest.mark.parametrize("shape", [*SHAPES, (0, 3)], ids=str)
def test_running_sums(shape):
    x, host = both(shape, "int64")
    for axis in range(len(shape)):
        assert_same(sk.cumulative_sum(x, axis=axis), host.cumsum(axis))
        assert_same(sk.cumulative_prod(x | 1, axis=axis), (host | 1).cumprod(axis))
    ones = sk.ones(shape, "float32")
    expected = np.cumulative_sum(np.ones(shape, "float32"), axis=-1, include_initial=True)
    assert_same(sk.cumulative_sum(ones, axis=-1, include_initial=True), expected)


def test_diff():
    x, host = both((5, 9), "int32")
    assert_same(sk.diff(x, n=2, axis=0), np.diff(host, 2, 0))
    assert_same(
        sk.diff(x, prepend=x[:, :2], append=x), np.diff(host, prepend=host[:, :2], append=host)
    )
    assert_same(sk.diff(x > 0), np.diff(host > 0))
