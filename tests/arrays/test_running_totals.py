"""However a scan is split up, rounding never moves it against the direction of a term."""

import numpy as np
import pytest
from arrays import REALS, assert_close, assert_same

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

# With one segment and many, along memory and across it.
LAYOUTS = [((33,), 0), ((4097,), 0), ((1_500_001,), 0), ((3, 70_001), 1), ((140_001, 3), 0)]
each_layout = pytest.mark.parametrize(("shape", "axis"), LAYOUTS, ids=str)


def terms(shape, seed=0):
    """Between 0 and 1. Many are zero, and many are too small to change a total."""
    rng = np.random.default_rng(seed)
    return rng.random(shape) * rng.choice([0, 1e-17, 1e-7, 1], shape)


def assert_follows(totals, directions, axis):
    steps = np.diff(totals, axis=axis)
    against = (steps != 0) & (np.sign(steps) != np.sign(np.delete(directions, 0, axis)))
    assert np.count_nonzero(against) == 0


def test_five_million_uniform_numbers():
    host = np.random.default_rng(0).random(5_000_000, "float32")
    assert_follows(sk.asnumpy(sk.asarray(host).cumsum()), host, 0)


@each_layout
@pytest.mark.parametrize("dtype", [*REALS, "complex64"])
def test_a_sum_follows_its_terms(dtype, shape, axis):
    sizes = terms(shape) / 16
    for signs in 1, -1, np.random.default_rng(1).choice([-1, 1], shape):
        host = (sizes * signs * (1 - 0.7j if dtype == "complex64" else 1)).astype(dtype)
        totals = sk.asarray(host).cumsum(axis)
        assert_follows(sk.asnumpy(totals).real, host.real, axis)
        assert_follows(sk.asnumpy(totals).imag, host.imag, axis)
    exact = host.astype(np.result_type(dtype, np.longdouble)).cumsum(axis)
    assert_close(totals, exact.astype(dtype), ulps=512, scale=float(abs(exact).max()))


@each_layout
@pytest.mark.parametrize("dtype", REALS[1:])
def test_a_product_follows_its_factors(dtype, shape, axis):
    for growth, sign in (1, 1), (-1, 1), (1, -1):
        host = (1 + growth * 20 * terms(shape) / shape[axis]).astype(dtype)
        np.moveaxis(host, axis, 0)[0] = sign
        totals = sk.asarray(host).cumprod(axis)
        assert_follows(sk.asnumpy(totals), sign * (host - 1), axis)
        np.testing.assert_allclose(sk.asnumpy(totals), host.cumprod(axis, "float64"), rtol=1e-2)


@pytest.mark.parametrize("length", [100, 200_000])
def test_a_value_that_is_not_finite_affects_only_what_follows(length):
    for first, second in (np.inf, 1), (np.inf, -np.inf), (np.nan, 1), (3e38, 3e38):
        host = np.ones(length, "float32")
        host[length // 3], host[length // 2] = first, second
        with np.errstate(all="ignore"):
            assert_same(sk.asarray(host).cumsum(), host.cumsum())
            assert_same(sk.asarray(host).cumprod(), host.cumprod())


def test_negative_zeros_stay_negative():
    assert np.signbit(sk.asnumpy(sk.full(100, -0.0, "float32").cumsum())).all()
