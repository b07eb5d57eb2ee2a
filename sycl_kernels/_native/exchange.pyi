from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels._array.types import Array as _Result
from sycl_kernels._native import Array, Engine

_Dims = tuple[int, ...]

class Link:
    def __init__(self, x: Array, sycl_queue_address: int, /) -> None: ...

def share(x: Array, /) -> int: ...
def wait_for(x: Array, /) -> None: ...
def is_writable(x: Array, /) -> bool: ...
def legacy_capsule(
    address: int,
    byte_offset: int,
    shape: _Dims,
    strides: _Dims,
    dtype: DTypeLike,
    writable: bool,
    owner: object,
    device: tuple[int, int],
    copied: bool,
    /,
) -> object: ...

versioned_capsule = legacy_capsule

def open_capsule(
    capsule: object, /
) -> tuple[int, _Dims, _Dims | None, np.dtype[Any], bool, object, int]: ...
def borrow(
    engine: Engine,
    usm_type: str,
    address: int,
    shape: _Dims,
    strides: _Dims | None,
    dtype: DTypeLike,
    writable: bool,
    owner: object,
    /,
) -> _Result: ...
def is_usm(sycl_context_address: int, address: int, /) -> bool: ...
def native_ordinal(sycl_device_address: int, /) -> int: ...
def native_stream(engine: Engine, /) -> int: ...
def lead_stream(engine: Engine, stream: int, /) -> None: ...
def follow_stream(engine: Engine, stream: int, /) -> None: ...
