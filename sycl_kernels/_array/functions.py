"""A Python function for each row of the native table of elementwise functions."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sycl_kernels._array.types import Array, Operand
from sycl_kernels._native import FUNCTIONS, apply_binary, apply_ternary, apply_unary

INDEX = {name: index for index, (name, _, _) in enumerate(FUNCTIONS)}


def _wrap(name: str, arity: int, doc: str) -> Callable[..., Array]:
    index = INDEX[name]

    def unary(x: Array, /, *, out: Array | None = None) -> Array:
        return apply_unary(index, out, x)

    def binary(x1: Operand, x2: Operand, /, *, out: Array | None = None) -> Array:
        return apply_binary(index, out, x1, x2)

    def ternary(x1: Operand, x2: Operand, x3: Operand, /, *, out: Array | None = None) -> Array:
        return apply_ternary(index, out, x1, x2, x3)

    functions: tuple[Callable[..., Array], ...] = (unary, binary, ternary)
    function = functions[arity - 1]
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


globals().update({row[0]: _wrap(*row) for row in FUNCTIONS})

if TYPE_CHECKING:
    # Those that the package itself calls. Once installed, it has a stub made from the table.
    clamp = _wrap("clamp", 3, "")
    conj: Callable[..., Array] = clamp
    maximum = minimum = not_equal = round = sqrt = subtract = where = clamp
else:
    __all__ = [name for name in INDEX if name != "clamp"]  # which `clip` stands for
