"""What the host works out or checks at each call, written as plain data.

A formula is an argument's place, `["const", repr]`, `["value", number]`, `["exponent", formula]`,
`["covers", places, places]`, or `[operator, *formulas]`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np


def compile_formula(formula: Any) -> Callable[[tuple[Any, ...]], Any]:
    """A function of the arguments. It raises where the plain function would."""
    match formula:
        case int(place):
            return operator.itemgetter(place)
        case ["const", text]:
            return compile_formula(["value", _parse_number(text)])
        case ["value", number]:
            return lambda _: number
        case ["exponent", inner]:
            exponent = compile_formula(inner)
            return lambda args: _check_exponent(exponent(args))
        case ["covers", targets, others]:
            return lambda args: _check_update(args, targets, others)
    function = getattr(operator, f"__{formula[0]}__")
    parts = list(map(compile_formula, formula[1:]))
    return lambda args: function(*[part(args) for part in parts])


def _parse_number(text: str) -> complex:
    if text in ("True", "False"):
        return text == "True"
    return (
        int(text) if text.lstrip("-").isdigit() else complex(text) if "j" in text else float(text)
    )


def _check_exponent(exponent: int) -> None:
    if exponent < 0:
        raise ValueError("pow: an integer has no negative power; convert to a float with astype")


def _check_update(args: tuple[Any, ...], targets: list[int], others: list[int]) -> None:
    """In `t += y`, the shape of `t` cannot grow."""
    own = {args[place].shape for place in targets}
    added = {args[place].shape for place in others} - own
    if added and (whole := np.broadcast_shapes(*own, *added)) != (had := np.broadcast_shapes(*own)):
        raise ValueError(f"an update in place has a result of shape {whole} for a target of {had}")
