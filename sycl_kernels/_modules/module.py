"""A compiled module, loaded into this process."""

import functools
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from sycl_kernels import _native
from sycl_kernels._devices import Device, current_device, devices
from sycl_kernels._errors import DeviceError
from sycl_kernels._modules.image import Image, StrPath
from sycl_kernels._pickling import reduced
from sycl_kernels._runtime import code
from sycl_kernels._vendors import ARCHITECTURES, VENDORS
from sycl_kernels.toolchain import Targets
from sycl_kernels.toolchain.targets import describe_targets

if TYPE_CHECKING:
    from sycl_kernels._native.modules import Function

_lock = threading.Lock()
_loaded: dict[bytes, Mapping[str, "Function"]] = {}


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
        self._functions = _open(image, 0)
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


def why_not(image: Image, device: Device) -> str | None:
    """Why a module cannot run on `device`, if it cannot."""
    if _library_index(image.targets, device) is None:
        return _lacks_code(image.targets, device)
    return _needs_newer_driver(image.targets, device) if image.has_old_code else None


def _lacks_code(targets: Targets, device: Device) -> str:
    vendor = device._vendor
    added = vendor.architectures.suited_to([device._architecture]) if vendor.architectures else []
    wanted = targets | {vendor.name: targets.get(vendor.name, []) + added}
    options = ["--target=" + ",".join(VENDORS[name].target for name in wanted)]
    options += [f"{ARCHITECTURES[name].flag}={','.join(a)}" for name, a in wanted.items() if a]
    return (
        f"the module has code for {describe_targets(targets)}, and {device.id} needs "
        f"{describe_targets({vendor.name: added})}; build it with {' '.join(options)}"
    )


def _needs_newer_driver(targets: Targets, device: Device) -> str | None:
    vendor = device._vendor
    if not vendor.driver or code.release_of(device.driver_version) >= vendor.driver.for_version_1:
        return None
    # Within one generation, such as sm_8x, the driver takes machine code and compiles nothing.
    (built,) = targets[vendor.name]
    generation = device._real_architecture[:-1]
    if vendor.is_compiled_by_driver and built.rstrip("a")[:-1] == generation:
        return None
    needed = "{}.{}".format(*vendor.driver.for_version_1)
    return (
        f"the module was built by sycl-kernels 0.1, whose code needs {needed} or later where "
        f"{device.id} has {device.driver_version}; build it again, or update the driver"
    )


def function_for(image: Image, name: str, device: Device) -> "Function":
    """From the library with the best code for the device, which is loaded if need be."""
    if reason := why_not(image, device):
        raise DeviceError(reason)
    index = _library_index(image.targets, device) or 0
    first, own = _open(image, 0)[name], _open(image, index).get(name)
    # Arguments are checked against the first library's signatures.
    if own is None or repr(own) != repr(first):
        raise DeviceError(f"{first} has another signature in the module's code for {device.id}")
    return own


def _library_index(targets: Targets, device: Device) -> int | None:
    if (built := targets.get(device._vendor.name)) is None:
        return None
    if device._vendor.architectures is None:
        return 0
    return next(map(built.index, code.best_first(device._vendor, device._version, built)), None)


def _current_engine() -> _native.Engine:
    return current_device().engine


def _open(image: Image, index: int) -> Mapping[str, "Function"]:
    devices()  # This settles dpnp's default device, which loading GPU code would otherwise change.
    library = image.libraries[index]
    with _lock:
        if library not in _loaded:
            version_for = functools.partial(function_for, image)
            _loaded[library] = _native.modules.open(library, version_for, _current_engine)
        return _loaded[library]
