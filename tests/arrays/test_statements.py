"""Statements that change an array must change what they do in NumPy, and nothing if they fail."""

import array
import collections
import random
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from arrays import assert_same, both

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

AS_IN_NUMPY = """
x[0, 0], x[2, 2] = x[2, 2], x[0, 0]
t = x[0, 1]; t += 1
t = x[0, 1, ...]; t += 1
x[0, 1] += 1
x[0, 1, True] = 5
v = x[0]; random.Random(1).shuffle(v)
for t in x[0]: t += 1
for row in x: row += 1
t = xp.unstack(x[0])[1]; t += 1
t = xp.squeeze(x[:1, :1]); t += 1
t = xp.flip(x[0, 0, ...]); t += 1
t = x[0, 0, ...].imag; t += 1
t = x[0, 0].real; t += 1
v = xp.ravel(x[0, ::2]); v += 1
v = xp.ravel(x[1:]); v += 1
v = x.real.conj(); v += 1
x.imag += 1
x.real *= 2
x.imag = [1, 2, 3]
x[1:].real.real -= 1
x[0, 0] = x[1:2, 1:2].reshape(())
"""


@pytest.mark.parametrize("statement", AS_IN_NUMPY.strip().splitlines())
def test_effect(statement):
    for namespace in sk, np:
        x, host = both((3, 3), "complex64")
        exec(statement, {"xp": namespace, "x": x, "random": random})
        exec(statement, {"xp": np, "x": host, "random": random})
        assert_same(x, host)


def test_a_transpose_can_be_changed_in_place():
    x, host = both((2, 3))
    x.T += sk.arange(2, dtype="float32")
    x.mT *= 2
    assert_same(x, (host + np.arange(2, dtype="float32")[:, None]) * 2)


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("x.imag += 1", ValueError),
        ("x.imag[0] = 1", ValueError),
        ("x.imag = 1", TypeError),
        ("x.real = 1j", TypeError),
        ("x.T = x", AttributeError),
        ("x += 0.5", TypeError),
        ("x[0] += sk.ones((2, 3), 'int8')", ValueError),
        ("x[x > 0] = 300", OverflowError),
        ("x[[0, 1]] = [[1, 2]]", ValueError),
        ("x[0] = [1, 2, 300]", OverflowError),
        ("x @= x[:, :2]", ValueError),
        ("sk.sum(x, 0, 'float32', x[0])", TypeError),
    ],
)
def test_a_failed_statement_has_no_effect(statement, error):
    x, host = both((3, 3), "int8")
    with pytest.raises(error):
        exec(statement, {"sk": sk, "x": x})
    assert_same(x, host)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("sk.searchsorted(x, 1, sorter=x[:2])", ValueError, r"sorter has shape \(2,\)"),
        ("sk.searchsorted(x, 1, sorter=[0, 1, 3])", ValueError, "outside 0 to 2"),
        ("sk.searchsorted(x, 1, sorter=[0, 1, -1])", ValueError, "outside 0 to 2"),
        ("sk.searchsorted(x, 1, sorter=x > 0)", TypeError, "integers, not bool"),
        ("sk.arange(4, dtype=bool)", TypeError, "4 booleans"),
        ("sk.linspace(0, 300, 3, dtype='uint8')", OverflowError, "0 to 300"),
        ("sk.linspace(0, 1, -1)", ValueError, "-1 values"),
        ("sk.repeat(x, [2**63 - 1, 2**63 - 1, 5])", ValueError, "add up"),
        ("sk.repeat(x, np.array([2**64 - 1, 1, 1], 'uint64'))", ValueError, "add up"),
        ("sk.repeat(x, [1, 2])", ValueError, "do not fit 3"),
        ("sk.tile(x, (-1, -1))", ValueError, "-1 times"),
        ("sk.roll(x, [[1]], 0)", ValueError, "flat"),
        ("sk.eye(2, k=0.5)", TypeError, "k must be an integer"),
        ("x.round(1.5)", TypeError, "decimals must be an integer"),
        ("x.argmax((0,))", TypeError, "integer"),
        ("sk.take(x, [0.5])", TypeError, "integers, not float"),
        ("sk.take_along_axis(x, x > 0)", IndexError, "integers, not bool"),
        ("sk.where(x, 1)", ValueError, "both x and y"),
        ("sk.clip(x, 0, a_min=1)", ValueError, "once"),
        ("x.view('>i8')", TypeError, "byte order"),
        ("x == Fraction(1)", TypeError, "asarray"),
        ("x != deque([0, 1, 2])", TypeError, "asarray"),
        ("x == array('q', [0, 1, 2])", TypeError, "asarray"),
    ],
)
def test_bad_input(call, error, message):
    names = {"Fraction": Fraction, "deque": collections.deque, "array": array.array}
    with pytest.raises(error, match=message):
        eval(call, {"sk": sk, "np": np, "x": sk.arange(3), **names})


def test_other_objects_decide_equality_themselves():
    x = sk.arange(3)
    assert (x == mock.ANY) is True and not (x == object()).any() and object() not in x
