"""Writes the types of sk.exp and its kin, from the table that defines them."""

import re
import sys
from pathlib import Path

HEAD = """\
from sycl_kernels._array.types import Operand as _Operand
from sycl_kernels._native import Array as _Array

INDEX: dict[str, int]
"""

table, stub = map(Path, sys.argv[1:])
lines, public = [HEAD], []
for name, arity, doc in re.findall(r'ROW\((\w+), (\d),[^"]*"(.*?)"\)', table.read_text(), re.S):
    several = ", ".join(f"x{number}: _Operand" for number in range(1, int(arity) + 1))
    operands = "x: _Array" if arity == "1" else several
    lines.append(f"def {name}({operands}, /, *, out: _Array | None = None) -> _Array:\n    {doc!r}")
    if name != "clamp":  # which `clip` stands for
        public.append(name)
stub.write_text("\n".join([*lines, f"\n__all__ = {public}\n"]))
