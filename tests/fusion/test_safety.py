"""A fused function does what the plain one does, whatever it reads and however that changes.

Few kernels are compiled: numbers from the surroundings are parameters, so many functions share one.
"""

import functools
import math
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from arrays import assert_same

import sycl_kernels as sk
from sycl_kernels import toolchain

pytestmark = pytest.mark.usefixtures("device")


@pytest.fixture(autouse=True)
def compiler():
    if not toolchain.has_toolchain(sk.kernels.choose_targets()):
        pytest.skip("there is no compiler here")


@pytest.fixture
def compilations(monkeypatch):
    """Has an entry for each time that a kernel is sought, which then finds no compiler."""
    sought = []
    monkeypatch.setattr(toolchain, "has_toolchain", lambda targets: sought.append(targets))
    return sought


def array(dtype="float64"):
    if dtype in ("float64", "complex128") and not sk.current_device().sycl_device.has_aspect_fp64:
        pytest.skip("the device has no float64")
    return sk.asarray(np.array([1, 2, 3]).astype(dtype))


def outcome(function, *args, **kwargs):
    try:
        result = function(*args, **kwargs)
    except Exception as error:
        return type(error), str(error)
    return result.dtype, result.shape, result.usm_type, sk.asnumpy(result).tobytes()


def assert_plain(fused, *args, **kwargs):
    assert outcome(fused, *args, **kwargs) == outcome(fused.__wrapped__, *args, **kwargs)


def program(text):
    """A namespace of its own, in which `text` has run."""
    space = {"sk": sk, "np": np, "math": math, "functools": functools, "Bag": SimpleNamespace}
    exec(text, space)
    return space


# The program, and a statement that gives it the value `v`. Each is `x * v`.
FUSED = {
    "global": ("def f(x): return x * lr", "lr = v"),
    "closure": (
        "def make(lr):\n def f(x): return x * lr\n return f\nf = make(0)",
        "f.__closure__[0].cell_contents = v",
    ),
    "attribute": ("s = Bag(a=Bag())\ndef f(x): return x * s.a.lr", "s.a.lr = v"),
    "replaced object": ("def f(x): return x * s.lr", "s = Bag(lr=v)"),
    "class attribute": ("class S: pass\ns = S()\ndef f(x): return x * s.lr", "S.lr = v"),
    "function attribute": ("def f(x): return x * f.lr", "f.lr = v"),
    "module": ("m = type(sk)('numpy')\ndef f(x): return x * m.lr", "m.lr = v"),
    "list": ("a = [0]\ndef f(x): return x * a[0]", "a[0] = v"),
    "dict": ("a = {}\ndef f(x): return x * a.get('lr')", "a['lr'] = v"),
    "list in a tuple": ("a = ([0],)\ndef f(x): return x * a[0][0]", "a[0][0] = v"),
    "helper's global": ("def g(x): return x * lr\ndef f(x): return g(x)", "lr = v"),
    "fused helper": ("g = sk.fuse(lambda x: x * lr)\ndef f(x): return g(x)", "lr = v"),
    "disguised helper": (
        "g = functools.wraps(sk.exp)(lambda x: x * lr)\ndef f(x): return g(x)",
        "lr = v",
    ),
    "comprehension": ("def f(x): return [x * lr for _ in range(1)][0]", "lr = v"),
    "shadowed builtin": ("def f(x): return x * abs", "abs = v"),
    "default": ("def g(x, a=0): return x * a\ndef f(x): return g(x)", "g.__defaults__ = v,"),
    "keyword default": (
        "def g(x, *, a=0): return x * a\ndef f(x): return g(x)",
        "g.__kwdefaults__['a'] = v",
    ),
    "own default": ("def f(x, a=0): return x * a", "f.__defaults__ = v,"),
    "partial": (
        "g = functools.partial(lambda x, a: x * a, a=0)\ndef f(x): return g(x)",
        "g.keywords['a'] = v",
    ),
    "code": (
        "def g(x): pass\ndef f(x): return g(x)",
        "globals()[f'v{id(v)}'] = v; g.__code__ = eval(f'lambda x: x * v{id(v)}').__code__",
    ),
}
PLAIN = {
    "globals()": ("def f(x): return x * globals()['lr']", "lr = v"),
    "eval": ("def f(x): return x * eval('lr')", "lr = v"),
    "getattr": ("s = Bag()\ndef f(x): return x * getattr(s, 'lr')", "s.lr = v"),
    "import": ("def f(x):\n import settings\n return x * settings.lr", "settings.lr = v"),
    "property": ("class S:\n a = property(lambda _: lr)\ns = S()\nf = lambda x: x * s.a", "lr = v"),
    "held object": ("s = Bag()\ndef f(x):\n t = s\n return x * t.max", "s.max = v"),
    "either object": (
        "s = t = Bag()\ndef f(x): return [x * (s if len('a') else t).max][0]",
        "s.max = v",
    ),
    "held function": ("g = lambda: 0\ndef f(x):\n h = g\n return x * h.max", "g.max = v"),
    "NumPy array": ("def f(x): return x * a[0]", "a = np.array([v])"),
    "device array": ("def f(x): return x * a", "a = sk.asarray(v)"),
}
VALUES = {"float64": [0.1, 1 / 3, -0.0, 0.1], "complex128": [0.1 + 2j, 1j / 3, 0.1 - 2j]}


@pytest.mark.parametrize("dtype", VALUES)
@pytest.mark.parametrize("name", FUSED | PLAIN)
def test_changed_surroundings_are_seen(name, dtype, monkeypatch):
    text, change = (FUSED | PLAIN)[name]
    space, x = program(text), array(dtype)
    monkeypatch.setitem(sys.modules, "settings", space.setdefault("settings", ModuleType("s")))
    function = sk.fuse(space["f"])
    for space["v"] in VALUES[dtype]:
        exec(change, space)
        for _ in range(2):
            assert_same(function(x), np.array([1, 2, 3], dtype) * space["v"])
        assert function.is_fused(x) == (name in FUSED)


def test_a_number_that_keeps_changing_needs_one_kernel(compilations):
    space, x = program("lr = 0.5\ndef f(x): return x * (lr / 2) + 987"), array("float32")
    function = sk.fuse(space["f"])
    for space["lr"] in np.linspace(1, 2, 50).tolist():
        assert_plain(function, x)
    assert len(compilations) == 1


def test_a_structure_that_keeps_changing_needs_a_few(compilations):
    space, x = program("def f(x):\n for _ in range(n): x = x + 986\n return x"), array("int16")
    function = sk.fuse(space["f"])
    for space["n"] in range(1, 30):
        assert_plain(function, x)
    assert len(compilations) == 4


@pytest.mark.parametrize(
    "statement",
    [
        "log.append(1)",
        "a = log; a += [1]",
        "a = [log]; a[0] += [1]",
        "list(map(log.append, [1]))",
        "log[len(log):] = [1]",
        "helper()",
        "global log; log = [*log, 1]",
        "Bag.__init__(note, **{str(len(log)): log.append(1)})",
    ],
)
def test_a_side_effect_happens_once_a_call(statement):
    head = "log, note = [], Bag()\ndef helper(a=log): a += [1]"
    space, x = program(f"{head}\ndef f(x):\n {statement}\n return x * lr"), array()
    space["lr"], function = 0.1, sk.fuse(space["f"])
    function.is_fused(x)
    for calls in range(1, 4):
        function(x)
        assert space["log"] == [1] * calls


def test_a_counter_in_a_closure_and_random_draws():
    count, x = 0, array()

    def counted(x):
        nonlocal count
        count += 1
        return x * count

    function = sk.fuse(counted)
    assert [function(x).tolist()[0] for _ in range(3)] == [1, 2, 3]
    function = sk.fuse(lambda x: x * np.random.random())
    np.random.seed(0)
    assert [function(x).tolist()[0] for _ in range(3)] == list(np.random.RandomState(0).rand(3))


@pytest.mark.parametrize(
    "body",
    [
        *(
            f"return x * (lr if {question} else -lr)"
            for question in (
                "isinstance(p, float)",
                "isinstance(x, sk.Array)",
                "type(p) is float",
                "p.__class__ == float",
                "hasattr(p, 'hex')",
                "x is y",
                "(p > 0) is True",
                "x is (y if lr else None)",
                "p in {1.0, 2.0}",
                "{1.0: True}.get(p)",
                "f'{p}' == '1.0'",
                "'%s' % p == '1.0'",
                "str([p]) == '[1.0]'",
                "np.isscalar(p)",
                "is_float(p)",
            )
        ),
        "match p:\n  case float(): return x * lr\n return x * -lr",
        "try: return x * (lr if p > 0 else 0.0)\n except TypeError: return x * -lr",
        "return x * sum([1e100, p, -1e100])",
        "return x * x.value",
        "return pow(x, 2, 5)",
    ],
)
def test_stand_ins_cannot_be_told_from_the_arguments(body):
    space = program(f"lr = 0.1\nis_float = lambda p: type(p) == float\ndef f(x, y, p):\n {body}")
    x = array()
    assert_plain(sk.fuse(space["f"]), x, x, 1.0)


def test_a_positional_argument_is_not_taken_for_a_keyword():
    function, x = sk.fuse(lambda x, *terms, scale=0.1: x * (terms or [scale])[-1]), array()
    for args, options in [((), {}), ((5.0,), {}), ((), {"scale": 3.0})] * 2:
        assert_plain(function, x, *args, **options)
    function = sk.fuse(lambda x, *, scale=0.1: x * scale)
    for args in (), (5.0,):
        assert_plain(function, x, *args)


def test_a_subclass_keeps_its_own_arithmetic():
    class Odd(float):
        def __mul__(self, other):
            return -other

    function = sk.fuse(lambda x, p: p * x)
    for p in 2.0, Odd(2):
        assert_plain(function, array(), p)


@pytest.mark.parametrize(
    ("text", "dtype", "numbers"),
    [
        ("x * 2**p", "int64", [-1, 1, -2, 62, 63, 1]),
        ("x ** p", "int64", [-1, 2, -1, 0]),
        ("x * p**0.5", "float64", [-4.0, 4.0, -4.0]),
        ("x * (1 / p)", "float64", [0.0, 2.0, 0.0, np.float64(4), True]),
        ("[1 / p, x * p][1]", "float64", [2.0, 0.0]),
        ("x * ((p > 0) + (p > 1))", "int64", [2, 1, True]),
    ],
)
def test_types_and_errors_that_depend_on_a_value(text, dtype, numbers):
    function, x = sk.fuse(program(f"f = lambda x, p: {text}")["f"]), array(dtype)
    for p in numbers:
        assert_plain(function, x, p)
    assert function.is_fused(x, numbers[0])


def test_what_only_the_plain_function_gets_right(compilations):
    x = array("int32")
    for text in [
        "x ** -1",
        "x + 981 * float(sk.ones(()))",
        "x.clip(3e9, p + 2**31 + 9)",
        "[x.sum(axis=3), x + 985][1]",
        "x * (q * 2**p)",
        "x * functools.reduce(lambda a, _: a * a + 1, range(99), p * 0.0)",
    ]:
        function = sk.fuse(program(f"f = lambda x, p, q: {text}")["f"])
        assert_plain(function, x, -1, np.int8(3))
    assert sk.fuse(lambda x: (x, x + 984))(x)[0] is x
    first, second = sk.fuse(lambda x: [x + 983] * 2)(x)
    assert first is second
    assert not compilations


def test_an_update_in_place_cannot_grow():
    def update(x, y):
        t = -x
        t *= y
        return t

    function, x = sk.fuse(update), array("int8")
    for y in x, sk.stack([x, x]), x[:1]:
        assert_plain(function, x, y)


def test_a_result_is_in_the_memory_of_its_first_operand(compilations):
    x, shared = array("int8"), sk.ones(3, dtype=sk.int8, usm_type="shared")
    for args, sought in [((x, shared), 0), ((x, x), 1)]:
        assert_plain(sk.fuse(lambda x, y: y * 98 + x), *args)
        assert len(compilations) == sought


def test_ordinary_functions_are_still_traced(compilations):
    space = program("""
COEFFICIENTS, KIND = [0.5, 0.25], sk.float32
def horner(x):
    total = x * 0
    for c in COEFFICIENTS:
        total *= x
        total += c
    return total
def gelu(x, exact=False):
    assert x.dtype.kind == "f", f"not {x.dtype}"
    if exact or x is None:
        raise ValueError("no")
    return 0.5 * x * (1 + sk.tanh(math.sqrt(2 / sk.pi) * (x + np.float32(0.044715) * x**3)))
def powers(x, scale=2.0):
    results = []
    for i, y in enumerate(x**k for k in (2, 3)):
        results.append(y.astype(KIND).clip(sk.finfo(x.dtype).eps, scale) / np.sqrt(i + 2.0))
    return tuple(results)
def total(x):
    return sum(map(sk.square, [x, x + 982])).sum()
""")
    for count, name in enumerate(["horner", "gelu", "powers", "total"], 1):
        sk.fuse(space[name]).is_fused(array("float32"))
        assert len(compilations) == count, name


def test_build_says_what_is_in_the_way():
    with pytest.raises(ValueError, match=r"`print` .* is not known to be pure"):
        sk.fuse(lambda x: print() or x + 1).build(sk.float32)
