"""Compiles our declarations of a library's functions beside its own header."""

import subprocess
from pathlib import Path

import processes
import pytest

# Two functions match if their types do, once ours are renamed and `const` is dropped.
SIGNATURES = """
#include <tuple>
template <class T> struct Plain { using type = T; };
template <class T> using plain = typename Plain<std::remove_const_t<T>>::type;
template <class T> struct Plain<T*> { using type = plain<T>*; };
template <class T> struct Plain<T&> { using type = plain<T>*; };
template <> struct Plain<long long> { using type = long; };
template <class Result, class... Parameters>
std::tuple<plain<Result>, plain<Parameters>...> signature(Result (*)(Parameters...));
template <class Result, class... Parameters>
std::tuple<plain<Result>, plain<Parameters>...>* signature(Result (*)(Parameters..., ...));
template <class Ours, class Theirs> constexpr bool matches = std::is_same_v<Ours, Theirs>;
"""


def renaming(ours, theirs):
    return f"template <> struct Plain<{ours}> {{ using type = {theirs}; }};"


def matching(ours, theirs):
    both = f"decltype(signature({ours})), decltype(signature({theirs}))"
    return f'static_assert(matches<{both}>, "{theirs}");'


def folder_of(header, *roots):
    for folder in (Path(root, "include") for root in roots if root):
        if (folder / header).exists():
            return folder
    return pytest.skip(f"needs {header}")


def compile_only(lines, *folders):
    command = ["c++", "-std=c++20", "-fsyntax-only", "-w", "-x", "c++", "-"]
    command += [f"-idirafter{folder}" for folder in folders]
    environment = processes.environment(LD_PRELOAD=None)
    program = "\n".join(lines)
    done = subprocess.run(command, input=program, text=True, capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
