"""The multivariate normal distribution."""

import numpy as np
import pytest
from draws import assert_fits
from scipy import stats

import sycl_kernels as sk
from sycl_kernels.random import default_rng

MEAN = np.array([1.0, -20, 300])
COV = np.array([[4, 1.5, -1], [1.5, 2, 0.3], [-1, 0.3, 9]])
INDEFINITE = [[1, 2], [2, 1]]


@pytest.mark.parametrize("method", ["svd", "eigh", "cholesky"])
def test_fit(device, method):
    draws = default_rng(1).multivariate_normal(MEAN, sk.asarray(COV), (500, 200), method=method)
    assert draws.shape == (500, 200, 3)
    centred = sk.asnumpy(draws).reshape(-1, 3) - MEAN
    for direction in np.array([*np.eye(3), [1, 1, 0], [0, 1, -1], [2, -1, 1]]):
        assert_fits(centred @ direction, stats.norm(0, np.sqrt(direction @ COV @ direction)))
    assert_fits(np.sum(centred @ np.linalg.inv(COV) * centred, axis=1), stats.chi2(3))


@pytest.mark.parametrize("method", ["svd", "eigh"])
def test_the_draws_do_not_depend_on_the_signs_of_a_librarys_vectors(device, method):
    values, vectors = np.linalg.eigh(COV)
    normals = sk.asnumpy(default_rng(2).standard_normal(3))
    expected = MEAN + vectors * np.sqrt(values) @ vectors.T @ normals
    draw = default_rng(2).multivariate_normal(MEAN, COV, method=method)
    np.testing.assert_allclose(sk.asnumpy(draw), expected, 1e-12, strict=True)


@pytest.mark.parametrize("scale", [0, 1, 1e12])
@pytest.mark.parametrize("method", ["svd", "eigh"])
def test_a_singular_covariance_is_valid(device, method, scale):
    line = np.array([1, 2, -3]) / 7
    cov = scale * np.outer(line, line)
    x = sk.asnumpy(default_rng(3).multivariate_normal([0, 0, 0], cov, 99, "raise", method=method))
    np.testing.assert_allclose(x, np.outer(x[:, 0] * 7, line), atol=1e-6 * scale**0.5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["svd", "eigh"])
def test_an_invalid_covariance(device, method):
    def draw(*arguments):
        return default_rng(4).multivariate_normal([0, 0], INDEFINITE, 2, *arguments, method=method)

    with pytest.warns(RuntimeWarning, match="not symmetric positive-semidefinite"):
        draw()
    with pytest.raises(ValueError, match="not symmetric positive-semidefinite"):
        draw("raise")
    assert draw("ignore").tolist() == draw("raise", 5).tolist()


def test_bad_arguments(device):
    draw = default_rng(5).multivariate_normal
    with pytest.raises(np.linalg.LinAlgError):
        draw([0, 0], INDEFINITE, method="cholesky")
    with pytest.raises(ValueError, match="not symmetric"):
        draw([0, 0], [[2, 1], [0, 2]], check_valid="raise")
    for mean, cov in (0, 1), ([0, 0], COV), ([MEAN], COV), (MEAN, COV[:2]):
        with pytest.raises(ValueError, match=r"the shapes \(n,\) and \(n, n\)"):
            draw(mean, cov)
    for name in "method", "check_valid":
        with pytest.raises(ValueError, match=f"{name} is one of"):
            draw(MEAN, COV, **{name: "qr"})
    with pytest.raises(TypeError, match="real numbers"):
        draw(MEAN, COV * 1j)
