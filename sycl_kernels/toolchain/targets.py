"""Reads the names that users give to vendors and architectures."""

import re
from collections.abc import Callable, Iterable

from sycl_kernels._vendors import ARCHITECTURES, VENDORS, Architectures

Targets = dict[str, list[str]]
"""Maps each chosen vendor's name to its architectures, both in the order of the table."""

Names = str | Iterable[str]
"""A list, or text with commas, semicolons or spaces."""

NATIVE = "native"


def select_targets(
    backends: Names,
    cuda_arch: Names | None = None,
    hip_arch: Names | None = None,
    *,
    find_gpus: Callable[[str], list[str]] = lambda vendor: ARCHITECTURES[vendor].installed(),
) -> Targets:
    """Reads a choice such as "cuda,hip" or ["NVIDIA"]. Intel is always among the result.

    With no back end named, an architecture stands for its vendor too.
    "native" stands for the GPUs whose architectures `find_gpus` gives for a vendor's name.
    """

    words = _words(backends)
    chosen = {name for word in words - {NATIVE} for name in _vendors_named(word)}
    given = {"cuda_arch": cuda_arch, "hip_arch": hip_arch}
    targets: Targets = {}
    for name, vendor in VENDORS.items():
        if (known := vendor.architectures) is None:
            targets[name] = []
            continue
        asked = _words(given[known.parameter] or ())
        wanted = {_architecture_named(known, word) for word in asked - {NATIVE}}
        found = known.suited_to(find_gpus(name)) if NATIVE in words | asked else []
        is_implied = (asked and words <= {NATIVE}) or (NATIVE in words and found)
        if name not in chosen and not is_implied:
            continue
        if NATIVE in asked and not found:
            raise ValueError(
                f"{known.option}={NATIVE}, but no {vendor.title} GPU was found that we can build "
                f"for; choose from {', '.join(known.choices)}"
            )
        if NATIVE in asked or not asked:
            wanted.update(found or known.defaults)
        targets[name] = [choice for choice in known.choices if choice in wanted]
    return targets


def split_targets(targets: Targets) -> list[Targets]:
    """Those of each library in a module. The SYCL runtime cannot choose between two architectures
    of a vendor, so the nth library has each vendor's nth, and the first has SPIR-V too."""
    libraries: list[Targets] = [{} for _ in range(max(1, *map(len, targets.values())))]
    for name, architectures in targets.items():
        libraries[0][name] = []
        for library, architecture in zip(libraries, architectures, strict=False):
            library[name] = [architecture]
    return libraries


def _architecture_named(known: Architectures, word: str) -> str:
    if (name := known.normalise(word)) in known.choices:
        return name
    hint = "".join(f". Code for {other} runs on that GPU" for other in known.suited_to([name]))
    raise ValueError(
        f"{known.option}={word!r} is not valid; choose from {', '.join(known.choices)}, "
        f"a list of them, or {NATIVE}{hint}"
    )


def describe_targets(targets: Targets) -> str:
    return ", ".join(" ".join([name, *architectures]) for name, architectures in targets.items())


def _words(names: Names) -> set[str]:
    parts = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return {word for part in parts for word in re.findall(r"[^\s,;]+", str(part).lower())}


def _vendors_named(word: str) -> list[str]:
    names = [
        v.name for v in VENDORS.values() if word in (v.name.lower(), v.target, *v.nicknames, "all")
    ]
    if not names:
        choices = ", ".join(f"{vendor.name} (or {vendor.target})" for vendor in VENDORS.values())
        raise ValueError(
            f"unknown back end {word!r}; choose from {choices}, a list of them, all, or {NATIVE}"
        )
    return names
