"""What a function reads besides its arguments. A trace holds only while that stays the same."""

import functools
import types
from collections.abc import Callable

import numpy as np

_IMMUTABLE = (int, float, complex, str, range, type(None), np.generic, np.dtype, np.ufunc)
_CONSTANT_MODULES = ("sycl_kernels", "numpy", "math", "cmath", "operator", "_operator", "builtins")


class Surroundings:
    """The globals and closure cells of a function and of those that it calls, as they are now."""

    def __init__(self, function: object) -> None:
        self._bindings: list[tuple[Callable[[], object], object]] = []
        self._seen: set[types.FunctionType] = set()
        self._may_change_unseen = False
        self._visit(function)

    def are_surely_unchanged(self) -> bool:
        for read, value in self._bindings:
            if read() is not value:
                return False
        return not self._may_change_unseen

    def _visit(self, value: object) -> None:
        if isinstance(value, _IMMUTABLE) or _is_constant_code(value):
            return
        if isinstance(value, tuple):
            for item in value:
                self._visit(item)
        elif isinstance(value, types.FunctionType):
            self._visit_function(value)
        elif hasattr(value, "is_fused"):
            self._visit(vars(value)["__wrapped__"])
        else:
            self._may_change_unseen = True  # a list or an object, say

    def _visit_function(self, function: types.FunctionType) -> None:
        if function in self._seen:
            return
        self._seen.add(function)
        names = _global_names(function.__code__) & function.__globals__.keys()
        readers: list[Callable[[], object]] = [
            *(functools.partial(function.__globals__.get, name) for name in names),
            *(functools.partial(_contents, cell) for cell in function.__closure__ or ()),
        ]
        for read in readers:
            self._bindings.append((read, value := read()))
            self._visit(value)
        self._visit((*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()))


def _is_constant_code(value: object) -> bool:
    if isinstance(value, types.ModuleType):
        return value.__name__ in _CONSTANT_MODULES
    is_code = isinstance(value, types.FunctionType | types.BuiltinFunctionType | type)
    return is_code and (value.__module__ or "").partition(".")[0] in _CONSTANT_MODULES


def _contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # not yet assigned
        return None


def _global_names(code: types.CodeType) -> set[str]:
    inner = (item for item in code.co_consts if isinstance(item, types.CodeType))
    return set(code.co_names).union(*map(_global_names, inner))
