"""Each kernel costs a compilation, so a few functions cover a lot each."""

import pickle

import numpy as np
import pytest
from arrays import assert_close, assert_same, both

import sycl_kernels as sk
from sycl_kernels import toolchain

pytestmark = pytest.mark.usefixtures("device")


def bump(x, y):
    return sk.exp(-x * x) * y + 1


def mixed(x, counts, scale, *, low=-0.5):
    t = sk.where(counts > 3, x * (scale / 2), sk.clip(x, low, 0.5))
    t += counts.astype("float16")
    return t, (counts // 3 + (x > 0)) ** 2


def distance(x, y):
    return sk.sum(abs(x - y) ** 2, axis=-1)


def smallest(x):
    return (x * 3).min(keepdims=True)


def pair(x, counts):
    return [x + counts, counts * 2]


def powers_and_bounds(x, z, counts, p, n):
    y = counts + x
    return y**2, y**0.5, y**p, (y * z) ** p, (y * z) ** 2, (y > 0) * counts.clip(np.int16(9)) ** n


KERNELS = {
    powers_and_bounds: ("float32", "complex64", "int8", float, int),
    pair: ("float32", "int8"),
    bump: "float32",
    mixed: ("float32", "int8", float, float),
    distance: "float16",
    smallest: "int32",
}


@pytest.fixture
def fused(prebuilt):
    def load(function):
        fused = sk.fuse(function)
        prebuilt(function.__name__, lambda backends: fused.build(KERNELS[function], backends))
        return fused

    return load


@pytest.mark.parametrize(
    "view",
    [lambda a: a, lambda a: a.T, lambda a: a[::-2, 1::3], lambda a: a[:0], lambda a: a[0, 0, ...]],
)
def test_the_result_is_that_of_the_separate_operations(fused, view):
    (x, host_x), (y, host_y) = map(view, both((67, 1031))), map(view, both((67, 1031), seed=1))
    function = fused(bump)
    assert function.is_fused(x, y)
    assert_same(function(x, y), sk.asnumpy(bump(x, y)))
    assert_close(function(x, y), np.exp(-host_x * host_x) * host_y + 1, scale=4)


def test_broadcasting_scalars_keywords_and_several_outputs(fused):
    (x, _), (counts, _) = both((40, 1)), both((3, 1, 50), "int8")
    function = fused(mixed)
    assert function.is_fused(x, counts, 1.0)
    for options in {"scale": 3.0}, {"scale": -0.1, "low": 0.25}:
        results = function(x, counts, **options)
        assert type(results) is tuple
        for ours, expected in zip(results, mixed(x, counts, **options), strict=True):
            assert_same(ours, sk.asnumpy(expected))


@pytest.mark.parametrize("shape", [(5,), (300, 7), (3, 20_001)], ids=str)
def test_final_reductions(fused, shape):
    (x, host_x), (y, host_y) = both(shape, "float16"), both(shape[-1:], "float16", seed=1)
    function = fused(distance)
    assert function.is_fused(x, y)
    expected = (abs(host_x - host_y) ** 2).sum(-1, "float64").astype("float16")
    assert_close(function(x, y), expected, ulps=1)
    x, host = both(shape, "int32")
    assert_same(fused(smallest)(x), smallest(host))


@pytest.mark.parametrize("p", [2.0, 0.5, -1.0, 1.0, 0.0, 1.7])
def test_powers_and_bounds_are_those_of_the_separate_operations(fused, p):
    args = both(999)[0], both(999, "complex64")[0], both(999, "int8")[0], p, 11
    function = fused(powers_and_bounds)
    assert function.is_fused(*args)
    for ours, expected in zip(function(*args), powers_and_bounds(*args), strict=True):
        assert_same(ours, sk.asnumpy(expected))


def test_bad_shapes_are_refused(fused):
    with pytest.raises(ValueError, match=r"\(3,\) and \(4,\)"):
        fused(bump)(sk.ones(3, "float32"), sk.ones(4, "float32"))


def test_a_saved_kernel_runs_without_its_function(prebuilt):
    module = prebuilt("bump", lambda backends: sk.fuse(bump).build("float32", backends))
    x, _ = both(100)
    assert_same(module.bump(x, x), sk.asnumpy(bump(x, x)))
    with pytest.raises(TypeError, match="built for"):
        module.bump(x, sk.ones(100, "int8"))


@pytest.fixture
def no_compiler(monkeypatch, tmp_path):
    monkeypatch.setattr(toolchain, "has_toolchain", lambda targets: False)
    monkeypatch.setattr(toolchain, "find_compiler", lambda **_: pytest.fail("a download began"))


def test_with_no_compiler_it_runs_unfused(no_compiler):
    function, (x, host) = sk.fuse(lambda x: x * 12345 - 1), both(10, "int64")
    assert not function.is_fused(x)
    assert_same(function(x), host * 12345 - 1)


def test_outputs_of_different_shapes(fused):
    (x, _), (counts, _) = both(5), both((), "int8")
    for ours, plain in zip(fused(pair)(x, counts), pair(x, counts), strict=True):
        assert_same(ours, sk.asnumpy(plain))


def in_place(x):
    x += 1
    return x


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x if x.sum() > 0 else -x, "must come last"),
        (lambda x: x if x > 0 else -x, "choose with `where`"),
        (lambda x: x[1:], "indexing"),
        (lambda x: x @ x, "matmul"),
        (lambda x: x.T, "`T`"),
        (lambda x: sk.sort(x), "sort"),
        (lambda x: np.asarray(x), "NumPy"),
        (lambda x: x + sk.ones(3), "pass arrays as arguments"),
        (lambda x: (x.sum(), x), "beside other results"),
        (lambda x: None, "NoneType"),
        (in_place, "in place"),
    ],
)
def test_what_cannot_be_traced(function, message, no_compiler):
    with pytest.raises(TypeError, match=f"fuse cannot trace.*{message}"):
        sk.fuse(function)(sk.ones(3))


def test_it_pickles(no_compiler):
    assert pickle.loads(pickle.dumps(sk.fuse(abs)))(sk.asarray([-2])).tolist() == [2]
