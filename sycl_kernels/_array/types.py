"""Names for the types in signatures."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from sycl_kernels._native import Array

Axes: TypeAlias = int | Sequence[int]
DType: TypeAlias = np.dtype[Any]
Operand: TypeAlias = Array | complex | np.generic
Shape: TypeAlias = int | Sequence[int]
Usm: TypeAlias = Literal["device", "shared", "host"]
