"""Names for the types in signatures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

# The class is built from the functions that take it. So they know only its native base, which has
# no other subclass, while type checkers see its methods too.
if TYPE_CHECKING:
    from sycl_kernels._array.array import Array as Array
else:
    from sycl_kernels._native import Array

Axes: TypeAlias = int | Sequence[int]
DType: TypeAlias = np.dtype[Any]
Operand: TypeAlias = Array | complex | np.generic
Shape: TypeAlias = int | Sequence[int]
Usm: TypeAlias = Literal["device", "shared", "host"]
