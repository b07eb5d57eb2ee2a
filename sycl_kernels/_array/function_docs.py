"""The docstring of an elementwise function, from its row of the native table."""

import math
from typing import Any

import numpy as np

from sycl_kernels import _native

_TEMPLATE = """{summary}

    Args:
        {operands}
        out: An array to hold the result. It may overlap an operand.

    Returns:
        A new {result}, or `out`.

    Raises:
        TypeError: An operand is {refused}, or `out` cannot hold the result.
        ValueError: The shapes or devices do not fit together.

    Examples:
        >>> y = sk.{name}({arguments})
        >>> {shown}
        {values}
    """
_OPERANDS = {
    1: "x: An array of {}.",
    2: "x1: An array of {}.\n        x2: Another, to broadcast with it. Either may be a number.",
}
_KINDS = {"b": "booleans", "i": "integers", "f": "real floats", "c": "complex numbers"}

# An example takes the first operands whose results are all finite.
_FLOATS = [
    ([-1.5, 0.0, 2.5], [2.0, -1.0, 2.5]),
    ([0.5, 1.0, 4.0], [2.0, 3.0, 0.5]),
    ([-0.5, 0.0, 0.75], [1.0, 1.0, 1.0]),
    ([1.0, 2.0, 4.0], [1.0, 1.0, 1.0]),
]
_INTEGERS = [([6, 3, 0], [2, 3, 1])]
_SPECIAL = [([1.5, -math.inf, math.nan],)]


def docstring(index: int, name: str, summary: str, ufunc: np.ufunc) -> str:
    """`ufunc` is NumPy's function of that name, which works out the example's result."""
    kinds, result = _native.function_traits(index)
    *others, last = (text for kind, text in _KINDS.items() if kind in kinds)
    taken = f"{', '.join(others)} or {last}" if others else last
    if "i" not in kinds:
        taken += ". Integers become the default float"
    results = {
        "same": f"array of the {'dtype of `x`' if ufunc.nin == 1 else 'promoted dtype'}",
        "boolean": "boolean array",
        "magnitude": "array of the dtype of `x.real`",
    }
    numbers = _FLOATS if "f" in kinds else _INTEGERS
    operands, values = _example(ufunc, _SPECIAL if name.startswith("is") else numbers)
    rounded = [round(value, 3) if type(value) is float else value for value in values]
    return _TEMPLATE.format(
        summary=summary,
        operands=_OPERANDS[ufunc.nin].format(taken),
        result=results[result],
        refused="host data" if len(others) == 3 else "host data or of another kind",
        name=name,
        arguments=", ".join(f"sk.asarray({items})" for items in operands)
        .replace("inf", "sk.inf")
        .replace("nan", "sk.nan"),
        shown="y.tolist()" if rounded == values else "[round(value, 3) for value in y.tolist()]",
        values=rounded,
    )


def _example(ufunc: np.ufunc, candidates: list[Any]) -> tuple[Any, list[Any]]:
    with np.errstate(all="ignore"):
        for operands in candidates:
            values = ufunc(*operands[: ufunc.nin]).tolist()
            if all(map(math.isfinite, values)):
                break
    return operands[: ufunc.nin], values
