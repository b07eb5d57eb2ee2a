"""The proof that a function does nothing but compute its result, and the same way each time.

Only such a function may be run on stand-ins, and then not run at all. It holds only listed
instructions, and everything that it can reach is listed too, or is another such function.
"""

import builtins
import cmath
import collections
import functools
import inspect
import math
import operator
import types
from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np

from sycl_kernels._fusion.bytecode import ATTRIBUTES, Read, Unproven, summarize
from sycl_kernels._fusion.tracing import TRACED_FUNCTIONS

_NUMPY_NUMBERS = [np.dtype(code).type for code in "?bBhHiIlLqQefdFD"]
_NUMBERS = {bool, int, float, complex, *_NUMPY_NUMBERS}
_CONSTANTS = {*_NUMBERS, str, range, type(None), *(type(np.dtype(t)) for t in _NUMPY_NUMBERS)}

# None of these has an effect, or can tell a stand-in from the real thing without its refusing.
_PURE_NAMES = {
    builtins: """abs all any bool complex dict divmod enumerate float int len list map max min pow
        range reversed round sorted str sum tuple zip NotImplementedError TypeError ValueError""",
    operator: """abs add and_ eq floordiv ge gt invert le lshift lt mod mul ne neg or_ pos pow
        rshift sub truediv xor""",
    functools: "reduce",
    np: "array asarray dtype finfo iinfo",
    math: " ".join(name for name in vars(math) if name[0] != "_" and name != "sumprod"),
    cmath: " ".join(name for name in vars(cmath) if name[0] != "_"),
}
_PURE = {
    id(value): value
    for value in (
        *(getattr(module, name) for module, names in _PURE_NAMES.items() for name in names.split()),
        *(value for value in vars(np).values() if isinstance(value, np.ufunc)),
        *_NUMPY_NUMBERS,
    )
}

# Reading an attribute through one of these runs no code of the user's.
_PLAIN_DESCRIPTORS = (
    types.FunctionType,
    types.MemberDescriptorType,
    staticmethod,
    type(vars(collections.namedtuple("Pair", "first"))["first"]),
)
_MOST_GUARDS = 1024
_MISSING = object()


class Wrapper:
    """A callable that does just what its `_function` does."""

    _function: Callable[..., Any]


class Proof:
    """Whether `function` is pure, for as long as `holds` says so.

    `library` is the name of the package of array functions, none of which has an effect.
    """

    def __init__(self, function: object, library: str) -> None:
        self.obstacle: str | None = None
        """What stands in the way of the proof, if anything does."""
        self.untraced: str | None = None
        """An array function that it may call and a kernel cannot hold. A trace is then good for
        a refusal, but not for a result."""
        self.literals: set[int] = set()
        """The ids of the constants that are written in the code."""
        self.reads_numbers = self.calls_sum = False
        self._library = f"{library}."
        self._guards: dict[object, tuple[Callable[[], object], object]] = {}
        self._seen: set[types.FunctionType] = set()
        self._holds_mutable = self._mutates = False
        try:
            if type(function) is types.FunctionType:
                self._admit_function(function, is_bound=True)
            else:
                self._admit(function, "the function")
            if self._holds_mutable and self._mutates:
                raise Unproven("`+=` or `append` beside a list or dict of its surroundings")
        except Unproven as error:
            self.obstacle = str(error)
        except RecursionError:
            self.obstacle = "a list or a dict that holds itself"
        self._checks = tuple(self._guards.values())

    def holds(self) -> bool:
        """Whether everything that was looked at is still the same object."""
        for read, value in self._checks:  # noqa: SIM110 (a generator is slower)
            if read() is not value:
                return False
        return True

    def _guard(self, read: Callable[..., Any], owner: object, *key: object) -> Any:
        """Reads a value now, and at each `holds`."""
        if len(self._guards) >= _MOST_GUARDS:
            raise Unproven(f"reading over {_MOST_GUARDS} values")
        reader = functools.partial(read, owner, *key)
        return self._guards.setdefault((read, id(owner), key), (reader, reader()))[1]

    def _admit(self, value: Any, name: str, *, only_items: bool = False) -> None:
        kind = type(value)
        self.reads_numbers |= kind in _NUMBERS
        self.calls_sum |= value is sum
        if kind in _CONSTANTS or id(value) in _PURE:
            return
        if kind in (tuple, list, dict):
            self._holds_mutable |= kind is not tuple and not only_items
            for item in self._items(value):
                self._admit(item, f"an item of {name}")
        elif kind is types.FunctionType and ATTRIBUTES.isdisjoint(vars(value)):
            self._admit_function(value)
        elif kind is functools.partial and not vars(value):
            self._admit((value.func, value.args), name)
            self._admit(value.keywords, name, only_items=True)
        elif issubclass(kind, Wrapper) and ATTRIBUTES.isdisjoint(vars(value)):
            self._admit(value._function, name)
        else:
            raise Unproven(f"{name} (of type {kind.__name__})")

    def _items(self, container: Any) -> list[Any]:
        if type(container) is tuple:
            return list(container)
        items = _flat(container)
        if len(items) > _MOST_GUARDS:
            raise Unproven(f"a {type(container).__name__} of {len(container)} items")
        self._guard(functools.partial(_still_holds, items), container)
        return items

    def _admit_function(self, function: types.FunctionType, *, is_bound: bool = False) -> None:
        """The defaults of one that `is_bound` reach it as arguments, so they may be anything."""
        # Unlike `__module__`, its globals are not copied by `functools.wraps`.
        home = str(function.__globals__.get("__name__"))
        if home.startswith(self._library):
            if function.__name__ not in TRACED_FUNCTIONS:
                self.untraced = function.__name__
            return
        if function in self._seen:
            return
        if "__signature__" in vars(function):
            raise Unproven(f"the signature of {function.__name__}")
        if not is_bound:
            self._seen.add(function)
        code = self._guard(getattr, function, "__code__")
        summary = summarize(code, frozenset(code.co_freevars))
        self._mutates |= summary.mutates
        self.literals.update(map(id, _literals(code.co_consts)))
        for name in ("__defaults__", "__kwdefaults__"):
            if getattr(function, name):  # Adding some changes no call that worked.
                defaults = self._items(self._guard(getattr, function, name))
                self._admit(() if is_bound else tuple(defaults), f"{code.co_name}'s defaults")
        for read in summary.reads:
            self._follow(self._variable(function, read), read)

    def _variable(self, function: types.FunctionType, read: Read) -> Any:
        if not read.is_global:
            cell = (function.__closure__ or ())[function.__code__.co_freevars.index(read.name)]
            return self._guard(_contents, cell)
        for names in (function.__globals__, cast(Any, function).__builtins__):
            if type(names) is not dict:
                raise Unproven(f"a namespace of type {type(names).__name__}")
            if (value := self._guard(dict.get, names, read.name, _MISSING)) is not _MISSING:
                break
        return value

    def _follow(self, value: Any, read: Read) -> None:
        """Admits what a chain such as `settings.model.rate` ends in, but not what it passes."""
        name = read.name
        for index, attribute in enumerate(read.attributes):
            is_whole = type(value) in _CONSTANTS or type(value) in (tuple, list, dict)
            if is_whole and ATTRIBUTES.issuperset(read.attributes[index:]):
                return self._admit(value, f"`{name}`")
            name = f"{name}.{attribute}"
            if not _is_plain_attribute(value, attribute):
                raise Unproven(f"`{name}` (which is computed or missing)")
            value = self._guard(getattr, value, attribute, _MISSING)
        if value is _MISSING:
            raise Unproven(f"`{name}` (which is not defined)")
        return self._admit(value, f"`{name}`", only_items=read.only_items)


def _still_holds(items: list[Any], container: Any) -> bool:
    now = _flat(container)
    return len(now) == len(items) and all(map(operator.is_, now, items))


def _flat(container: Any) -> list[Any]:
    return [*container, *container.values()] if type(container) is dict else [*container]


def _contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING


def _is_plain_attribute(owner: object, name: str) -> bool:
    if type(type(owner).__getattribute__) is not types.WrapperDescriptorType:
        return False
    found = inspect.getattr_static(owner, name, _MISSING)
    is_stored = type(found) in _PLAIN_DESCRIPTORS or not hasattr(type(found), "__get__")
    return found is not _MISSING and (is_stored or isinstance(owner, types.ModuleType))


def _literals(constants: tuple[Any, ...]) -> Iterator[object]:
    for constant in constants:
        if isinstance(constant, types.CodeType):
            yield from _literals(constant.co_consts)
        elif isinstance(constant, tuple):
            yield from _literals(constant)
        else:
            yield constant
