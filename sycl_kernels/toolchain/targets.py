"""Reads the names that users give to vendors and architectures."""

import re
from collections.abc import Iterable

from sycl_kernels._vendors import ARCHITECTURES, SPIRV, VENDORS, Architectures

Targets = dict[str, str]
"""Maps each chosen vendor's name to its architecture, in the order of `VENDORS`."""


def select_targets(
    backends: str | Iterable[str],
    cuda_arch: str | None = None,
    hip_arch: str | None = None,
    *,
    defaults: Targets | None = None,
) -> Targets:
    """Reads a choice such as "cuda,hip" or ["NVIDIA"]. Intel is always among the result.

    An architecture that is not given comes from `defaults`, or else from the table of vendors.
    """
    chosen = {SPIRV.name}
    text = backends if isinstance(backends, str) else ",".join(backends)
    for word in re.findall(r"[^\s,;]+", text):
        chosen.update(_vendors_named(word))
    given = {"cuda_arch": cuda_arch, "hip_arch": hip_arch}
    every = {
        name: _architecture(known, given[known.parameter] or (defaults or {}).get(name))
        for name, known in ARCHITECTURES.items()
    }
    return {name: every.get(name, "") for name in VENDORS if name in chosen}


def describe_targets(targets: Targets) -> str:
    return ", ".join(f"{name} {architecture}".strip() for name, architecture in targets.items())


def _vendors_named(word: str) -> list[str]:
    names = [v.name for v in VENDORS.values() if word.lower() in (v.name.lower(), v.target, "all")]
    if not names:
        choices = ", ".join(f"{vendor.name} (or {vendor.target})" for vendor in VENDORS.values())
        raise ValueError(
            f"unknown back end {word!r}; choose from {choices}, a list of them, or all"
        )
    return names


def _architecture(known: Architectures, given: str | None) -> str:
    if not given:
        return known.default
    # The features after a colon are the driver's to report: a build would ignore them.
    if ":" not in given and (name := known.normalise(given.strip().lower())) in known.choices:
        return name
    raise ValueError(
        f"{known.option}={given!r} is not valid; choose one of {', '.join(known.choices)} "
        "(only one, since the SYCL runtime cannot choose among several in a library)"
    )
