"""The one check that has to come before the native code's own."""

import operator
from typing import SupportsIndex

_LIMIT = 2**63


def as_integer(value: SupportsIndex, name: str, operation: str) -> int:
    """`value` as an int of 64 bits."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{operation}: expected an integer {name}, got {value!r}") from None
    if abs(number) >= _LIMIT:
        raise ValueError(f"{operation}: expected a small positive {name}, got {number}")
    return number
