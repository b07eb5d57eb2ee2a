"""A Python function of elementwise operations as one kernel."""

from sycl_kernels._fusion.fused import Fused
from sycl_kernels._fusion.kernel import module_of

__all__ = ["Fused", "module_of"]
