"""Stand-ins for a function's arguments, which record what it does with them."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np

from sycl_kernels import _native
from sycl_kernels._native import Reduction

DType: TypeAlias = np.dtype[Any]

_INDEX = {row[0]: index for index, row in enumerate(_native.FUNCTIONS)}
_METHODS = ("astype", "clip", "conj", "max", "min", "prod", "round", "sum")
TRACED_FUNCTIONS = {*_INDEX, *_METHODS, "can_cast", "finfo", "iinfo", "isdtype", "result_type"}
"""The array functions that treat a stand-in as the real thing, or else refuse it."""
# These are much quicker with a second operand that the compiler knows.
_FOLDED = ("floor_divide", "pow", "remainder")
_LONGEST_FORMULA = 200
_COMPARISONS = {_native.OPERATORS[short] for short in ("eq", "ne", "lt", "le", "gt", "ge")}
_NUMBERS = (int, float, complex, np.generic)
REFUSAL = "fuse cannot trace"
"""How the message of each refusal begins, the native ones included."""


class Unfusable(Exception):
    """Only the plain function is sure to give its result, or its error."""


class Value(NamedTuple):
    """A variable of the kernel."""

    name: str
    dtype: DType
    arrays: frozenset[int]
    """The places of the array arguments that it depends on."""
    origin: int | None
    """The one among them whose kind of memory the separate operations would give it."""


class Trace:
    """A kernel's statements, in C++, and the arguments that they read.

    `is_fixed(number, is_folded)` says whether to compile a constant in. `may_add` is false where
    the built-in `sum` may be at work, which adds floats more exactly than `+` does.
    """

    def __init__(
        self,
        arity: int,
        default_real: DType,
        array: type,
        is_fixed: Callable[[object, bool], bool],
        *,
        may_add: bool,
    ) -> None:
        self.arity, self.default_real, self.array = arity, default_real, array
        self.is_fixed, self.may_add = is_fixed, may_add
        self.statements: dict[str, str] = {}
        self.arrays = frozenset[int]()
        self.scalars: list[tuple[int, DType]] = []
        self.derived: list[Any] = []
        """Formulas for more arguments: numbers that the host works out from the given ones."""
        self.checks: list[Any] = []
        """Formulas that matter only in that they may raise."""
        self.reductions = 0
        self._constants: dict[int, int] = {}

    def define(self, expression: str, dtype: DType, *operands: Value) -> Value:
        arrays = frozenset[int]().union(*(value.arrays for value in operands))
        origin = next((value.origin for value in operands if value.arrays), None)
        self.arrays |= arrays
        name = self.statements.setdefault(expression, f"v{len(self.statements)}")
        return Value(name, dtype, arrays, origin)

    def convert(self, value: Value, dtype: DType) -> Value:
        if value.dtype == dtype:
            return value
        return self.define(f"convert_each<{cpp_type(dtype)}>({value.name})", dtype, value)

    def operand(self, given: Any, dtype: DType, is_folded: bool) -> Value:
        if isinstance(given, Traced):
            return self.convert(given.value, dtype)
        if isinstance(given, Number) or not self.is_fixed(given, is_folded):
            scalar = self._place_of(given), dtype
            if scalar not in self.scalars:
                self.scalars.append(scalar)
            words = f"scalars[{self.scalars.index(scalar)}]"
        else:
            words = "Words{{{:#x}u, {:#x}u}}".format(*_native.fusion.encode(given, dtype))
        return self.define(f"spread<{cpp_type(dtype)}, Cursor>({words})", dtype)

    def drop_check(self, formula: Any) -> None:
        """For a formula that is now worked out anyway."""
        self.checks = [check for check in self.checks if check is not formula]

    def _place_of(self, given: Any) -> int:
        """Where the kernel finds a number: among the arguments, or the derived ones after them."""
        place = self.arity + len(self.derived)
        if not isinstance(given, Number):
            if self._constants.setdefault(id(given), place) == place:
                self.derived.append(["value", given])
            return self._constants[id(given)]
        if isinstance(given.formula, int):
            return given.formula
        self.drop_check(given.formula)
        self.derived.append(given.formula)
        return place


def cpp_type(dtype: DType) -> str:
    return f"Element<DType::{'bool_' if dtype.kind == 'b' else dtype.name}>"


def refuse(what: str, advice: str = "compute it outside the fused function") -> NoReturn:
    raise TypeError(f"{REFUSAL} {what}; {advice}")


class _StandIn:
    """Whatever one cannot answer as the real thing would, it raises."""

    __array_ufunc__ = None
    trace: Trace

    def _show(self, *args: Any) -> NoReturn:
        raise Unfusable("it formats or hashes an argument")

    __repr__ = __format__ = __hash__ = _show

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

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self.trace.array, name):
            raise AttributeError(name)
        if name in _METHODS and not isinstance(self, Number):
            return getattr(self.trace.array, name).__get__(self)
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
        trace = self.trace
        types = tuple(
            item.dtype if isinstance(item, Traced) else _example(item) for item in operands
        )
        dtype, result = _native.function_types(_INDEX[name], types, trace.default_real)
        kinds = {np.result_type(item).kind for item in types}
        if name in _COMPARISONS and kinds <= set("iu") and dtype.kind == "f":
            raise Unfusable("it compares integers that have no common type")
        if name == "pow" and dtype.kind in "iu":
            if isinstance(operands[1], Number):
                trace.checks.append(["exponent", operands[1].formula])
            elif not isinstance(operands[1], Traced) and operands[1] < 0:
                raise Unfusable("an integer has no negative power")
        if name.startswith("logical_") and len(arrays) < len(operands):
            dtype = np.dtype(bool)  # since an array's type might round a number to zero
        if name == "clamp" and _may_drop_bound(operands, dtype):
            raise Unfusable("the value of a bound decides whether `clip` uses it")
        wanted = [np.dtype(bool) if name == "where" else dtype] + [dtype] * (len(operands) - 1)
        folded = [False, name in _FOLDED, False]
        values = list(map(trace.operand, operands, wanted, folded))
        call = f"evaluate_each<Function::{name}>({', '.join(value.name for value in values)})"
        return Traced(trace, trace.define(call, result, *values))


class Number(_StandIn):
    """A number given as an argument, or one worked out from such numbers.

    Its `example` is always a 1, so that a trace depends on no argument's value. Only a power can
    then turn out to be of another type, which the kernel checks for.
    """

    def __init__(self, trace: Trace, formula: Any, kind: type, steps: int = 0) -> None:
        self.trace, self.formula, self.example, self.steps = trace, formula, kind(1), steps

    def combine(self, name: str, *operands: Any) -> "Number":
        if not all(type(item) in (Number, bool, int, float, complex) for item in operands):
            raise Unfusable("it combines a number argument with something that is no Python number")
        formulas = [x.formula if isinstance(x, Number) else ["const", repr(x)] for x in operands]
        steps = 1 + sum(x.steps for x in operands if isinstance(x, Number))
        kind = type(getattr(operator, f"__{name}__")(*map(_example, operands)))
        if steps > _LONGEST_FORMULA:
            raise Unfusable("it does too much arithmetic on its number arguments")
        if name == "add" and kind is not int and not self.trace.may_add:
            raise Unfusable("it may add its number arguments with `sum`")
        if issubclass(kind, np.generic) and "'pow'" in repr(formulas):
            raise Unfusable("the type of a NumPy scalar depends on a power's value")
        for part in formulas:
            self.trace.drop_check(part)
        self.trace.checks.append(formula := [name, *formulas])
        return Number(self.trace, formula, kind, steps)


def _may_drop_bound(operands: tuple[Any, ...], dtype: DType) -> bool:
    """`clip` ignores an int above an integer type's range, which shows in a wider result."""
    x, _, high = operands
    is_int = isinstance(high, Number) and type(high.example) is int
    return is_int and x.dtype.kind in "iu" and dtype != x.dtype


def _example(number: Any) -> Any:
    return number.example if isinstance(number, Number) else number


class Traced(_StandIn):
    """An array."""

    def __init__(self, trace: Trace, value: Value, *, is_argument: bool = False) -> None:
        self.trace, self.value, self.is_argument = trace, value, is_argument

    @property
    def dtype(self) -> DType:
        return self.value.dtype

    def _convert(self, dtype: DType) -> "Traced":
        return Traced(self.trace, self.trace.convert(self.value, dtype))

    def _reduce(self, reduction: Reduction, axis: Any, keepdims: bool) -> "Reduced":
        if reduction in (Reduction.max, Reduction.min) and self.dtype.kind == "c":
            raise Unfusable("complex numbers have no order")
        self.trace.reductions += 1
        return Reduced(self.trace, self.value, reduction, axis, keepdims)

    def update(self, name: str, other: Any) -> "Traced":
        if self.is_argument:
            refuse("a change to an argument in place", "write `x = x + y` for `x += y`")
        result = self._record(name, (self, other), None)
        if not np.can_cast(result.dtype, self.dtype, "same_kind"):
            raise Unfusable(f"an array of {self.dtype} cannot hold {result.dtype}")
        if added := result.value.arrays - self.value.arrays:
            self.trace.checks.append(["covers", sorted(self.value.arrays), sorted(added)])
        self.value = self.trace.convert(result.value, self.dtype)
        return self


class Reduced(_StandIn):
    """The final reduction."""

    def __init__(
        self, trace: Trace, value: Value, reduction: Reduction, axis: Any, keepdims: bool
    ) -> None:
        self.trace, self.value = trace, value
        self.reduction, self.keepdims = reduction, bool(keepdims)
        axes = axis if isinstance(axis, tuple | list | range) else [axis]
        self.axis = None if axis is None else list(map(operator.index, axes))
        self.dtype = value.dtype
        if reduction in (Reduction.sum, Reduction.prod):
            self.dtype = _native.fusion.accumulator_of(value.dtype)
        self.accumulator = self.dtype
        self.conversions: list[str] = []

    def _convert(self, dtype: DType) -> "Reduced":
        converted = Reduced(self.trace, self.value, self.reduction, self.axis, self.keepdims)
        converted.dtype, converted.conversions = dtype, [*self.conversions, dtype.name]
        return converted

    def _reduce(self, *args: Any) -> NoReturn:
        refuse("a second reduction")


def _operator(short: str, name: str, *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: _StandIn, *other: Any) -> Any:
        if len(other) > 1:
            raise Unfusable("it takes a power with a modulus")
        operands = (*other, self) if reflected else (self, *other)
        if isinstance(self, Number) and not any(isinstance(x, Traced | Reduced) for x in other):
            return self.combine(short, *operands)
        return self._record(name, operands, None)

    return method


def _in_place(name: str) -> Callable[..., Any]:
    return lambda self, other: self.update(name, other)


for _short, _name in _native.OPERATORS.items():
    setattr(_StandIn, f"__{_short}__", _operator(_short, _name))
    if hasattr(_native.Array, f"__i{_short}__"):
        setattr(_StandIn, f"__r{_short}__", _operator(_short, _name, reflected=True))
        setattr(Traced, f"__i{_short}__", _in_place(_name))
