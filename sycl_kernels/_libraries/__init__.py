"""The maths libraries: where they are, and which one serves each domain on each device."""

from sycl_kernels._libraries.choice import GENERIC, Domain, Problem
from sycl_kernels._libraries.summary import libraries

__all__ = ["GENERIC", "Domain", "Problem", "libraries"]
