"""A Python function for each row of the native table of elementwise functions.

Type checkers read functions.pyi, which scripts/function_stub.py writes from the same table.
"""

from collections.abc import Callable

import numpy as np

from sycl_kernels._array.function_docs import docstring
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, Operand
from sycl_kernels._native import FUNCTIONS, apply_binary, apply_ternary, apply_unary

# The rows that are only the core of a public function: `clip`, `round` and `where`.
INTERNAL = ("clamp", "round", "where")


def _define(index: int, name: str, arity: int, summary: str) -> Callable[..., Array]:
    def unary(x: Array, /, out: Array | None = None) -> Array:
        return apply_unary(index, out, x)

    def binary(x1: Operand, x2: Operand, /, out: Array | None = None) -> Array:
        return apply_binary(index, out, x1, x2)

    def ternary(x1: Operand, x2: Operand, x3: Operand, /, out: Array | None = None) -> Array:
        return apply_ternary(index, out, x1, x2, x3)

    functions: tuple[Callable[..., Array], ...] = (unary, binary, ternary)
    function = functions[arity - 1]
    function.__code__ = function.__code__.replace(co_name=name, co_qualname=name)  # for tracebacks
    function.__name__ = function.__qualname__ = name
    if name in INTERNAL:
        return function
    ufunc = getattr(np, name)  # NumPy has each of the standard's names
    function.__doc__ = docstring(index, name, summary, ufunc)
    # NumPy's reciprocal of integers is another function, which mathematics/arithmetic.py defines.
    return function if name == "reciprocal" else implements(ufunc)(function)


globals().update({row[0]: _define(index, *row) for index, row in enumerate(FUNCTIONS)})

__all__ = [name for name, _, _ in FUNCTIONS if name not in INTERNAL]
