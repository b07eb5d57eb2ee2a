"""Sends a batch in host memory through a device, a piece at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sycl_kernels._array.array import Array
from sycl_kernels._array.creation import asarray
from sycl_kernels._devices import Device
from sycl_kernels._native import empty, upload
from sycl_kernels.fhe._key import Key

# Large enough for the copy to reach the speed of the bus, and for the product to fill a GPU.
PIECE_BYTES = 128 << 20


def switch_from_host(
    lwes: NDArray[Any], key: Key, device: Device, lwes_per_glwe: int, preround: bool
) -> Array:
    """Uses two buffers in turn, so that one is being filled while the other is being read."""
    copy, engine = key._copies[device], device.engine
    count, width = lwes.shape
    results_per_piece = max(PIECE_BYTES // (width * lwes.itemsize * lwes_per_glwe), 1)
    rows = results_per_piece * lwes_per_glwe
    if count <= rows:
        return copy.apply(asarray(lwes, device=device), lwes_per_glwe, preround)

    dtype = lwes.dtype.newbyteorder("=")
    result = empty(copy.result_shape(lwes.shape, dtype, lwes_per_glwe), key.dtype, engine, "device")
    buffers = [empty((rows, width), dtype, engine, "device") for _ in range(2)]
    last_reads = [engine.mark()] * 2
    for index, first in enumerate(range(0, count, rows)):
        piece = np.ascontiguousarray(lwes[first : first + rows], dtype)
        buffer = buffers[index % 2][: len(piece)]
        upload(piece, buffer, last_reads[index % 2])
        out = result[index * results_per_piece : (index + 1) * results_per_piece]
        copy.apply_into(buffer, lwes_per_glwe, preround, out)
        last_reads[index % 2] = engine.mark()
    return result
