"""Reads a kernel source that is given as text or as a path."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from sycl_kernels._modules.image import StrPath

_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h", ".sycl")


class Source(NamedTuple):
    text: str
    """Begins with a #line directive, so that messages give the user's own name and lines."""
    folder: Path | None
    """Where its `#include "..."` look first."""


def read_source(given: StrPath) -> Source:
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"compile: the source is text or a path, not {type(given).__name__}")
    if isinstance(given, str) and not _names_a_file(given):
        return Source(_named("<source>", given), None)
    path = Path(given).expanduser().absolute()
    try:
        return Source(_named(str(path), path.read_text(encoding="utf-8")), path.parent)
    except UnicodeDecodeError as error:
        raise ValueError(f"compile: {path} is not UTF-8 ({error}); save it as UTF-8") from None


def _names_a_file(text: str) -> bool:
    return "\n" not in text and (text.lower().endswith(_SUFFIXES) or os.path.isfile(text))


def _named(name: str, text: str) -> str:
    without_mark = text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
    return f"#line 1 {json.dumps(name, ensure_ascii=False)}\n{without_mark}\n"
