"""Sharing memory with NumPy, dpnp, CuPy, PyTorch and JAX, in order and without a copy."""

from typing import Any

from sycl_kernels._array.exchange import cuda, dlpack, usm
from sycl_kernels._array.exchange.usm import to_dpnp
from sycl_kernels._array.types import Array

__all__ = ["adopt", "to_dpnp"]


def adopt(obj: Any) -> Array | None:
    """Our view of another library's device array. None for anything else, host arrays too."""
    if isinstance(obj, Array):
        return obj
    if isinstance(obj, type):
        return None
    if (view := usm.view_of(obj)) is not None:
        return view
    if hasattr(obj, "__dlpack_device__"):
        return None if dlpack.is_on_host(obj) else dlpack.view_of(obj)
    if hasattr(obj, "__cuda_array_interface__"):
        return cuda.view_of(obj)
    return None
