"""Checks the stubs of `sycl_kernels._native` against the built module, with mypy's stubtest.

stubtest cannot read nanobind's functions, so each is first wrapped in a Python function with the
same parameters. That checks their names, kinds and defaults, but not their types.
"""

import inspect
import re
import string
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from mypy import stubtest

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from sycl_kernels import _native  # noqa: E402


def signature_of(function):
    """That of the last overload. nanobind writes a default as a backslash and its number."""
    text, _, defaults = function.__nb_signature__[-1]
    text = re.sub(r"\\=?(\d+)", r"defaults[\1]", text)
    # Unnamed parameters are arg0, arg1 and so on, and stubtest lets one letter match any name.
    letters = iter(string.ascii_uppercase)
    text = re.sub(r"\barg\d*(?=:)", lambda _: next(letters), text)
    scope = {"defaults": defaults}
    exec(f"from __future__ import annotations\n{text}: ...", scope)
    return inspect.signature(scope[function.__name__])


def readable(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    wrapper.__signature__ = signature_of(function)
    return wrapper


def make_readable(owner):
    """Wraps the functions of a module or class, and yields the classes within it."""
    for name, member in list(vars(owner).items()):
        kind = type(member).__name__
        if kind == "nb_func" and isinstance(owner, type):
            setattr(owner, name, staticmethod(readable(member)))
        elif kind in ("nb_func", "nb_method"):
            setattr(owner, name, readable(member))
        elif isinstance(member, ModuleType):
            yield from make_readable(member)
        elif type(member).__module__ == "nanobind" and isinstance(member, type):
            yield f"{owner.__name__}.{name}", member
            yield from make_readable(member)


def main():
    # Each of nanobind's classes has a private metaclass, and a constructor even if it only raises.
    allowed = [r".*\.__nb_enum__"]
    for name, cls in make_readable(_native):
        allowed += [name, f"{name}.__new__"]
        if not inspect.isfunction(cls.__init__):
            allowed.append(f"{name}.__init__")
    with tempfile.NamedTemporaryFile("w") as allowlist:
        print(*allowed, sep="\n", file=allowlist, flush=True)
        options = [f"--mypy-config-file={ROOT / 'pyproject.toml'}", f"--allowlist={allowlist.name}"]
        options += ["--ignore-unused-allowlist", "--concise", _native.__name__]
        sys.exit(stubtest.test_stubs(stubtest.parse_options(options)))


if __name__ == "__main__":
    main()
