"""Writes the types of sk.exp and its kin, from the built table. Run it after adding a row."""

from pathlib import Path

from sycl_kernels._array import functions
from sycl_kernels._native import FUNCTIONS

STUB = Path(functions.__file__).with_suffix(".pyi")
HEAD = """\
# Written by scripts/function_stub.py, from the table in detail/function_table.hpp.
# fmt: off
# ruff: noqa: E501, RUF022

from sycl_kernels._array.types import Array, Operand
"""


def stub() -> str:
    lines = [HEAD]
    for name, arity, _ in FUNCTIONS:
        several = ", ".join(f"x{number}: Operand" for number in range(1, arity + 1))
        operands = "x: Array" if arity == 1 else several
        lines.append(f"def {name}({operands}, /, out: Array | None = None) -> Array: ...")
    return "\n".join([*lines, f"\n__all__ = {functions.__all__}\n"])


if __name__ == "__main__":
    STUB.write_text(stub())
