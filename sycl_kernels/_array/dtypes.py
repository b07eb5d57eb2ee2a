"""Data types, which are NumPy's objects, and their promotion."""

import builtins
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array.types import DType
from sycl_kernels._devices import Device
from sycl_kernels._pickling import record

__all__ = [
    "bool", "can_cast", "complex64", "complex128", "finfo", "float16", "float32", "float64",
    "iinfo", "int8", "int16", "int32", "int64", "isdtype", "result_type", "uint8", "uint16",
    "uint32", "uint64",
]  # fmt: skip

bool = np.dtype("bool")
int8 = np.dtype("int8")
int16 = np.dtype("int16")
int32 = np.dtype("int32")
int64 = np.dtype("int64")
uint8 = np.dtype("uint8")
uint16 = np.dtype("uint16")
uint32 = np.dtype("uint32")
uint64 = np.dtype("uint64")
float16 = np.dtype("float16")
float32 = np.dtype("float32")
float64 = np.dtype("float64")
complex64 = np.dtype("complex64")
complex128 = np.dtype("complex128")


@record("finfo")
@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@record("iinfo")
@dataclass(frozen=True)
class IntegerInfo:
    bits: int
    max: int
    min: int
    dtype: DType


def default_real(device: Device) -> DType:
    return float64 if device.engine.has_float64 else float32


def default_for(value: object, device: Device) -> DType:
    """The type of an array made from one number."""
    return _native.result_type((value,), default_real(device))


def _dtype_of(x: Any) -> DType:
    if hasattr(x, "shape") and not isinstance(x, type | np.dtype | np.generic | np.ndarray):
        return _native.to_array(x, "result_type").dtype
    return _native.to_dtype(x.dtype if isinstance(x, np.generic | np.ndarray) else x)


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The type of an operation on these arrays, dtypes and Python numbers."""
    if not arrays_and_dtypes:
        raise ValueError("result_type: give at least one array or dtype")
    items = tuple(
        x if isinstance(x, int | float | complex) else _dtype_of(x) for x in arrays_and_dtypes
    )
    arrays = [x for x in arrays_and_dtypes if isinstance(x, _native.Array)]
    return _native.result_type(items, default_real(arrays[0].device) if arrays else float64)


def can_cast(from_: Any, to: DTypeLike, /) -> builtins.bool:
    """Whether promotion leads from the one type to the other."""
    return result_type(from_, to) == _native.to_dtype(to)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> builtins.bool:
    """Whether `dtype` is of a kind such as "integral" or "real floating"."""
    return np.isdtype(dtype, kind)


def finfo(type: Any, /) -> FloatInfo:
    """The limits of a floating-point type."""
    info = np.finfo(_dtype_of(type))
    limits = info.eps, info.max, info.min, info.smallest_normal
    eps, largest, lowest, smallest_normal = map(float, limits)
    return FloatInfo(info.bits, eps, largest, lowest, smallest_normal, info.dtype)


def iinfo(type: Any, /) -> IntegerInfo:
    """The limits of an integer type."""
    info = np.iinfo(_dtype_of(type))
    return IntegerInfo(info.bits, info.max, info.min, info.dtype)
