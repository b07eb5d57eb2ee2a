"""The paths that a compilation depends on: what it read, and where it may have looked in vain.

A path too many costs a glance at each use of the cache, so every doubtful word counts as one.
"""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sycl_kernels.toolchain import Compiler

_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH")
_MORE_OPTIONS = ("CCC_OVERRIDE_OPTIONS", "__INTEL_PRE_CFLAGS", "__INTEL_POST_CFLAGS")
_OTHERS = ("ICPXCFG", "CLANG_NO_DEFAULT_CONFIG", "SOURCE_DATE_EPOCH", "LD_RUN_PATH", "LDEMULATION")
SETTINGS = (*_SEARCH_PATHS, *_MORE_OPTIONS, *_OTHERS)
"""The environment variables that the compiler and the linker read."""

_JOINED_TO_A_PATH = re.compile(r"^(@|-[BILT]|-i(dirafter|macros|nclude|quote|sysroot|system))")
_DIRECTIVE = r"(?:#\s*(?:include|embed)(?:_next)?\b|__has_(?:include|embed)(?:_next)?\s*\()\s*"
_INCLUDE = re.compile(_DIRECTIVE + r"""([<"])([^>"\n]+)""")
_INCLUDE_BY_MACRO = re.compile(_DIRECTIVE + r"[A-Za-z_]")
_ANY_NAME = re.compile(r"""[<"]([\w./+-]+)[>"]""")
_LARGEST_SCRIPT = 2**16


class Inputs(NamedTuple):
    paths: set[str]
    """Spelled as the compiler saw them, so a relative one follows the working directory."""
    of_compiler: set[str]
    """Its configuration files, and those of its own that they name."""


def find(
    compiler: Compiler, source: Path, options: Sequence[str], listings: Iterable[Path]
) -> Inputs:
    """`listings` are the compiler's lists of the headers that it included."""
    configurations = {str(path) for path in compiler.path.parent.glob("*.cfg")}
    words = list(_words(_with_surroundings(options), set()))
    named = {path for word in words for path in _paths_in(word)}
    configured = list(_words((f"@{file}" for file in configurations), set()))
    for path in {path for word in configured for path in _paths_in(word)} - named:
        is_own = Path(path).resolve().is_relative_to(compiler.prefix) and os.path.isabs(path)
        (configurations if is_own else named).add(path)
    words += configured
    named |= {
        folder or "."
        for name in _SEARCH_PATHS
        if os.environ.get(name)
        for folder in os.environ[name].split(os.pathsep)
    }
    ignored = (*compiler.own_folders, str(source.parent))
    folders = {path for path in named if os.path.isdir(path)} | {"/usr/local/include"}

    headers = {header for listing in listings for header in _headers(listing)}
    users = {header for header in headers if not header.startswith(ignored)}
    paths = named | users
    sought = {path for path in named if not os.path.isabs(path)} | set(_libraries(words))
    for header in (str(source), *headers):
        text, beside = _text(header), os.path.dirname(header) or "."
        for bracket, name in _INCLUDE.findall(text):
            sought.add(name)
            if bracket == '"' and not header.startswith(ignored):
                paths.add(_first_missing(beside, name))
        if not header.startswith(compiler.own_folders) and _INCLUDE_BY_MACRO.search(text):
            folders.add(beside)
            texts = [*words, _text(str(source)), *map(_text, users)]
            sought.update(_ANY_NAME.findall("\n".join(texts)))
    folders = {folder for folder in folders if not f"{folder}/".startswith(ignored)}
    # A name that a macro put together shows only in the path that it led to.
    sought |= {h[len(f) :].lstrip("/") for f in folders for h in users if h.startswith(f"{f}/")}
    paths |= {_first_missing(folder, name) for folder in folders for name in sought}
    paths |= {member for path in paths - headers for member in _members(path)}
    return Inputs({path for path in paths if not os.path.isdir(path)}, configurations)


def _with_surroundings(options: Sequence[str]) -> list[str]:
    files = filter(None, [os.environ.get("ICPXCFG")])
    more = " ".join(os.environ.get(name, "") for name in _MORE_OPTIONS)
    return [*options, *(f"@{file}" for file in files), *(w.lstrip("+^") for w in _split(more))]


def _words(options: Iterable[str], seen: set[str], folder: str = "") -> Iterator[str]:
    """The options, with those in the files of options that they name."""
    previous = ""
    for option in options:
        for word in option.split(",") if re.match(r"-W[alp],", option) else [option]:
            word = word.replace("<CFGDIR>", folder)
            yield word
            name = word.removeprefix("@").removeprefix("--config=")
            if name != word or previous == "--config":
                # Depending on the tool, a nested file is found from here or beside its parent.
                for file in {name, os.path.join(folder, name)} - seen:
                    seen.add(file)
                    yield file
                    yield from _words(_split(_text(file)), seen, os.path.dirname(file))
            previous = word


def _split(text: str) -> list[str]:
    uncommented = re.sub(r"(?m)^\s*#.*", "", text).replace("\\\n", "")
    try:
        return shlex.split(uncommented)
    except ValueError:  # The compiler forgives an open quote.
        return uncommented.split()


def _paths_in(word: str) -> set[str]:
    if word.startswith("-D"):
        return set()
    parts = {word, _JOINED_TO_A_PATH.sub("", word), word.partition("=")[2]}
    return {part for part in parts if part and part[0] not in "-@" and "\0" not in part}


def _libraries(words: Sequence[str]) -> Iterator[str]:
    for name in re.findall(r"(?m)^(?:-l|--library[=\n])\n?(.+)", "\n".join(words)):
        yield from [name[1:]] if name[0] == ":" else [f"lib{name}.so", f"lib{name}.a"]


def _members(path: str) -> list[str]:
    """The files that a thin archive or a linker script only points to."""
    if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_SCRIPT:
        return []
    text = _text(path)
    if text.startswith("!<thin>"):
        names = re.findall(r"([^\s\0]+)/\n", text)
    else:
        names = " ".join(re.findall(r"\b(?:INPUT|GROUP)\s*\(([^)\0]*)", text)).split()
    return [*names, *(os.path.join(os.path.dirname(path), name) for name in names)]


def _headers(listing: Path) -> set[str]:
    # clang writes the paths as C strings, less the outer quotes.
    return set(_text(str(listing)).replace('\\"', '"').replace("\\\\", "\\").splitlines())


def _text(path: str) -> str:
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
    return os.fsdecode(Path(path).read_bytes()) if is_readable else ""


def _first_missing(folder: str, name: str) -> str:
    """`folder/name`, or the part of it that is not there, which stands for all below it."""
    path = folder
    for part in ("", *Path(name).parts):
        path = os.path.join(path, part) if part else path
        if not os.path.exists(path):
            break
    return path
