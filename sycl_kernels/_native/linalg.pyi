import enum
from collections.abc import Sequence

from sycl_kernels._array.types import Array as _Result
from sycl_kernels._native import Array

class Task(enum.Enum):
    solve = 0
    substitute = 1
    substitute_unit = 2
    determinant = 3
    cholesky = 4
    qr = 5
    reflectors = 6
    eigh = 7
    svd = 8

class Outcome(enum.Enum):
    done = 0
    failed = 1
    too_large = 2

def run_small(
    task: Task, a: Array, b: Array | None, results: Sequence[Array], in_teams: bool, /
) -> Outcome: ...
def max_block_height(a: Array, /) -> int: ...
def factor_blocks(a: Array, q: Array | None, r: Array, /) -> None: ...
def diagonal(x: Array, /) -> _Result: ...
