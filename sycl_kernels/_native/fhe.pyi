import enum
from typing import Any

import numpy as np

from sycl_kernels._array.types import Array as _Result
from sycl_kernels._native import Array, Engine

class Key:
    """A prepared key on one device. `lwes_per_glwe` is 1 for the LWE keyswitch."""

    def __init__(self, words: Array, base_log: int, is_packing: bool, /) -> None: ...
    def result_shape(
        self, shape: tuple[int, ...], dtype: np.dtype[Any], lwes_per_glwe: int, /
    ) -> tuple[int, ...]: ...
    def apply(self, lwes: Array, lwes_per_glwe: int, preround: bool, /) -> _Result: ...
    def apply_into(
        self, lwes: Array, lwes_per_glwe: int, preround: bool, out: Array, /
    ) -> None: ...
    def words(self) -> _Result: ...
    @property
    def nbytes(self) -> int: ...

class Route(enum.Enum):
    """The ways to compute an exact product, fastest first."""

    hopper = 0
    avx512 = 1
    avx2 = 2
    library = 3

def has_route(engine: Engine, route: Route, /) -> bool: ...
def force_route(route: Route | None) -> None: ...
def decompose(x: Array, base_log: int, levels: int, preround: bool, /) -> _Result: ...
