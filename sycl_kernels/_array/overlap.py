"""Whether two arrays lie on the same memory."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from sycl_kernels import _native
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array

__all__ = ["may_share_memory", "shares_memory"]


def footprint(x: Array) -> dict[str, Any]:
    """Where the elements lie, in the form of NumPy's array interface."""
    layout = {"shape": x.shape, "strides": x.strides, "typestr": x.dtype.str}
    return {"version": 3, "data": (_native.address(x), True), **layout}


def _outline(x: Any) -> Any:
    """NumPy's test of overlap reads addresses alone, so it can be given those of a device."""
    if not isinstance(x, Array):
        return x
    if x.size == 0:  # which may have no address
        return np.empty(0)
    return np.asarray(SimpleNamespace(__array_interface__=footprint(x)))


def _lie_apart(a: object, b: object) -> bool:
    """Two GPUs may use the same addresses."""
    if not isinstance(a, Array) or not isinstance(b, Array):
        return False
    return a.device != b.device and a.usm_type == b.usm_type == "device"


@implements(np.shares_memory)
def shares_memory(a: Array, b: Array, /) -> bool:
    """Whether some byte belongs to an element of both arrays.

    Args:
        a: An array of ours or NumPy's.
        b: Another.

    Returns:
        The exact answer, with no wait for the device.

    Examples:
        >>> x = sk.arange(4)
        >>> sk.shares_memory(x, x[::2]), sk.shares_memory(x[::2], x[1::2])
        (True, False)
    """
    return not _lie_apart(a, b) and np.shares_memory(_outline(a), _outline(b))


@implements(np.may_share_memory)
def may_share_memory(a: Array, b: Array, /) -> bool:
    """Whether the ranges of addresses that two arrays span meet.

    Args:
        a: An array of ours or NumPy's.
        b: Another.

    Returns:
        False if they share no memory. True says only that they might.

    Examples:
        >>> x = sk.arange(4)
        >>> sk.may_share_memory(x[:2], x[2:]), sk.may_share_memory(x[::2], x[1::2])
        (False, True)
    """
    return not _lie_apart(a, b) and np.may_share_memory(_outline(a), _outline(b))
