from collections.abc import Sequence
from typing import Any

from sycl_kernels._array.types import Axes, DType
from sycl_kernels._native import Reduction

class Kernel:
    def __init__(
        self,
        entry: int,
        arrays: Sequence[int],
        scalars: Sequence[tuple[int, str]],
        outputs: Sequence[tuple[str, Sequence[int]]],
        returns_tuple: bool,
    ) -> None: ...
    def end_with(
        self, reduction: Reduction, width: int, axis: Axes | None, keepdims: bool, /
    ) -> None: ...
    def run(self, args: tuple[Any, ...], /) -> Any: ...

def key_of(args: tuple[Any, ...], /) -> bytes | None: ...
def accumulator_of(dtype: DType, /) -> DType: ...
def can_hold(arrays: int, scalars: int, /) -> bool: ...
def encode(value: object, dtype: DType, /) -> list[int]: ...
