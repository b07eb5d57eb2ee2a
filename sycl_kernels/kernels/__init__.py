"""Your own kernels: compile or fuse them, call them, save them for machines with no compiler."""

from sycl_kernels._fusion import Fused
from sycl_kernels._modules.building import choose_targets
from sycl_kernels._modules.image import Image
from sycl_kernels._modules.module import Module
from sycl_kernels._pickling import publish as _publish
from sycl_kernels.kernels._functions import compile, fuse, load

__all__ = ["Fused", "Image", "Module", "choose_targets", "compile", "fuse", "load"]

_publish(globals())
