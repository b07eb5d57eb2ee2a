"""Compiled fused kernels: calling them, and finding the saved ones."""

import functools
import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sycl_kernels import _native
from sycl_kernels._devices import Device, current_device
from sycl_kernels._errors import DeviceError
from sycl_kernels._fusion.formulas import compile_formula
from sycl_kernels._fusion.program import ENTRY, ArrayOf, Program, signature_of
from sycl_kernels._modules.image import Image
from sycl_kernels._modules.module import Module, function_for, why_not
from sycl_kernels._native import Array, Reduction

FORMAT = 1
"""Covers `Program.calling` and the structures of include/sycl_kernels/detail/layout.hpp."""

Kernel = Callable[[tuple[Any, ...]], Any]
"""Takes the arguments, and gives None if these need the separate operations."""

_NOT_FOREIGN = (Array, int, float, complex, np.generic, type(None))
_PROTOCOLS = ("__dlpack__", "__sycl_usm_array_interface__", "__cuda_array_interface__")

loaded: dict[str, list[Module]] = {}
"""The modules that were built ahead of time, by the digest of their source."""


def count_loaded() -> int:
    return sum(map(len, list(loaded.values())))


def digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()


def labelled(image: Image, program: Program, name: str) -> Image:
    label = {
        "format": FORMAT,
        "name": name,
        "digest": digest(program.source),
        "calling": program.calling,
    }
    return image._replace(metadata={"fused": json.loads(json.dumps(label))})  # as it is read back


def find_loaded(source: str, device: Device) -> Module | None:
    known = loaded.get(digest(source), ())
    return next((module for module in known if not why_not(module.image, device)), None)


def module_of(image: Image) -> Module:
    """Loads an image. A fused kernel is offered to its function, and under that function's name."""
    if "fused" not in image.metadata:
        return Module(image)
    label = image.metadata["fused"]
    if label["format"] != FORMAT:
        raise DeviceError(
            f"the fused kernel has format {label['format']}, and this package reads {FORMAT}; "
            "build it again"
        )
    module = Module(image)
    known = loaded.setdefault(label["digest"], [])
    if all(other.image.libraries != module.image.libraries for other in known):
        known.append(module)
    vars(module).setdefault(label["name"], _by_itself(module, label["name"], label["calling"]))
    return module


def _by_itself(module: Module, name: str, calling: Mapping[str, Any]) -> Callable[..., Any]:
    kernel_for = functools.cache(functools.partial(bind, module, calling))

    def call(*args: Any) -> Any:
        args = adopted(args, name)
        if (given := signature_of(described(args))) != calling["signature"]:
            raise TypeError(f"{name} was built for {calling['signature']}, not {given}")
        if (result := kernel_for(device_of(args) or current_device())(args)) is None:
            raise ValueError(f"{name}: these arguments need the Python function, so call that")
        return result

    return call


def adopted(args: tuple[Any, ...], name: str) -> tuple[Any, ...]:
    """Other libraries' arrays as ours, and all else as it is. Host arrays are refused."""
    return tuple(
        _native.to_array(arg, name) if _is_foreign_array(type(arg)) else arg for arg in args
    )


def _is_foreign_array(kind: type) -> bool:
    return not issubclass(kind, _NOT_FOREIGN) and any(hasattr(kind, name) for name in _PROTOCOLS)


def described(args: tuple[Any, ...]) -> list[Any]:
    return [ArrayOf(arg.dtype) if isinstance(arg, Array) else arg for arg in args]


def device_of(args: tuple[Any, ...]) -> Device | None:
    return next((arg.device for arg in args if isinstance(arg, Array)), None)


def bind(module: Module, calling: Mapping[str, Any], device: Device) -> Kernel:
    native = _native.fusion.Kernel(
        function_for(module.image, ENTRY, device).address,
        calling["arrays"],
        calling["scalars"],
        calling["outputs"],
        calling["container"] is not None,
    )
    if calling["reduction"]:
        reduction, axis, keepdims = calling["reduction"]
        native.end_with(Reduction[reduction], calling["width"], axis, keepdims)
    formulas = list(map(compile_formula, calling["derived"]))
    conversions, as_list = calling.get("conversions", ()), calling["container"] == "list"
    # The kernel ignores the arguments that follow the derived ones.
    formulas += map(compile_formula, checks := calling.get("checks", ()))
    if not (checks or conversions or as_list):
        if not formulas:
            return native.run
        if all(formula[0] == "value" for formula in calling["derived"]):
            constants, launch = tuple(formula(()) for formula in formulas), native.run
            return lambda args: launch(args + constants)

    def run(args: tuple[Any, ...]) -> Any:
        result = native.run((*args, *[formula(args) for formula in formulas]))
        if result is None:
            return None
        for dtype in conversions:
            result = result.astype(dtype)
        return list(result) if as_list else result

    return run
