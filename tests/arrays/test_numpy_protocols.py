"""NumPy's own functions on our arrays: which calls stay on the device, and the rest."""

import inspect
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_close, both

import sycl_kernels as sk
from sycl_kernels._array.registry import IMPLEMENTATIONS

pytestmark = pytest.mark.usefixtures("device")

ON_THE_DEVICE = """
np.arctan(x)
np.float32(2) * x
np.add(x, 1, dtype="float64", where=True, casting="same_kind")
np.multiply(x, 2, dtype=None, out=None)
np.matmul(x, x.T, dtype="float64")
np.rint(x.astype("int32"))
np.reciprocal((x * 2).astype("int16") | 1)
np.sum(a=x)
np.sum(x, 0, None, None, np._NoValue)
np.sum(x, keepdims=np._NoValue, initial=np._NoValue)
np.amax(x, 1) + np.amin(x, 1)
np.around(x, 1)
np.array([1, 2], like=x)
np.clip(x, a_min=np.zeros(5, "float32"), a_max=1)
np.triu(x, 1)
np.triu(x[0], 1)
np.diff(x, 1)
np.dot(x, x.T)
np.dot(np.ones(4, "float32"), x)
np.searchsorted(np.sort(x[0]), x)
np.searchsorted(np.arange(3), x)
np.reshape(x, -1, "C")
np.ravel(x, order="C")
np.take(x, [1], 0, None, "raise")
np.concatenate([x, x], 1, None, casting="same_kind")
np.zeros_like(x, None, "K", True, (2, 3))
np.sort(x, kind="stable", order=None)
np.linspace(x[0, 0], 9, 5, True, False, "float32")
np.linspace(x.min(), x.max())
np.linalg.norm(x)
np.linalg.matrix_transpose(x)
np.fft.rfft(x)
"""
ON_THE_HOST = """
np.median(x)
np.sum(x, where=x > 0)
np.sum(x, 0, None, None, False, 5)
np.sum(x, 0, out=np.empty(5, "float32"))
np.add.reduce(x)
np.add(x, 1, order="F")
np.ravel(x, "F")
np.take(x, [99], mode="clip")
np.concatenate([x, x], dtype="float64")
np.linspace(x[0], x[1], 3)
np.meshgrid(x[0], x[1], sparse=True)[0]
"""


@pytest.mark.parametrize("call", ON_THE_DEVICE.strip().splitlines())
def test_on_the_device(call):
    x, host = both((4, 5))
    result = eval(call, {"np": np, "x": x})
    assert isinstance(result, sk.Array)
    assert_close(result, eval(call, {"np": np, "x": host}), scale=4)


@pytest.mark.parametrize("call", ON_THE_HOST.strip().splitlines())
def test_what_we_lack_runs_on_a_copy(call):
    x, host = both((4, 5))
    result = eval(call, {"np": np, "x": x})
    assert isinstance(result, np.ndarray | np.generic)
    np.testing.assert_array_equal(result, eval(call, {"np": np, "x": host}), strict=True)


def test_the_copy_is_read_only():
    x = sk.zeros(3)
    for call in lambda: np.copyto(x, 1), lambda: np.sum(x[None], 0, out=x, initial=1):
        with pytest.raises(ValueError, match="read-only"):
            call()


def test_an_error_of_ours_is_not_taken_for_a_missing_function():
    with pytest.raises(TypeError, match="no order"):
        np.sort(sk.ones(3, "complex64"))


def test_questions_need_no_copy():
    x = sk.broadcast_to(sk.zeros(1, "int8"), (2**30, 2**20))
    assert (np.shape(x), np.ndim(x), np.size(x), np.size(x, 1)) == (x.shape, 2, 2**50, 2**20)
    assert np.result_type(x, "U1") == np.result_type("int8", "U1")
    assert np.can_cast(x, "int16") and not np.can_cast(x, "int16", "no")
    assert np.shares_memory(x, x) and not np.may_share_memory(x, np.zeros(3))


def test_several_arrays_come_as_numpy_gives_them():
    x = sk.ones(2)
    assert type(np.meshgrid(x, x)) is type(np.broadcast_arrays(x, x)) is tuple
    assert type(sk.meshgrid(x, x)) is type(sk.broadcast_arrays(x, x)) is list


def test_like_names_the_device():
    for other in filter(lambda device: device.usable, sk.devices()):
        assert np.zeros(3, like=sk.ones(1, device=other)).device == other


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="it lacks signatures")
def test_parameters_have_numpys_names_and_order():
    for theirs, known in IMPLEMENTATIONS.items():
        if isinstance(theirs, np.ufunc):
            assert known.positional[theirs.nin :] in ((), ("out",)), theirs
            continue
        pairs = zip(*(inspect.signature(f).parameters.values() for f in (known.ours, theirs)))  # noqa: B905
        for ours, reference in pairs:
            if ours.kind is ours.KEYWORD_ONLY or theirs in (np.arange, np.clip):
                break
            if reference.kind is not ours.POSITIONAL_ONLY:
                assert ours.name == reference.name, theirs
                assert ours.kind in (reference.kind, ours.POSITIONAL_OR_KEYWORD), theirs


def test_functions_pickle_by_their_public_name():
    for function in sk.exp, sk.sum:
        assert pickle.loads(pickle.dumps(function)) is function
        assert function.__module__ == "sycl_kernels"


def test_the_stub_of_the_elementwise_functions_is_current():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "function_stub.py"))
    assert script["STUB"].read_text() == script["stub"](), "run scripts/function_stub.py"


@pytest.mark.parametrize(
    "call",
    [
        "np.ravel(x.T, 'K')",
        "np.ravel(x.T, 'A')",
        "np.ravel(x.T[::2], 'A')",
        "np.around(x > 2)",
        "np.std(x + 0j, dtype='c8')",
        "np.var(x.astype('i4'), dtype='i4')",
        "np.searchsorted(x[0], 2**70)",
        "np.linspace(x[0, :1], x[1, :1], 3)",
        "x == object()",
        "x != np.str_('a')",
    ],
)
def test_unusual_arguments_give_numpys_result(call):
    host = np.arange(6, dtype="float32").reshape(2, 3)
    ours, theirs = (eval(call, {"np": np, "x": x}) for x in (sk.asarray(host), host))
    np.testing.assert_array_equal(np.asarray(ours), theirs, strict=True)


def test_errors_say_what_is_lacking():
    x = sk.ones(3)
    with pytest.raises(ValueError, match="read-only copies on the host"):
        np.copyto(x, 2)
    with pytest.raises(TypeError, match="single numbers"):
        sk.linspace(x[:1], x[1:2], 3)
