import enum

from sycl_kernels._array.types import Array as _Result
from sycl_kernels._array.types import DType, Operand, Shape
from sycl_kernels._native import Array, Engine

class Standard(enum.Enum):
    uniform = 0
    normal = 1
    exponential = 2

class Distribution(enum.Enum):
    gamma = 0
    beta = 1
    student = 2
    poisson = 3
    binomial = 4
    integer = 5

class Source:
    """A sequence of counters, of which each draw reserves its own. The caller checks values."""

    def __init__(self, key: int, stream: int, position: int, /) -> None: ...
    def state(self) -> tuple[int, int, int]: ...
    def standard(
        self,
        engine: Engine,
        shape: Shape,
        dtype: DType,
        kind: Standard,
        offset: float,
        scale: float,
        /,
    ) -> _Result: ...
    def standard_into(self, out: Array, kind: Standard, /) -> None: ...
    def integers(
        self, engine: Engine, shape: Shape, dtype: DType, low: int, reach: int, /
    ) -> _Result: ...
    def distribution(
        self,
        engine: Engine,
        shape: Shape,
        dtype: DType,
        distribution: Distribution,
        /,
        *parameters: Operand,
    ) -> _Result: ...
    def permutations(self, engine: Engine, shape: Shape, /) -> _Result: ...
