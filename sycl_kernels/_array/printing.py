"""Arrays as text. Only the elements that are shown leave the device."""

import numpy as np

from sycl_kernels._array.arguments import along
from sycl_kernels._array.creation.from_data import asnumpy
from sycl_kernels._array.manipulation.joining import concat
from sycl_kernels._array.types import Array


def _elements(x: Array, prefix: str, separator: str) -> str:
    options = np.get_printoptions()
    abridged, edge = x.size > options["threshold"], options["edgeitems"]
    for axis, extent in enumerate(x.shape if abridged else ()):
        if extent > 2 * edge + 1:
            # One element more than is shown, which NumPy prints as the ellipsis.
            x = concat([x[along(axis, slice(edge + 1))], x[along(axis, slice(-edge, None))]], axis)
    threshold = 0 if abridged else x.size
    return np.array2string(asnumpy(x), separator=separator, prefix=prefix, threshold=threshold)


def to_str(x: Array) -> str:
    return _elements(x, "", " ") if x.ndim else str(asnumpy(x))


def to_repr(x: Array) -> str:
    hidden = not 0 < x.size <= np.get_printoptions()["threshold"]
    shape = f", shape={x.shape}" if hidden else ""
    return f"Array({_elements(x, 'Array(', ', ')}{shape}, dtype={x.dtype}, device={x.device.id!r})"


def to_format(x: Array, spec: str) -> str:
    return format(x.item(), spec) if spec else to_str(x)
