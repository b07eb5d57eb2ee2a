"""Every function on random arguments, called as ours, as a method and through NumPy.

NumPy on the host is the reference for the values, the dtype, the shape, the type of error, and
whether the result is a view. Arrays have any dtype and layout, and hold extreme values. Parameters
are Python's numbers, NumPy's scalars and 0-dimensional arrays.
"""

import re
import warnings
import zlib

import numpy as np
import pytest
from arrays import DTYPES, assert_close, random

import sycl_kernels as sk
from sycl_kernels._array.registry import IMPLEMENTATIONS

pytestmark = pytest.mark.usefixtures("device")

EXAMPLES = 40
ERRORS = (np.exceptions.AxisError, TypeError, ValueError, IndexError, OverflowError)

# The kinds of dtype that `x` and `y` may have, the least number of dimensions, and the call, whose
# names are those of `draw`. Where `exact` is absent, the values are small enough not to overflow.
CALLS = """
biufc 0 exact xp.astype(x, x.dtype, copy=flag)
biufc 0 exact xp.copy(x)
biufc 0 exact xp.zeros_like(x, y.dtype, shape=(n, 2))
biufc 0 exact xp.ones_like(x, None, "F")
biufc 0 exact xp.empty_like(x, shape=(n, 0))
biufc 0 exact xp.full_like(x, n)
biufc 1 exact xp.tril(x, k)
biufc 1 exact xp.triu(m=x, k=k)
biufc 0 exact xp.meshgrid(x, y, indexing="ij")
biufc 0 exact xp.reshape(x, (n, -1))
biufc 0 exact xp.ravel(x)
biufc 0 exact xp.broadcast_to(x, (n, *x.shape))
biufc 0 exact xp.broadcast_arrays(x, y)
biufc 0 exact xp.expand_dims(x, axis)
biufc 0 exact xp.squeeze(x)
biufc 1 exact xp.squeeze(x, axis)
biufc 0 exact xp.permute_dims(x)
biufc 2 exact xp.permute_dims(x, (axis, other_axis))
biufc 0 exact xp.matrix_transpose(x)
biufc 0 exact xp.moveaxis(x, axis, other_axis)
biufc 0 exact xp.swapaxes(x, axis, other_axis)
biufc 1 exact xp.concat([x, y, z], axis)
biufc 0 exact xp.concat([x, y], axis=None)
biufc 0 exact xp.stack([x, y, z], axis)
biufc 0 exact xp.unstack(x, axis=axis)
biufc 0 exact xp.flip(x)
biufc 0 exact xp.flip(x, axis)
biufc 0 exact xp.roll(x, k)
biufc 1 exact xp.roll(x, (k, n), (axis, other_axis))
biufc 0 exact xp.tile(x, n)
biufc 0 exact xp.tile(x, (many, n))
biufc 0 exact xp.repeat(x, many)
biufc 1 exact xp.repeat(x, n, axis)
biufc 1 exact xp.repeat(x, [1, 0, 2], axis)
biufc 0 exact xp.real(x)
biufc 0 exact xp.imag(x)
biufc 1 exact xp.take(x, [k, 0], axis)
biufc 0 exact xp.take(x, [True, False])
biufc 0 exact xp.take(x, k)
biuf  1 exact xp.take_along_axis(x, xp.argsort(y, axis, stable=True), axis)
biufc 1 exact xp.nonzero(x)
biufc 1 exact xp.where(x)
biufc 0 exact xp.where(z, x, y)
biufc 0 exact xp.where(z, x, scalar)
biuf  0 exact xp.clip(x, y, z)
biuf  0 exact xp.clip(x, scalar, None)
biuf  0 exact xp.clip(x, max=scalar)
biuf  1 exact xp.max(x, axis, None, flag)
biuf  0 exact xp.min(a=x, keepdims=flag)
biuf  1 exact xp.argmax(x, axis, keepdims=flag)
biuf  0 exact xp.argmin(x)
biufc 1 exact xp.any(x, axis, None, flag)
biufc 1 exact xp.all(x, (axis, other_axis))
biufc 1 exact xp.count_nonzero(x, axis, keepdims=flag)
biuf  0 exact xp.sort(x, axis)
biuf  0 exact xp.argsort(x, None, "stable")
biu   1 exact xp.diff(x, n, axis)
biu   1 exact xp.diff(x, 1, axis, scalar, y)
biu   1 exact xp.sum(x, axis, None, None, flag)
biu   1 exact xp.prod(x, axis, y.dtype)
biu   0 exact xp.cumsum(x, None, y.dtype)
biu   1 exact xp.cumprod(x, axis)
biu   0 exact xp.cumulative_sum(x, axis=axis, include_initial=flag)
biu   0 exact xp.cumulative_prod(x, include_initial=flag)
biufc 0 small xp.unique_all(x)
biufc 0 small xp.unique_counts(x)
biufc 0 small xp.unique_inverse(x)
biufc 0 small xp.unique_values(x[..., None] * 0)
biuf  0 small xp.searchsorted(xp.sort(x, None), y, "right")
biuf  0 small xp.searchsorted(xp.ravel(x), scalar, "left", xp.argsort(x, None))
iufc  0 small xp.round(x, places)
biufc 1 small xp.diff(x, prepend=scalar)
biufc 1 small xp.sum(x, axis)
biufc 1 small xp.mean(x, axis, None, None, flag)
biufc 1 small xp.var(x, axis, keepdims=flag)
biufc 0 small xp.std(xp.tile(x, (4, 1, 1, 1)), 0, None, None, n)
biufc 0 small xp.dot(x, y.T)
biufc 1 small xp.matmul(x, y.T)
biufc 0 small xp.tensordot(x, y, n)
biufc 1 small xp.vecdot(x, y, axis=axis)
biufc 0 exact xp.shares_memory(x[..., None][..., ::2], x.T)
biufc 1 exact xp.may_share_memory(x[:1], x[1:])
biufc 0 exact xp.result_type(x, y, z.dtype, scalar)
biufc 0 exact xp.can_cast(x, y.dtype)
biufc 0 exact x.conj()
biufc 0 exact x.flatten()
biufc 0 exact x.view()
biufc 1 exact x[np.int8(int(k))]
biufc 1 exact x[int(k), ...]
biufc 2 exact x[int(k), np.uint8(int(n))]
biufc 2 exact x[xp.asarray(k), :, True]
biufc 0 exact x[()]
biufc 1 exact tuple(x)
biufc 0 exact x == None
biufc 1 exact x != range(3)
biufc 0 exact (None in x, n in x)
"""
# These take no array, so NumPy reaches them only through `like=`.
CREATIONS = """
xp.asarray([n, many], "int16")
xp.zeros((n, many), x.dtype)
xp.ones(many)
xp.empty((many, 0))
xp.full((n, 2), scalar)
xp.eye(many, n, k, x.dtype)
xp.arange(int(k), many, 2, dtype="int16")
xp.arange(-2.5, n, 1.25, dtype="int32")
xp.arange(n, dtype="bool")
"""


def extremes_of(dtype):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return [0, 1, limits.min, limits.max, limits.max - 1]
    return [0, 1] if dtype.kind == "b" else [0, np.inf, -np.inf, np.nan, np.finfo(dtype).max]


def draw_array(rng, shape, kinds, exact):
    """The elements in memory, and a function that views them in some layout."""
    dtype = np.dtype(rng.choice([name for name in DTYPES if np.dtype(name).kind in kinds]))
    order, step = tuple(map(int, rng.permutation(len(shape)))), int(rng.choice([1, 1, -1, 2]))
    if rng.random() < 0.5:
        order = tuple(range(len(shape)))
    stored = [abs(step) * shape[order.index(axis)] for axis in range(len(shape))]
    if exact:
        extremes = rng.choice(np.array(extremes_of(dtype), dtype), stored)
        base = np.where(rng.random(stored) < 0.4, extremes, random(stored, dtype, rng))
    else:
        base = np.array(rng.integers(0, 9, stored) * (1.25 + 0.5j * (dtype.kind == "c")))
        base = (base if dtype.kind == "c" else base.real).astype(dtype)
    return base, lambda a: a[*[slice(None, None, step)] * len(shape), ...].transpose(order)


def draw_integer(rng, low, high):
    value = int(rng.integers(low, high))
    types = [int, np.int8, np.int64, np.array, *([np.uint8, np.uint32] if value >= 0 else [])]
    return types[rng.integers(len(types))](value)


def draw(rng, kinds="biufc", least_ndim=0, exact=True):
    """The names that a call may use: for NumPy, for us, and for NumPy with Python's integers."""
    extents = rng.choice([0, 1, 2, 3], rng.integers(least_ndim, 4), p=[0.05, 0.2, 0.3, 0.45])
    shape = tuple(map(int, extents))
    reach = len(shape) + (rng.random() < 0.15 or not shape)
    scalars = [True, 3, 2.5, np.int64(200), np.uint8(3), np.int8(-2), np.float32(2), np.float64(7)]
    integers = {
        "axis": draw_integer(rng, -reach, reach),
        "other_axis": draw_integer(rng, -reach, reach),
        "k": draw_integer(rng, -3, 4),
        "n": draw_integer(rng, 0, 4),
        "many": draw_integer(rng, 90, 128),
        "places": draw_integer(rng, -2, 3),
    }
    shared = {
        "flag": [True, False, np.True_, np.False_][rng.integers(4)],
        "scalar": scalars[rng.integers(len(scalars))],
    }
    # NumPy itself wraps round on some of its small integers, so its reference gets Python's.
    theirs = {name: int(value) for name, value in integers.items()} | shared
    theirs["flag"] = bool(shared["flag"])
    ours = integers | shared
    for name, value in integers.items():
        if type(value) is np.ndarray and rng.random() < 0.5:
            ours[name] = sk.asarray(value)
    for name in "xyz":
        base, view = draw_array(rng, shape, kinds, exact)
        theirs[name], ours[name] = view(base), view(sk.asarray(base))
    return ours, theirs


def outcome(call, names):
    with warnings.catch_warnings(action="ignore"):
        try:
            return eval(call, {"np": np, **names})
        except ERRORS as error:
            return error


def is_view(result, x):
    """Found by writing, so as not to rely on our own `shares_memory`."""
    before, kept = np.array(result).tobytes(), x.copy()
    x[...] = np.array(x) == 0
    changed = np.array(result).tobytes() != before
    x[...] = kept
    return changed


def check(result, expected, ours, theirs):
    if isinstance(expected, Exception):
        kind = next(kind for kind in ERRORS if isinstance(expected, kind))
        assert isinstance(result, kind), f"NumPy raises {expected!r}"
    elif isinstance(result, Exception):
        raise result
    elif isinstance(expected, tuple | list):
        assert len(result) == len(expected)
        for pair in zip(result, expected, strict=True):
            check(*pair, ours, theirs)
    elif isinstance(expected, bool | np.dtype):
        assert result == expected
    else:
        assert isinstance(result, sk.Array)
        finite = np.abs(np.asarray(expected)[np.isfinite(expected)].astype("complex128"))
        assert_close(result, expected, scale=min(finite.max(initial=0), 100))
        assert is_view(result, ours["x"]) == is_view(expected, theirs["x"])


def as_method(call):
    """`xp.f(x, a)` as `x.f(a)`, if arrays have such a method."""
    found = re.match(r"xp\.(\w+)\(x(?:, |(?=\)))(.*)", call)
    return f"x.{found[1]}({found[2]}" if found and hasattr(sk.Array, found[1]) else None


def compare(call, forms, *drawn):
    for example in range(EXAMPLES):
        ours, theirs = draw(np.random.default_rng([zlib.crc32(call.encode()), example]), *drawn)
        expected = outcome(call, {"xp": np, **theirs})
        for form, namespace in forms:
            result = outcome(form, {"xp": namespace, **ours})
            try:
                check(result, expected, ours, theirs)
                np.testing.assert_array_equal(sk.asnumpy(ours["x"]), theirs["x"])
            except Exception as error:
                error.add_note(f"{form} with xp={namespace.__name__} and {ours}")
                raise


@pytest.mark.parametrize("row", CALLS.strip().splitlines(), ids=lambda row: row.split(None, 3)[3])
def test_call(row):
    kinds, least_ndim, values, call = row.split(None, 3)
    forms = [(call, sk), (call, np)] if call.startswith("xp") else [(call, sk)]
    method = as_method(call)
    if method and not method.startswith(("x.real", "x.imag")):
        forms.append((method, sk))
    compare(call, forms, kinds, int(least_ndim), values == "exact")


@pytest.mark.parametrize("call", CREATIONS.strip().splitlines())
def test_creation(call):
    compare(call, [(call, sk), (f"{call[:-1]}, like=x)", np)])


def test_every_registered_function_is_among_the_calls():
    called = {getattr(np, name) for name in re.findall(r"xp\.(\w+)", CALLS + CREATIONS)}
    tested_by_name = {
        np.amax,
        np.amin,
        np.around,
        np.array,
        np.linspace,
        np.ndim,
        np.shape,
        np.size,
    }
    # Those of `numpy.linalg` and `numpy.fft` have tests of their own.
    functions = {
        f for f in IMPLEMENTATIONS if not isinstance(f, np.ufunc) and f.__module__ == "numpy"
    }
    assert functions - called == tested_by_name


UFUNCS = [ufunc for ufunc in IMPLEMENTATIONS if isinstance(ufunc, np.ufunc) and not ufunc.signature]


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", "float32"])
def test_numpys_ufuncs_keep_numpys_meaning(dtype, subtests):
    hosts = np.array([[1, 2, 3, 5], [1, 1, 2, 3]]).astype(dtype)
    for ufunc in UFUNCS:
        if ufunc is np.positive and dtype == "bool":
            continue  # on which NumPy's releases disagree
        with subtests.test(ufunc.__name__):
            ours, theirs = ({"f": ufunc, "x": x[0], "y": x[1]} for x in (sk.asarray(hosts), hosts))
            call = "f(x, y)" if ufunc.nin == 2 else "f(x)"
            check(outcome(call, ours), outcome(call, theirs), ours, theirs)


REDUCTIONS = "sum prod mean var std cumsum cumprod cumulative_sum cumulative_prod max".split()  # noqa: SIM905


@pytest.mark.parametrize("name", REDUCTIONS)
@pytest.mark.parametrize(
    ("dtype", "wider"),
    [("float16", "float64"), ("float16", "float32"), ("float32", "float64"), ("int64", "float64"),
     ("uint8", "float32"), ("complex64", "complex128")],
)  # fmt: skip
def test_a_wider_out_widens_the_work(name, dtype, wider):
    if (name, dtype) == ("max", "complex64"):
        pytest.skip("complex numbers have no order")
    largest = (np.iinfo if np.dtype(dtype).kind in "iu" else np.finfo)(dtype).max
    host = np.array([largest, largest, largest // 4], dtype)
    expected = getattr(np, name)(host.astype(wider))
    for function in getattr(sk, name), getattr(np, name):
        out = sk.empty(expected.shape, expected.dtype)
        assert function(sk.asarray(host), out=out) is out
        assert_close(out, expected)


@pytest.mark.parametrize(
    "call",
    ["xp.cumsum(x, 0, out=x)", "xp.sum(x, 0, out=x[1])", "xp.max(x, 1, x[:, 0])",
     "xp.take(x, [2, 0, 1], 0, x)", "xp.round(x, 0, x[::-1])", "xp.clip(x, x[0], 40, x.T)",
     "xp.add(x, x.T, x)", "xp.argmax(x, 0, x[0])", "xp.sum(x > 9, 0, out=x[0].view('uint64'))"],
)  # fmt: skip
def test_out_may_overlap_the_input(call):
    host = np.arange(9).reshape(3, 3) * 7 % 50
    result = eval(call.replace("(x", "(x.copy()", 1), {"xp": np, "x": (expected := host.copy())})
    for namespace in sk, np:
        x = sk.asarray(host)
        assert_close(eval(call, {"xp": namespace, "x": x}), result)
        assert_close(x, expected)
