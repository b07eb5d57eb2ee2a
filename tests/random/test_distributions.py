"""Goodness of fit, against SciPy's distributions."""

from pathlib import Path

import numpy as np
import pytest
import simulated
from arrays import INTEGERS
from draws import assert_counts, assert_equally_likely, assert_fits
from processes import output_of
from scipy import stats

import sycl_kernels as sk
from sycl_kernels.random import default_rng

N = 2**18
LAWS = {
    "uniform": lambda low, high: stats.uniform(low, high - low),
    "normal": stats.norm,
    "lognormal": lambda mean, sigma: stats.lognorm(sigma, scale=np.exp(mean)),
    "exponential": lambda scale: stats.expon(scale=scale),
    "gamma": lambda shape, scale: stats.gamma(shape, scale=scale),
    "chisquare": stats.chi2,
    "beta": stats.beta,
    "standard_t": stats.t,
    "poisson": stats.poisson,
    "binomial": stats.binom,
}
CASES = {
    "uniform": [(-3, 8), (1e-300, 3e-300)],
    "normal": [(0, 1), (-5, 1e-3)],
    "lognormal": [(0, 1), (3, 0.2)],
    "exponential": [(1,), (1e10,)],
    "gamma": [(0.05, 1), (0.999, 2), (1, 1), (2.5, 0.1), (1000, 1)],
    "chisquare": [(1,), (7.5,)],
    "beta": [(0.5, 0.5), (1, 1), (0.1, 30), (2, 0.7), (4000, 9000)],
    "standard_t": [(0.3,), (1,), (2,), (5,), (1e9,)],
    "poisson": [(0.001,), (1,), (9.99,), (10,), (17.3,), (400.5,), (1e5,)],
    "binomial": [
        (1, 0.5), (7, 0.9), (19, 0.5), (20, 0.5), (45, 0.31), (1000, 0.98), (10**6, 0.4),
        (10**15, 3e-15), (10**15, 3e-14),
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("name", "parameters"), [(name, each) for name in CASES for each in CASES[name]], ids=str
)
def test_fit(device, name, parameters):
    assert_fits(getattr(default_rng(1), name)(*parameters, size=N), LAWS[name](*parameters))


@pytest.mark.parametrize("name", CASES)
def test_each_column_follows_its_own_parameters(device, name):
    cases = CASES[name][0], CASES[name][-1]
    first, *rest = zip(*cases, strict=True)
    draws = getattr(default_rng(2), name)(sk.asarray(first), *rest, size=(N // 4, 2))
    for column, parameters in enumerate(cases):
        assert_fits(draws[:, column], LAWS[name](*parameters))


@pytest.mark.parametrize(
    ("name", "parameters", "law"),
    [
        ("random", (), stats.uniform()),
        ("standard_normal", (), stats.norm()),
        ("standard_exponential", (), stats.expon()),
        ("standard_gamma", (0.3,), stats.gamma(0.3)),
        ("standard_gamma", (4,), stats.gamma(4)),
        ("standard_gamma", (1e7,), stats.gamma(1e7)),
    ],
)
def test_fit_in_float32(device, name, parameters, law):
    draws = getattr(default_rng(3), name)(*parameters, size=N, dtype=sk.float32)
    assert draws.dtype == sk.float32
    assert_fits(draws, law)


def test_the_tails_of_float32_normals(device):
    count, edges = 2**26, [-5, -4.5, -4, 4, 4.5, 5]
    draws = default_rng(4).standard_normal(count, sk.float32)
    below = [int(sk.count_nonzero(draws <= edge)) for edge in edges]
    assert_counts(np.diff([0, *below, count]), np.diff([0, *stats.norm.cdf(edges), 1]))


@pytest.mark.parametrize("lag", [1, 2, 3, 4, 256])
def test_neighbours_are_independent(device, lag):
    bins = np.floor(8 * stats.norm.cdf(sk.asnumpy(default_rng(5).standard_normal(N, "f"))))
    pairs = bins[: N - N % (2 * lag)].reshape(-1, 2, lag)
    assert_equally_likely((8 * pairs[:, 0] + pairs[:, 1]).ravel(), 64)


@pytest.mark.parametrize(("shape", "dtype"), [(1e-3, "f8"), (1e-5, "f8"), (1e-4, "f4")])
def test_a_tiny_gamma_shape(device, shape, dtype):
    edges = np.geomspace(np.finfo(dtype).smallest_normal, 1, 12, dtype=float)
    assert_fits(default_rng(6).standard_gamma(shape, N, dtype), stats.gamma(shape), edges)


@pytest.mark.parametrize("shape", [1e18, 1e26])
def test_a_huge_gamma_shape(device, shape):
    draws = default_rng(7).standard_gamma(shape, N // 8)
    assert_fits((draws - shape) / shape**0.5, stats.norm(), np.arange(-4, 4, 0.25))


def test_tiny_beta_parameters(device):
    edges = [1e-300, 1e-100, 1e-20, 0.01, 0.5, 0.99, 1 - 1e-12]
    assert_fits(default_rng(8).beta(1e-3, 2e-3, N), stats.beta(1e-3, 2e-3), edges)
    for a in 1e-30, 1e-300, 1e-320:
        draws = default_rng(8).beta(a, 3 * a, N // 8)
        counts = [int(sk.count_nonzero(draws == end)) for end in (0, 1)]
        assert sum(counts) == draws.size
        assert_counts(counts, [3, 1])


def test_few_degrees_of_freedom_overflow_only_where_they_must(device):
    class Tail:
        """|t| to the power of -df is nearly uniform, far out."""

        def cdf(edges):
            return 1 - 2 * stats.t.sf(1e10, 0.01) * (edges / 1e10) ** -0.01

    assert_fits(abs(default_rng(9).standard_t(0.01, N)), Tail, np.geomspace(1e10, 1e300, 20))


@pytest.mark.parametrize(
    ("name", "parameters", "mean", "variance"),
    [
        ("poisson", (1e12,), 10**12, 1e12),
        ("poisson", (9.2e18,), 92 * 10**17, 9.2e18),
        ("binomial", (2**63 - 1, 0.5), 2**62, 2.0**61),
        ("binomial", (2**60, 1 - 2**-20), 2**60 - 2**40, 2.0**40),
    ],
)
def test_huge_counts_are_normal_and_reach_every_integer(device, name, parameters, mean, variance):
    draws = getattr(default_rng(10), name)(*parameters, size=N)
    assert_fits(draws - mean, stats.norm(0, variance**0.5))
    assert_equally_likely(draws % 64, 64)


def test_degenerate_parameters(device):
    rng, inf, nan = default_rng(11), np.inf, np.nan
    np.testing.assert_equal(rng.gamma([0, inf, nan]).tolist(), [0, inf, nan])
    np.testing.assert_equal(rng.beta([nan, 1, 1e308], [1, nan, 1e308]).tolist(), [nan, nan, 0.5])
    np.testing.assert_equal(rng.normal([3, 3], [0, nan]).tolist(), [3, nan])
    assert np.isnan(rng.standard_t(nan).item())
    assert_fits(rng.standard_t(inf, N // 8), stats.norm())
    assert rng.uniform(2, 2).item() == 2
    assert rng.exponential(0).item() == rng.poisson(0).item() == 0
    assert rng.binomial([0, 5, 5, 2**63 - 1], [0.5, 0, 1, 1]).tolist() == [0, 0, 5, 2**63 - 1]


@pytest.mark.parametrize("bound", [int, lambda value: [value]], ids=["number", "list"])
@pytest.mark.parametrize("dtype", [*INTEGERS, "bool"])
def test_integers_of_every_type(device, dtype, bound):
    rng, count = default_rng(12), 20_001
    low, last = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    full = sk.asnumpy(rng.integers(bound(low), bound(last + 1), count, dtype))
    assert full.dtype == dtype
    assert_equally_likely(full.view("u1"), min(last - low + 1, 256))
    for start in low, max(last - 6, low):
        values = list(range(start, min(start + 6, last) + 1))
        draws = rng.integers(bound(start), bound(values[-1]), count, dtype, endpoint=True)
        assert sk.unique_values(draws).tolist() == values
        assert_equally_likely(draws, len(values))


@pytest.mark.parametrize("bound", [int, lambda value: [value]], ids=["number", "list"])
@pytest.mark.parametrize(("dtype", "bits"), [("uint32", 32), ("uint64", 64)])
def test_integers_are_unbiased_where_a_shortcut_would_show(device, dtype, bits, bound):
    # A remainder would favour the lowest third, and plain scaling every third value.
    draws = default_rng(13).integers(bound(3 << bits - 2), size=30_000, dtype=dtype)
    assert_equally_likely(draws % 3 * 3 + (draws >> bits - 2), 9)


def test_integers_reach_the_last_value_and_never_the_bound(device):
    assert sk.unique_values(default_rng(14).integers(0, 10, N)).tolist() == list(range(10))


def test_a_device_without_double_precision(device):
    if device.kind != "cpu":
        pytest.skip("only the CPU device can be made to hide it")
    code = f"""
        import sys
        sys.path.append({str(Path(simulated.__file__).parent)!r})
        import numpy as np, pytest, sycl_kernels as sk
        from draws import assert_equally_likely, assert_fits
        from scipy import stats
        rng = sk.random.default_rng(15, device={device.id!r})

        assert rng.choice(3, 50, p=np.array([0.1, 0.9, 0])).max() == 1
        assert rng.random().dtype == rng.normal(np.zeros(2)).dtype == rng.beta(1, 1).dtype == "f4"
        assert_fits(rng.beta(0.5, 3, {N}), stats.beta(0.5, 3))
        assert_fits(rng.standard_t(0.5, {N}), stats.t(0.5))
        for lam in 4.5, 12.5, 1e5:
            assert_fits(rng.poisson(lam, {N}), stats.poisson(lam))
        for n, p in (9, 0.7), (50, 0.3), (10**12, 2e-11):
            assert_fits(rng.binomial(n, p, {N}), stats.binom(n, p))
        huge = rng.poisson(2**60, {N})
        assert_fits(huge - 2**60, stats.norm(0, 2**30))
        assert_equally_likely(huge % 64, 64)
        with pytest.raises(TypeError, match="no double precision.*use float32"):
            rng.random(dtype="float64")
        print("ran")
    """
    hider = simulated.build("libno_float64.so", ["no_float64.cpp"]) / "libno_float64.so"
    assert output_of(code, LD_PRELOAD=hider) == "ran"
