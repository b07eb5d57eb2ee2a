"""What the draws share: where a result goes, and the reading and checking of parameters."""

import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sycl_kernels._array import dtypes, functions
from sycl_kernels._array.arguments import to_integers
from sycl_kernels._array.creation.from_data import asarray, to_device
from sycl_kernels._array.exchange import adopt
from sycl_kernels._array.types import Array, DType, Shape, Usm
from sycl_kernels._devices import Device, resolve
from sycl_kernels._native import random as native
from sycl_kernels.random._bits import Philox4x32

Reals: TypeAlias = float | Array


class Domain(NamedTuple):
    """The values that a parameter may have. As in NumPy, most let a NaN pass, and give NaN."""

    words: str
    excludes: Callable[[Any], Any]
    """Takes a number or an array."""


def _is_negative(x: Any) -> Any:
    """NumPy counts -0.0 too."""
    sign = functions.copysign(1.0, x) if isinstance(x, Array) else math.copysign(1, x)
    return (sign < 0) & (x == x)


NOT_NEGATIVE = Domain("0 or more", _is_negative)
POSITIVE = Domain("more than 0", lambda x: x <= 0)


def first_where(condition: Any, values: Any) -> Any:
    """The first of the values for which the condition holds, or None. For arrays this waits."""
    if not isinstance(condition, Array):
        return values if condition else None
    return values[condition][0].item() if condition.any() else None


def on_any_device(value: object) -> Array | None:
    """Our array, or our view of another library's. None for host data."""
    if isinstance(value, int | float | list | tuple | np.ndarray | np.generic | None):
        return None
    return value if isinstance(value, Array) else adopt(value)


class Draws:
    """The part of a generator on which each family of its methods is built."""

    _bits: Philox4x32
    _device: Device | None


class Call:
    """One call of a generator's method. Its result goes where its array operands are."""

    __slots__ = ("_usm_type", "device", "name", "source")

    def __init__(self, draws: Draws, name: str, *operands: object) -> None:
        self.name, self.source = name, draws._bits._source
        self._usm_type: Usm = "device"
        device = draws._device
        for operand in reversed(operands):
            if type(operand) is not float and (array := on_any_device(operand)) is not None:
                if device not in (None, array.device):
                    raise ValueError(
                        f"{name}: an array is on {array.device} and the draw on {device}; "
                        "move it with to_device"
                    )
                device, self._usm_type = array.device, array.usm_type
        self.device = resolve(device)

    def array(self, value: object, dtype: DType | None = None) -> Array:
        """A copy of host data on the device, or a device's array as it is but for its type."""
        return asarray(value, dtype, device=self.device)

    def reals(self, value: Any, name: str, domain: Domain | None = None) -> Reals:
        """A parameter as a float, or as an array of the device's widest floats."""
        result: Reals
        if type(value) is float or isinstance(value, numbers.Real):
            result = float(value)
        else:
            result = self.real_array(value, name)
        if domain is not None:
            self.require(result, name, domain)
        return result

    def real_array(self, value: object, name: str) -> Array:
        array = on_any_device(value)
        given = np.asarray(value) if array is None else array
        if given.dtype.kind not in "biuf":
            found = given.dtype if given.ndim else repr(value)
            raise TypeError(f"{self.name}: {name} must be real numbers, not {found}")
        return self.array(given, dtypes.default_real(self.device))

    def require(self, values: Reals, name: str, domain: Domain) -> None:
        if (wrong := first_where(domain.excludes(values), values)) is not None:
            raise ValueError(f"{self.name}: {name} must be {domain.words}, not {wrong}")

    def shape(self, size: Shape | None, *parameters: object) -> Shape:
        """`size`, to which the parameters must broadcast, or else their common shape."""
        shapes = [each.shape for each in parameters if isinstance(each, Array)]
        if not shapes:
            return () if size is None else size
        wanted = () if size is None else to_integers(size, f"{self.name}: size")
        try:
            common = np.broadcast_shapes(wanted, *shapes)
        except ValueError:
            common = None
        if common is None or (size is not None and common != wanted):
            target = "together" if size is None else f"to the size {wanted}"
            raise ValueError(
                f"{self.name}: parameters of shapes {shapes} do not broadcast {target}"
            )
        return common

    def deliver(self, result: Array) -> Array:
        """The result, in the kind of memory of the first array operand."""
        if self._usm_type == "device":
            return result
        return to_device(result, self.device, usm_type=self._usm_type)

    def standard(
        self, kind: native.Standard, size: Shape | None, offset: Reals = 0.0, scale: Reals = 1.0
    ) -> Array:
        """`offset + scale * x`, in the device's widest floats."""
        engine, real = self.device.engine, dtypes.default_real(self.device)
        if isinstance(offset, float) and isinstance(scale, float):
            shape = () if size is None else size
            return self.deliver(self.source.standard(engine, shape, real, kind, offset, scale))
        result = self.standard(kind, self.shape(size, offset, scale))
        result *= scale
        result += offset
        return result

    def distribution(
        self, kind: native.Distribution, shape: Shape, dtype: DType | None, *parameters: Reals
    ) -> Array:
        """By default in the device's widest floats."""
        dtype = dtypes.default_real(self.device) if dtype is None else dtype
        engine = self.device.engine
        return self.deliver(self.source.distribution(engine, shape, dtype, kind, *parameters))

    def below(self, limit: int, shape: Shape) -> Array:
        """Indices from 0 up to `limit`, exclusive."""
        return self.source.integers(self.device.engine, shape, dtypes.int64, 0, max(limit - 1, 0))

    def permutations(self, shape: Shape) -> Array:
        """One for each row along the last axis."""
        return self.source.permutations(self.device.engine, shape)
