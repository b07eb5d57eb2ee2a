"""Which code a device gets, and whether its driver can load that."""

import os
import re
from collections.abc import Collection

from sycl_kernels._runtime import files
from sycl_kernels._runtime.problem import Problem
from sycl_kernels._vendors import ARCHITECTURES, SPIRV_CODE, Vendor

LIMIT = "SYCL_KERNELS_MAX_ARCH"
"""Names an architecture, such as sm_70. Later GPUs then get only code that it could run too."""

_limit = os.environ.get(LIMIT, "").strip().lower()


def limit_problem() -> Problem | None:
    if not _limit:
        return None
    # Only code that runs on later GPUs can be a limit.
    able = [k for k in ARCHITECTURES.values() if k.runs_on(k.general[0], k.general[-1])]
    if any(known.normalise(_limit) in known.general for known in able):
        return None
    names = ", ".join(name for known in able for name in known.general)
    return Problem(f"{LIMIT}={_limit!r} is not valid", f"unset it, or choose from {names}")


def architecture_for(vendor: Vendor, version: str) -> str:
    """The architecture that a device gets code for, from what SYCL calls its version."""
    found = vendor.architecture_of(version)
    if (known := vendor.architectures) and (limit := known.normalise(_limit)) in known.general:
        return limit if known.runs_on(limit, found) else found
    return found


def best_first(vendor: Vendor, version: str, built: Collection[str]) -> list[str]:
    """Those of the architectures `built` that a device may run. Empty for portable code."""
    if (known := vendor.architectures) is None:
        return []
    allowed = known.best_first(built, architecture_for(vendor, version))
    return known.best_first(allowed, vendor.architecture_of(version))


def folders_for(vendor: Vendor, version: str) -> list[str]:
    """Those in lib/ that a device takes its kernels from, best first. Empty if none suits it."""
    if (known := vendor.architectures) is None:
        return [SPIRV_CODE]
    best = best_first(vendor, version, files.build_info()["architectures"][vendor.name])[:1]
    return best_first(vendor, version, [*best, *known.specialised]) if best else []


def release_of(version: str) -> tuple[int, ...]:
    """(12, 4) for "CUDA 12.4"."""
    numbers = tuple(map(int, re.findall(r"\d+", version)))
    # Intel's own adapter writes HIP 6.1 as "HIP 60140.9".
    return divmod(numbers[0] // 100, 100) if numbers and numbers[0] >= 10_000 else numbers
