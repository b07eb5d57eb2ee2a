"""Compiled fused kernels: calling them, and finding the saved ones."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sycl_kernels import _native, kernels
from sycl_kernels._devices import Device
from sycl_kernels._errors import DeviceError
from sycl_kernels._fusion.program import ENTRY, ArrayOf, Program, signature_of
from sycl_kernels._fusion.tracing import compile_formula
from sycl_kernels._modules.image import StrPath
from sycl_kernels._modules.module import why_not
from sycl_kernels._native import Array, Reduction
from sycl_kernels.kernels import Image, Module

FORMAT = 1
"""Covers `Program.calling` and the structures of include/sycl_kernels/detail/layout.hpp."""

Kernel = Callable[[tuple[Any, ...]], Any]
"""Takes the arguments, and gives None if these need the separate operations."""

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
    return image._replace(metadata={"fused": label})


def load(path: StrPath) -> Module:
    """Loads a file from `Module.save` or `sycl-kernels build`. Like a library, it holds code.

    A fused kernel is then used by the function that it was built from.
    """
    module = kernels.load(path)
    if "fused" in module.image.metadata:
        register(module)
    return module


def register(module: Module) -> None:
    """Offers the module's kernel to the function that it came from, and under that name."""
    label = module.image.metadata["fused"]
    if label["format"] != FORMAT:
        raise DeviceError(
            f"the fused kernel has format {label['format']}, and this package reads {FORMAT}; "
            "build it again"
        )
    known = loaded.setdefault(label["digest"], [])
    if all(other.image.library != module.image.library for other in known):
        known.append(module)
    vars(module).setdefault(label["name"], _by_itself(module, label["name"], label["calling"]))


def _by_itself(module: Module, name: str, calling: Mapping[str, Any]) -> Callable[..., Any]:
    kernel = bind(module, calling)

    def call(*args: Any) -> Any:
        args = adopted(args, name)
        if (given := signature_of(described(args))) != calling["signature"]:
            raise TypeError(f"{name} was built for {calling['signature']}, not {given}")
        if reason := why_not(module.image.targets, device_of(args, name)):
            raise DeviceError(reason)
        if (result := kernel(args)) is None:
            raise ValueError(f"{name}: these arguments need the Python function, so call that")
        return result

    return call


def adopted(args: tuple[Any, ...], name: str) -> tuple[Any, ...]:
    plain = (int, float, complex, np.generic, type(None))
    return tuple(arg if isinstance(arg, plain) else _native.to_array(arg, name) for arg in args)


def described(args: tuple[Any, ...]) -> list[Any]:
    return [ArrayOf(arg.dtype) if isinstance(arg, Array) else arg for arg in args]


def device_of(args: tuple[Any, ...], name: str) -> Device:
    for arg in args:
        if isinstance(arg, Array):
            return arg.device
    raise TypeError(f"{name}: an argument must be an array; make one with asarray")


def bind(module: Module, calling: Mapping[str, Any]) -> Kernel:
    native = _native.fusion.Kernel(
        module[ENTRY].address,  # type: ignore[attr-defined]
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
    if not (formulas or conversions or as_list):
        return native.run

    def run(args: tuple[Any, ...]) -> Any:
        result = native.run((*args, *[formula(args) for formula in formulas]))
        if result is None:
            return None
        for dtype in conversions:
            result = result.astype(dtype)
        return list(result) if as_list else result

    return run
