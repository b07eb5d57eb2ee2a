"""Array creation. These are the names that the layers above use."""

from sycl_kernels._array.creation.from_data import asarray, asnumpy, astype
from sycl_kernels._array.creation.from_shape import empty

__all__ = ["asarray", "asnumpy", "astype", "empty"]
