"""The standard's inspection namespace."""

from typing import Any

import numpy as np

from sycl_kernels._array import dtypes
from sycl_kernels._array.types import DType
from sycl_kernels._devices import Device, DeviceLike, current_device, devices, resolve

__array_api_version__ = "2024.12"

_MAX_DIMENSIONS = 32
_STANDARD_DTYPES = [np.dtype(code) for code in "?bhilBHILfdFD"]


class __array_namespace_info__:
    """What this library and its devices support, as the array API standard asks it.

    Examples:
        >>> info = sk.__array_namespace_info__()
        >>> info.capabilities()["max dimensions"], list(info.dtypes(kind="bool"))
        (32, ['bool'])
    """

    __module__ = "sycl_kernels"

    def capabilities(self) -> dict[str, Any]:
        """The optional features of the standard, and the limit on dimensions."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _MAX_DIMENSIONS,
        }

    def default_device(self) -> Device:
        """The current device."""
        return current_device()

    def devices(self) -> list[Device]:
        """The usable devices."""
        return [device for device in devices() if device.usable]

    def default_dtypes(self, *, device: DeviceLike | None = None) -> dict[str, DType]:
        """The dtype that each kind of number takes on the device."""
        return {
            "real floating": dtypes.default_for(0.0, resolve(device)),
            "complex floating": dtypes.default_for(0j, resolve(device)),
            "integral": dtypes.int64,
            "indexing": dtypes.int64,
        }

    def dtypes(
        self, *, device: DeviceLike | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's types that the device has. Every device has float16 besides."""
        missing = "" if resolve(device).engine.has_float64 else "dD"
        return {
            dtype.name: dtype
            for dtype in _STANDARD_DTYPES
            if dtype.char not in missing and (kind is None or np.isdtype(dtype, kind))
        }
