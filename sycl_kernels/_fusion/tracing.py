"""Stand-ins for a function's arguments, which record what it does with them."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array import creation, elementwise, functions, statistics
from sycl_kernels._array.types import DType
from sycl_kernels._native import Array, Reduction

_OPERATORS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}
_COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
_UNARY = {"neg": "negative", "pos": "positive", "abs": "abs", "invert": "bitwise_invert"}
_NUMBERS = (int, float, complex, np.generic)


class Unfusable(Exception):
    """The function is valid, but only the separate operations give its exact result."""


class Value(NamedTuple):
    """A variable of the kernel."""

    name: str
    dtype: DType
    arrays: frozenset[int]
    """The places of the array arguments that it depends on."""


class Trace:
    """A kernel's statements, in C++, and the arguments that they read."""

    def __init__(self, arity: int, default_real: DType) -> None:
        self.arity, self.default_real = arity, default_real
        self.statements: dict[str, str] = {}
        self.arrays = frozenset[int]()
        self.scalars: list[tuple[int, DType]] = []
        self.derived: list[Any] = []
        """Formulas for more arguments: numbers that the host works out from the given ones."""

    def define(self, expression: str, dtype: DType, arrays: frozenset[int]) -> Value:
        self.arrays |= arrays
        name = self.statements.setdefault(expression, f"v{len(self.statements)}")
        return Value(name, dtype, arrays)

    def convert(self, value: Value, dtype: DType) -> Value:
        if value.dtype == dtype:
            return value
        return self.define(f"convert_each<{cpp_type(dtype)}>({value.name})", dtype, value.arrays)

    def operand(self, given: Any, dtype: DType) -> Value:
        if isinstance(given, Traced):
            return self.convert(given.value, dtype)
        if isinstance(given, Number):
            place = given.formula
            if not isinstance(place, int):
                self.derived.append(given.formula)
                place = self.arity + len(self.derived) - 1
            if (place, dtype) not in self.scalars:
                self.scalars.append((place, dtype))
            words = f"scalars[{self.scalars.index((place, dtype))}]"
        else:
            try:
                words = "Words{{{:#x}u, {:#x}u}}".format(*_native.fusion.encode(given, dtype))
            except OverflowError:
                raise Unfusable from None
        return self.define(f"spread<{cpp_type(dtype)}, Cursor>({words})", dtype, frozenset())


def cpp_type(dtype: DType) -> str:
    return f"Element<DType::{'bool_' if dtype.kind == 'b' else dtype.name}>"


def refuse(what: str, advice: str = "compute it outside the fused function") -> NoReturn:
    raise TypeError(f"fuse cannot trace {what}; {advice}")


class _StandIn:
    __array_ufunc__ = None

    def __bool__(self) -> NoReturn:
        refuse("a branch on the value of an argument", "choose with `where` instead")

    def _as_number(self) -> NoReturn:
        refuse("the conversion of an argument to a Python number")

    __float__ = __int__ = __index__ = __complex__ = _as_number

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse("NumPy's functions", "use those of sycl_kernels")

    def __getitem__(self, key: object) -> NoReturn:
        refuse("indexing", "pass the slice as an argument")

    def __setitem__(self, key: object, value: object) -> NoReturn:
        refuse("assignment to elements", "return the result of `where`")

    def __matmul__(self, other: object) -> NoReturn:
        refuse("matmul")

    def __len__(self) -> NoReturn:
        refuse("len")

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or not hasattr(Array, name):
            raise AttributeError(name)
        refuse(f"the attribute `{name}`")

    def _record(self, name: str, operands: tuple[Any, ...], out: object) -> "Traced":
        """The native elementwise functions call this on meeting a stand-in."""
        if out is not None:
            refuse("`out=`", "return the result")
        for item in operands:
            if isinstance(item, Reduced):
                refuse(f"{name} after a reduction", "a reduction must come last")
            if not isinstance(item, (_StandIn, *_NUMBERS)):
                refuse(f"this {type(item).__name__}", "pass arrays as arguments")
        arrays = [item for item in operands if isinstance(item, Traced)]
        if not arrays:
            raise TypeError(f"{name}: an operand must be an array; make one with asarray")
        trace = arrays[0].trace
        types = tuple(
            item.dtype if isinstance(item, Traced) else _example(item) for item in operands
        )
        dtype, result = _native.function_types(functions.INDEX[name], types, trace.default_real)
        kinds = {np.result_type(item).kind for item in types}
        if name in _COMPARISONS.values() and kinds <= set("iu") and dtype.kind == "f":
            raise Unfusable
        wanted = [np.dtype(bool) if name == "where" else dtype] + [dtype] * (len(operands) - 1)
        values = list(map(trace.operand, operands, wanted))
        call = f"evaluate_each<Function::{name}>({', '.join(value.name for value in values)})"
        depends = frozenset[int]().union(*(value.arrays for value in values))
        return Traced(trace, trace.define(call, result, depends))


class Number(_StandIn):
    """A number given as an argument, or one worked out from such numbers.

    Its formula is an argument's place, `["const", repr]` or `[operator, *formulas]`.
    """

    def __init__(self, formula: Any, example: Any) -> None:
        self.formula, self.example = formula, example

    def combine(self, name: str, *operands: Any) -> Any:
        if not all(type(item) in (Number, bool, int, float, complex) for item in operands):
            raise Unfusable
        formulas = [x.formula if isinstance(x, Number) else ["const", repr(x)] for x in operands]
        try:
            example = getattr(operator, f"__{name}__")(*map(_example, operands))
        except ArithmeticError:
            raise Unfusable from None
        return Number([name, *formulas], example)


def _example(number: Any) -> Any:
    return number.example if isinstance(number, Number) else number


def compile_formula(formula: Any) -> Callable[[tuple[Any, ...]], Any]:
    """A function from the arguments to the number."""
    if isinstance(formula, int):
        return operator.itemgetter(formula)
    if formula[0] == "const":
        constant = _parse_number(formula[1])
        return lambda _: constant
    function, parts = (
        getattr(operator, f"__{formula[0]}__"),
        list(map(compile_formula, formula[1:])),
    )
    return lambda args: function(*[part(args) for part in parts])


def _parse_number(text: str) -> complex:
    if text in ("True", "False"):
        return text == "True"
    return (
        int(text) if text.lstrip("-").isdigit() else complex(text) if "j" in text else float(text)
    )


class Traced(_StandIn):
    """An array."""

    def __init__(self, trace: Trace, value: Value, *, is_argument: bool = False) -> None:
        self.trace, self.value, self._is_argument = trace, value, is_argument

    @property
    def dtype(self) -> DType:
        return self.value.dtype

    def _convert(self, dtype: DType) -> "Traced":
        return Traced(self.trace, self.trace.convert(self.value, dtype))

    def _reduce(self, reduction: Reduction, axis: Any, keepdims: bool) -> "Reduced":
        if reduction in (Reduction.max, Reduction.min) and self.dtype.kind == "c":
            raise Unfusable
        return Reduced(self.value, reduction, axis, keepdims)

    def update(self, name: str, other: Any) -> "Traced":
        if self._is_argument:
            refuse("a change to an argument in place", "write `x = x + y` for `x += y`")
        result = self._record(name, (self, other), None)
        if not np.can_cast(result.dtype, self.dtype, "same_kind"):
            raise Unfusable
        self.value = self.trace.convert(result.value, self.dtype)
        return self


class Reduced(_StandIn):
    """The final reduction."""

    def __init__(self, value: Value, reduction: Reduction, axis: Any, keepdims: bool) -> None:
        self.value, self.reduction, self.keepdims = value, reduction, bool(keepdims)
        self.axis = None if axis is None else list(map(operator.index, np.array(axis, object).flat))
        self.dtype = value.dtype
        if reduction in (Reduction.sum, Reduction.prod):
            self.dtype = _native.fusion.accumulator_of(value.dtype)
        self.accumulator = self.dtype
        self.conversions: list[str] = []

    def _convert(self, dtype: DType) -> "Reduced":
        converted = Reduced(self.value, self.reduction, self.axis, self.keepdims)
        converted.dtype, converted.conversions = dtype, [*self.conversions, dtype.name]
        return converted

    def _reduce(self, *args: Any) -> NoReturn:
        refuse("a second reduction")


def _operator(short: str, name: str, *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: _StandIn, *other: Any) -> Any:
        operands = (*other, self) if reflected else (self, *other)
        if isinstance(self, Number) and not any(isinstance(x, Traced | Reduced) for x in other):
            return self.combine(short, *operands)
        return self._record(name, operands, None)

    return method


def _in_place(name: str) -> Callable[..., Any]:
    return lambda self, other: self.update(name, other)


for _short, _name in {**_OPERATORS, **_COMPARISONS, **_UNARY}.items():
    setattr(_StandIn, f"__{_short}__", _operator(_short, _name))
for _short, _name in _OPERATORS.items():
    setattr(_StandIn, f"__r{_short}__", _operator(_short, _name, reflected=True))
    setattr(Traced, f"__i{_short}__", _in_place(_name))
for _method in (statistics.sum, statistics.prod, statistics.max, statistics.min):
    setattr(_StandIn, _method.__name__, _method)
for _function in (creation.astype, elementwise.clip, functions.conj, functions.round):
    setattr(_StandIn, _function.__name__, _function)
