"""What a command hands back for printing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Report(NamedTuple):
    data: object
    """Printed with `--json`."""
    text: str
    """Printed without it."""
    ok: bool = True
    """Decides the exit status."""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Plain columns, which suit a terminal and `grep` alike."""
    lines = [list(map(str, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
