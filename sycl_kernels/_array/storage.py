"""Pickling. An array travels as host data, and lands on the receiver's current device."""

from typing import Any

from numpy.typing import NDArray

from sycl_kernels._array.creation import asarray, asnumpy
from sycl_kernels._array.types import Array, Usm

FORMAT = 1


def reduce_array(x: Array) -> tuple[Any, ...]:
    return restore_array, (FORMAT, asnumpy(x), x.usm_type)


# Pickles name this function, so it keeps its name and module for good.
def restore_array(version: int, *state: Any) -> Array:
    if version != FORMAT:
        raise ValueError(
            f"this array was pickled in format {version}, and this release reads {FORMAT}; "
            "upgrade sycl-kernels"
        )
    host: NDArray[Any] = state[0]
    usm_type: Usm = state[1]
    return asarray(host, usm_type=usm_type)
