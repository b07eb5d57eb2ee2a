"""`fuse`: a Python function of elementwise operations as one kernel."""

from sycl_kernels._fusion.function import Fused, fuse
from sycl_kernels._fusion.kernel import load

__all__ = ["Fused", "fuse", "load"]
