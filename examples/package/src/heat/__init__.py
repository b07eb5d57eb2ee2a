"""Heat diffusion on whichever device holds the plate."""

from functools import cache
from pathlib import Path

import sycl_kernels as sk


@cache
def _kernels():
    return sk.load(Path(__file__).with_name("stencil.skmod"))


def diffuse(plate, steps, rate=0.2):
    """The temperatures of a 2-D plate after `steps` steps."""
    now = sk.asarray(plate, dtype=sk.float32, copy=True)
    following = sk.empty_like(now)
    for _ in range(steps):
        _kernels().step(rate, now, following)
        now, following = following, now
    return now
