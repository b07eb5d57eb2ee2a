"""Data types, which are NumPy's objects, and their promotion."""

import builtins
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native
from sycl_kernels._array.registry import implements
from sycl_kernels._array.types import Array, DType
from sycl_kernels._devices import Device
from sycl_kernels._pickling import record

__all__ = [
    "bool", "can_cast", "complex64", "complex128", "finfo", "float16", "float32", "float64",
    "iinfo", "int8", "int16", "int32", "int64", "isdtype", "result_type", "uint8", "uint16",
    "uint32", "uint64",
]  # fmt: skip

Casting: TypeAlias = Literal["no", "equiv", "safe", "same_kind", "unsafe"]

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

_IN_SINGLE_PRECISION: dict[DType, DType] = {float64: float32, complex128: complex64}


@record("finfo")
@dataclass(frozen=True)
class FloatInfo:
    """What `finfo` gives."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@record("iinfo")
@dataclass(frozen=True)
class IntegerInfo:
    """What `iinfo` gives."""

    bits: int
    max: int
    min: int
    dtype: DType


def default_real(device: Device) -> DType:
    return float64 if device.engine.has_float64 else float32


def held_by(device: Device, dtype: DType) -> DType:
    """A type that nobody asked for by name, in single precision if the device has no other."""
    return dtype if device.engine.has_float64 else _IN_SINGLE_PRECISION.get(dtype, dtype)


def default_for(value: object, device: Device) -> DType:
    """The type of an array made from one number."""
    if type(value) is int and value >= 2**63:
        return uint64
    return _native.result_type((value,), default_real(device))


@cache
def limits_of(dtype: DType) -> tuple[int, int]:
    """The lowest and the highest value of an integer type."""
    info = np.iinfo(dtype)
    return info.min, info.max


def _dtype_of(x: Any) -> DType:
    if hasattr(x, "shape") and not isinstance(x, type | np.dtype | np.generic | np.ndarray):
        return _native.to_array(x, "result_type").dtype
    return _native.to_dtype(x.dtype if isinstance(x, np.generic | np.ndarray) else x)


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The dtype of an operation on these operands, by NumPy's rules of promotion.

    Args:
        *arrays_and_dtypes: Arrays, dtypes and numbers. Of a Python number only the kind counts.

    Returns:
        The dtype.

    Raises:
        ValueError: There is no argument.
        TypeError: An argument names a type that arrays cannot hold.

    Examples:
        >>> sk.result_type(sk.int8, sk.uint8), sk.result_type(sk.float32, 2.5)
        (dtype('int16'), dtype('float32'))
    """
    if not arrays_and_dtypes:
        raise ValueError("result_type: give at least one array or dtype")
    items = tuple(
        x if isinstance(x, int | float | complex) else _dtype_of(x) for x in arrays_and_dtypes
    )
    arrays = [x for x in arrays_and_dtypes if isinstance(x, Array)]
    return _native.result_type(items, default_real(arrays[0].device) if arrays else float64)


def can_cast(from_: Any, to: DTypeLike, casting: Casting = "safe") -> builtins.bool:
    """Whether promotion leads from one type to another.

    Args:
        from_: A dtype or an array.
        to: A dtype.
        casting: NumPy's rule. "same_kind" also allows a smaller type of the same kind.

    Returns:
        The answer, which depends on no value.

    Examples:
        >>> sk.can_cast(sk.int8, sk.float32), sk.can_cast(sk.int32, sk.float32)
        (True, False)
    """
    return np.can_cast(_dtype_of(from_), _native.to_dtype(to), casting)


# NumPy's own two also know the types that we lack, such as strings, and need only our dtypes.
@implements(np.result_type)
def _numpy_result_type(*arrays_and_dtypes: Any) -> DType:
    return np.result_type(*(x.dtype if isinstance(x, Array) else x for x in arrays_and_dtypes))


@implements(np.can_cast)
def _numpy_can_cast(from_: Array, to: DTypeLike, casting: Casting = "safe") -> builtins.bool:
    return np.can_cast(from_.dtype, to, casting)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> builtins.bool:
    """Whether a dtype is of a kind.

    Args:
        dtype: The dtype.
        kind: "bool", "signed integer", "unsigned integer", "integral", "real floating",
            "complex floating", "numeric", a dtype, or a tuple of these.

    Returns:
        Whether it is of that kind, or of one in the tuple.

    Raises:
        ValueError: There is no such kind.

    Examples:
        >>> sk.isdtype(sk.uint8, "integral")
        True
    """
    return np.isdtype(dtype, kind)


def finfo(type: Any, /) -> FloatInfo:
    """The limits of a floating-point type, or of the parts of a complex one.

    Args:
        type: A dtype or an array.

    Returns:
        Its `bits`, `eps`, `max`, `min`, `smallest_normal` and `dtype`.

    Raises:
        ValueError: The type is of another kind.

    Examples:
        >>> sk.finfo(sk.float16).max
        65504.0
    """
    info = np.finfo(_dtype_of(type))
    limits = info.eps, info.max, info.min, info.smallest_normal
    eps, largest, lowest, smallest_normal = map(float, limits)
    return FloatInfo(info.bits, eps, largest, lowest, smallest_normal, info.dtype)


def iinfo(type: Any, /) -> IntegerInfo:
    """The limits of an integer type.

    Args:
        type: A dtype or an array.

    Returns:
        Its `bits`, `max`, `min` and `dtype`.

    Raises:
        ValueError: The type is of another kind.

    Examples:
        >>> sk.iinfo(sk.int8).min
        -128
    """
    info = np.iinfo(_dtype_of(type))
    return IntegerInfo(info.bits, info.max, info.min, info.dtype)
