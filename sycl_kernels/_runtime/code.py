"""Which of the build's code a device gets."""

import os

from sycl_kernels._runtime import files
from sycl_kernels._runtime.problem import Problem
from sycl_kernels._vendors import ARCHITECTURES, SPIRV_CODE, Vendor

LIMIT = "SYCL_KERNELS_MAX_ARCH"
"""Names an architecture, such as sm_70, as which later GPUs are treated."""

_limit = os.environ.get(LIMIT, "").strip().lower()


def limit_problem() -> Problem | None:
    known = ARCHITECTURES.values()
    if not _limit or any(each.normalise(_limit) in each.choices for each in known):
        return None
    return Problem(f"{LIMIT}={_limit!r} is not an architecture", "correct it or unset it")


def architecture_for(vendor: Vendor, version: str) -> str:
    """The architecture that a device gets code for, from what SYCL calls its version."""
    found = vendor.architecture_of(version)
    if (known := vendor.architectures) and _limit:
        return next(iter(known.best_first([known.normalise(_limit)], found)), found)
    return found


def folders_for(vendor: Vendor, architecture: str) -> list[str]:
    """Those in lib/ that a device takes its kernels from, best first. Empty if none suits it."""
    if (known := vendor.architectures) is None:
        return [SPIRV_CODE]
    best = known.best_first(files.build_info()["architectures"][vendor.name], architecture)[:1]
    return known.best_first([*best, *known.specialised], architecture) if best else []
