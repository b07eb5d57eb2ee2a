"""A compiled module, loaded into this process."""

import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any

from sycl_kernels import _native
from sycl_kernels._devices import Device, current_device, devices
from sycl_kernels._errors import DeviceError
from sycl_kernels._modules.image import Image, StrPath
from sycl_kernels._pickling import reduced
from sycl_kernels.toolchain import Targets
from sycl_kernels.toolchain.targets import describe_targets

_lock = threading.Lock()
_loaded: dict[bytes, Mapping[str, Callable[..., None]]] = {}


class Module:
    """The functions that a source exported, as attributes and as `module["name"]`.

    `compile`, `load` and a fused function's `build` make one. It stays loaded until the process
    ends, and it pickles with its code.

    Args:
        image: The compiled code.

    Examples:
        >>> module = sk.compile("void idle(sycl::queue&, sk::Span<int>) {} SK_EXPORT(idle);")
        >>> module["idle"] is module.idle
        True
    """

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
        """Writes a file that `load` runs on a machine with no compiler.

        Args:
            path: Where to write. A link is written through, and a file keeps its permissions.

        Raises:
            OSError: The file cannot be written.

        Examples:
            >>> import tempfile
            >>> module = sk.compile("void idle(sycl::queue&, sk::Span<int>) {} SK_EXPORT(idle);")
            >>> with tempfile.NamedTemporaryFile() as file:
            ...     module.save(file.name)
            ...     sk.load(file.name).image == module.image
            True
        """
        self._image.save(path)

    def __getitem__(self, name: str) -> Callable[..., None]:
        return self._functions[name]

    def __getattr__(self, name: str) -> Callable[..., None]:
        exported = ", ".join(sorted(vars(self).get("_functions", ()))) or "nothing"
        raise AttributeError(f"the module has no SK_EXPORT({name}); it exports {exported}")

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("kernels.Module", self._image)

    def __repr__(self) -> str:
        return f"<Module with {', '.join(sorted(map(repr, self._functions.values())))}>"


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
