"""Reads ONEAPI_DEVICE_SELECTOR. The SYCL runtime applies it, and fails without a word."""

import os
import re
from typing import NamedTuple

from sycl_kernels import _vendors
from sycl_kernels._runtime.problem import Problem

VARIABLE = "ONEAPI_DEVICE_SELECTOR"
BACKENDS = (*_vendors.BACKENDS, "native_cpu")

_KINDS = ("cpu", "gpu", "fpga")
_SPEC = re.compile(r"cpu|gpu|fpga|\d+(\.\d+){0,2}|(\d+\.){0,2}\*|(\d+\.|\*\.)\*\.\*|\*\.\*")
_OTHER_NAMES = {
    **{name: v.gpu_backend for v in _vendors.VENDORS.values() for name in v.nicknames},
    "ocl": _vendors.CPU_BACKEND,
    "all": "*",
}


class Term(NamedTuple):
    excludes: bool
    backend: str
    specs: tuple[str, ...]

    def __str__(self) -> str:
        return f"{'!' * self.excludes}{self.backend}:{','.join(self.specs)}"


def value() -> str | None:
    return os.environ.get(VARIABLE)


def syntax_problem(text: str) -> Problem | None:
    """What is wrong with a selector's spelling, and the nearest right one."""
    if (fault := _fault(text)) is None:
        return None
    repaired = _repair(text)
    fix = f"unset {VARIABLE}" if _fault(repaired) else f"export {VARIABLE}='{repaired}'"
    return Problem(f"{VARIABLE}={text!r} is malformed: {fault}", fix)


def hides(backend: str, kind: str) -> bool:
    """Whether the selector leaves no device of this back end and kind."""
    terms = _terms(value() or "")
    concerned = [term for term in terms if term.backend in ("*", backend)]
    accepted = {spec for term in concerned if not term.excludes for spec in term.specs}
    excluded = {spec for term in concerned if term.excludes for spec in term.specs}
    if excluded & {"*", kind}:
        return True
    other_kinds = set(_KINDS) - {kind}
    return any(not term.excludes for term in terms) and accepted <= other_kinds


def asks_for(backend: str) -> bool:
    """Whether the selector names this back end, other than to exclude it."""
    return any(term.backend == backend and not term.excludes for term in _terms(value() or ""))


def keep_partly_excluded_backends() -> None:
    """Works around the loader, which drops all of CUDA on seeing `cuda:*;!cuda:0`."""
    if any(term.excludes and term.specs != ("*",) for term in _terms(value() or "")):
        os.environ.setdefault("UR_LOADER_PRELOAD_FILTER", "0")


def nearest_backend(word: str) -> str | None:
    """The back end that someone who wrote `word` probably meant."""
    from difflib import get_close_matches

    close = get_close_matches(word, [*BACKENDS, "*", *_OTHER_NAMES], n=1)
    return _OTHER_NAMES.get(close[0], close[0]) if close else None


def _terms(text: str) -> list[Term]:
    terms = []
    for term in filter(None, text.lower().split(";")):
        backend, _, specs = term.removeprefix("!").partition(":")
        terms.append(Term(term.startswith("!"), backend, tuple(filter(None, specs.split(",")))))
    return terms


def _fault(text: str) -> str | None:
    terms = _terms(text)
    if not terms:
        return "it is empty, which hides every device"
    if re.search(r"""[\s"']""", text):
        return "it holds white space or quotes"
    if fault := next(filter(None, map(_term_fault, terms)), None):
        return fault
    if terms != sorted(terms, key=lambda term: term.excludes):
        return "exclusions must come last"
    return None


def _term_fault(term: Term) -> str | None:
    if not term.specs:
        return "each term has the form backend:devices"
    if term.backend not in ("*", *BACKENDS):
        return f"the back end {term.backend!r} is not one of *, {', '.join(BACKENDS)}"
    for spec in term.specs:
        if spec.partition(":")[0] in ("*", *BACKENDS) and ":" in spec:
            return "terms are joined by ';', not ','"
        if ":" in spec:
            return "a term has one colon (backend:kind:number is dpctl's filter string)"
        if not _SPEC.fullmatch(spec):
            return (
                f"{spec!r} is not cpu, gpu, fpga or up to three dotted numbers or *, "
                "with no number after a *"
            )
    return None


def _repair(text: str) -> str:
    bare = re.sub(r"""[\s"']""", "", text.lower())
    # A comma ends a term where a back end follows it.
    pieces = re.split(rf";|,(?=[^,;]*:|!?(?:{'|'.join(BACKENDS)}))", bare)
    terms = [_repair_term(piece) for piece in pieces if piece]
    return ";".join(map(str, sorted(terms, key=lambda term: term.excludes)))


def _repair_term(piece: str) -> Term:
    fields = piece.removeprefix("!").split(":")
    if _SPEC.fullmatch(fields[0].partition(",")[0]):
        fields.insert(0, "*")
    backend = nearest_backend(fields[0]) or fields[0]
    specs = fields[-1].split(",") if len(fields) > 1 else []
    return Term(piece.startswith("!"), backend, tuple(map(_repair_spec, specs)) or ("*",))


def _repair_spec(spec: str) -> str:
    if _SPEC.fullmatch(spec):
        return spec
    numbers = [part.replace("*", "0") for part in re.findall(r"\d+|\*", spec)]
    return ".".join(numbers[:3]) or next((kind for kind in _KINDS if kind in spec), "*")
