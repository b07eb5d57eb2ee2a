"""Your own SYCL kernels: compile them, call them, save them for machines with no compiler."""

from sycl_kernels._modules.building import Build, choose_targets, compile, compiler_options
from sycl_kernels._modules.image import Image
from sycl_kernels._modules.module import Module, load

__all__ = ["Build", "Image", "Module", "choose_targets", "compile", "compiler_options", "load"]
