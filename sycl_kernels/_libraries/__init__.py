"""The maths libraries: where they are, and which one serves each domain on each device."""

from sycl_kernels._libraries.choice import Domain, Problem

__all__ = ["Domain", "Problem"]
