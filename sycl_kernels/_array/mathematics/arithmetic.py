"""Where NumPy's arithmetic means something else than the standard's."""

import numpy as np

from sycl_kernels._array import functions
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array

__all__: list[str] = []


@implements(np.reciprocal)
def _reciprocal(x: Array, /, out: Array | None = None) -> Array:
    """NumPy's keeps integers, and so truncates all but 1 and -1 to 0."""
    if x.dtype.kind in "fc":
        return functions.reciprocal(x, out=out)
    return functions.where(abs(x) == 1, x, 0, out=out)
