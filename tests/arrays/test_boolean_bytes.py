"""Any nonzero byte is true: Pillow's 1-bit images hold 255, and `view(bool)` gives any byte.

The reference is always NumPy on the same truth values held as 0 and 1.
"""

import numpy as np
import pytest
from arrays import DTYPES, assert_same, both

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

UNARY = "abs bitwise_invert ceil conj floor trunc isfinite isinf isnan logical_not"
BINARY = """add multiply maximum minimum bitwise_and bitwise_or bitwise_xor logical_and logical_or
    logical_xor equal not_equal less less_equal greater greater_equal"""
REDUCTIONS = "sum prod mean count_nonzero any all max min argmax argmin"
VIEWS = {
    "whole": lambda x: x,
    "short": lambda x: x[0, :3],
    "unaligned": lambda x: x[:, 1:],
    "stepped": lambda x: x[::-1, ::3],
    "transposed": lambda x: x.T,
    "column": lambda x: x[:, :1],
}
each_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)


def flags(shape=(37, 160), seed=0, share=0.6):
    """An array of odd and even bytes, and its truth values."""
    rng = np.random.default_rng(seed)
    raw = rng.choice(np.uint8([1, 2, 3, 64, 128, 254, 255]), shape) * (rng.random(shape) < share)
    return sk.asarray(raw).view(bool), raw != 0


def assert_truths(ours, expected):
    """NumPy's own comparison of two booleans might overlook their bytes, or might not."""
    if ours.dtype == bool:
        ours = ours.view("uint8") != 0
    assert_same(ours, expected)


def test_a_one_bit_image():
    image = sk.asarray(np.full(3, 255, "uint8").view(bool))
    assert image.sum().item() == sk.count_nonzero(image).item() == 3


def test_one_element():
    for byte in 1, 2, 255:
        x = sk.asarray([byte], dtype="uint8").view(bool).reshape(())
        assert (x.item(), bool(x), int(x), float(x)) == (True, True, 1, 1.0)


@each_view
def test_elementwise_functions(view, subtests):
    (x, host), (y, other) = map(view, flags()), map(view, flags(seed=1))
    for name in UNARY.split():
        with subtests.test(name):
            assert_truths(getattr(sk, name)(x), getattr(np, name)(host).astype(bool))
    for name in BINARY.split():
        with subtests.test(name):
            assert_truths(getattr(sk, name)(x, y), getattr(np, name)(host, other))
            assert_truths(getattr(sk, name)(x, True), getattr(np, name)(host, True))
    assert_same(sk.where(x, 2, 3), np.where(host, 2, 3))
    assert_truths(sk.where(x, y, x), np.where(host, other, host))


@each_view
def test_conversions(view):
    x, host = map(view, flags())
    for dtype in DTYPES:
        assert_truths(x.astype(dtype), host.astype(dtype))
    for dtype in "int8", "int64", "float32", "float64":
        y, other = map(view, both((37, 160), dtype))
        assert_same(x * y, host * other)
        assert_same(x[..., :1] * y, host[..., :1] * other)


@pytest.mark.parametrize("shape", [(3,), (37, 160), (3, 5001), (600_000,)], ids=str)
def test_reductions_and_running_totals(shape, subtests):
    for share in 0.6, 1:
        x, host = flags(shape, share=share)
        for name in REDUCTIONS.split():
            for axis in (None, *range(len(shape))):
                with subtests.test(name, axis=axis, share=share):
                    assert_truths(getattr(sk, name)(x, axis), getattr(np, name)(host, axis))
        assert_same(x.cumsum(-1), host.cumsum(-1))
        assert_same(x.cumprod(0), host.cumprod(0))
        assert_truths(sk.diff(x), np.diff(host))


@pytest.mark.parametrize("length", [7, 300, 70_000])
def test_sorts_and_searches_of_every_length(length):
    x, host = flags(length)
    assert_truths(sk.sort(x), np.sort(host))
    assert_same(sk.argsort(x), np.argsort(host, stable=True))
    assert_same(sk.argsort(x, descending=True), np.argsort(~host, stable=True))
    for ours, expected in zip(sk.unique_all(x), np.unique_all(host), strict=True):
        assert_truths(ours, expected)
    for side in "left", "right":
        assert_same(sk.searchsorted(sk.sort(x), x, side), np.sort(host).searchsorted(host, side))


def test_masks():
    (mask, truths), (x, host) = flags(), both((37, 160))
    assert_same(x[mask], host[truths])
    assert_same(sk.nonzero(mask)[1], truths.nonzero()[1])
    x[mask.T.copy().T], host[truths] = 5, 5
    x[~mask], host[~truths] = -x[~mask], -host[~truths]
    assert_same(x, host)


@pytest.mark.parametrize(("m", "k", "n"), [(1, 256, 1), (3, 5, 4), (70, 40, 90)])
def test_matrix_products(m, k, n):
    (a, left), (b, right) = flags((m, k), share=0.2), flags((k, n), seed=1, share=0.2)
    assert_truths(a @ b, left @ right)
    assert_same(a @ b.astype("int32"), left @ right.astype("int32"))
    out, before = flags((m, n), seed=2)
    assert_truths(sk.blas.gemm(a, b, beta=1, out=out), left @ right | before)


def weighted(mask, x):
    return x * mask + ~mask


def counted(mask):
    return mask.sum(axis=-1)


@each_view
def test_fused_kernels(prebuilt, view):
    (mask, truths), (x, host) = map(view, flags()), map(view, both((37, 160)))
    first, second = sk.fuse(weighted), sk.fuse(counted)
    prebuilt("weighted", lambda backends: first.build(("bool", "float32"), backends))
    prebuilt("counted", lambda backends: second.build("bool", backends))
    assert first.is_fused(mask, x)
    assert_same(first(mask, x), weighted(truths, host))
    assert_same(second(mask), counted(truths))


USERS_KERNEL = """
#include <sycl_kernels/kernel.hpp>
void tally(sycl::queue& q, sk::Span<const bool> a, sk::View<bool, 1> b, sk::Span<int> out) {
  sk::parallel_for(q, out.size(), [=](sycl::id<1> i) {
    out[i] = a[i] + b[i];
    b[i] ^= a[i];
  });
}
SK_EXPORT(tally);
"""


def test_users_kernels(prebuilt):
    module = prebuilt("tally", lambda backends: sk.compile(USERS_KERNEL, backends=backends))
    (a, first), (b, second), out = flags(999), flags(999, seed=1), sk.empty(999, "int32")
    module.tally(a, b, out)
    assert_same(out, first.astype("int32") + second)
    assert_truths(b, first ^ second)
