"""Version 1's pickles name private modules. Those that are gone are made up when one asks."""

import functools
import importlib
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from sycl_kernels._pickling import unpickle

# Each name, with the module and the name that stand for it now, or else its kind of pickle.
_MOVED: dict[str, dict[str, tuple[str, str] | str]] = {
    "sycl_kernels._array.storage": {"restore_array": "Array"},
    "sycl_kernels._devices.group": {"DeviceGroup": ("sycl_kernels", "DeviceGroup")},
    "sycl_kernels._fusion.function": {"Fused": ("sycl_kernels", "fuse")},
    "sycl_kernels.fhe._keys": {
        "_unpickle": "fhe.Key",
        "KeyswitchKey": ("sycl_kernels.fhe", "KeyswitchKey"),
        "PackingKey": ("sycl_kernels.fhe", "PackingKey"),
    },
    "sycl_kernels.kernels.image": {"Image": ("sycl_kernels._modules.image", "Version1")},
    "sycl_kernels.kernels.module": {"Module": ("sycl_kernels._fusion", "module_of")},
}


class MovedModules:
    """A finder and loader for the end of `sys.meta_path`, where only failing imports reach it."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name in _MOVED else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for name, now in _MOVED[module.__name__].items():
            if isinstance(now, str):
                setattr(module, name, functools.partial(unpickle, now))
            else:
                setattr(module, name, getattr(importlib.import_module(now[0]), now[1]))
