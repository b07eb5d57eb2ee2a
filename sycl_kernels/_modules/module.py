"""A compiled module, loaded into this process."""

import functools
import os
import threading
from collections.abc import Callable, Mapping
from typing import Any

from sycl_kernels import _native
from sycl_kernels._devices import Device, current_device, devices
from sycl_kernels._errors import DeviceError
from sycl_kernels._modules.image import Image, StrPath
from sycl_kernels.toolchain import Targets
from sycl_kernels.toolchain.targets import describe_targets

_lock = threading.Lock()
_loaded: dict[bytes, Mapping[str, Callable[..., None]]] = {}


class Module:
    """The functions that a source exported, as attributes and as `module["name"]`."""

    def __init__(self, image: Image) -> None:
        self._image = image
        self._functions = _open(image)
        # Plain attributes are the quickest to reach.
        vars(self).update({k: v for k, v in self._functions.items() if not hasattr(self, k)})

    @property
    def image(self) -> Image:
        """The compiled code, with its `.targets`."""
        return self._image

    def save(self, path: StrPath) -> None:
        """Writes a file that `load` runs on a machine with no compiler."""
        self._image.save(path)

    def __getitem__(self, name: str) -> Callable[..., None]:
        return self._functions[name]

    def __getattr__(self, name: str) -> Callable[..., None]:
        exported = ", ".join(sorted(vars(self).get("_functions", ()))) or "nothing"
        raise AttributeError(f"the module has no SK_EXPORT({name}); it exports {exported}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self._image,)

    def __repr__(self) -> str:
        return f"<Module with {', '.join(sorted(map(repr, self._functions.values())))}>"


def load(path: StrPath) -> Module:
    """Loads a file from `Module.save` or `sycl-kernels build`. Like a library, it holds code."""
    image = Image.read(path)
    reasons = [why_not(image.targets, device) for device in devices() if device.usable]
    if reasons and all(reasons):
        raise DeviceError(f"cannot load {os.fspath(path)}: {reasons[0]}")
    return Module(image)


def why_not(targets: Targets, device: Device) -> str | None:
    """Why code for `targets` cannot run on `device`, if it cannot."""
    vendor, architecture = device._vendor, device._architecture
    if vendor.name in targets and vendor.runs_on(targets[vendor.name], architecture):
        return None
    option = f" {vendor.architectures.flag}={architecture}" if vendor.architectures else ""
    return (
        f"the module has code for {describe_targets(targets)}, and {device.id} needs "
        f"{vendor.name} {architecture}; build it with --target={vendor.target}{option}"
    )


def _admit(targets: Targets, device: Device) -> None:
    if reason := why_not(targets, device):
        raise DeviceError(reason)


def _current_engine() -> _native.Engine:
    return current_device().engine


def _open(image: Image) -> Mapping[str, Callable[..., None]]:
    devices()  # This settles dpnp's default device, which loading GPU code would otherwise change.
    with _lock:
        if image.library not in _loaded:
            admit = functools.partial(_admit, image.targets)
            _loaded[image.library] = _native.modules.open(image.library, admit, _current_engine)
        return _loaded[image.library]
