"""Fast arrays and your own SYCL kernels, on every device."""

import sys as _sys
from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from sycl_kernels import _old_pickles, _pickling
from sycl_kernels._errors import CompileError as CompileError
from sycl_kernels._errors import DeviceError as DeviceError
from sycl_kernels._errors import Error as Error
from sycl_kernels._pickling import unpickle as unpickle
from sycl_kernels._runtime import build_info as build_info
from sycl_kernels._runtime import loading as _loading

# Imported on first use, so that a program pays only for what it calls.
_LAZY_MODULES = ("dask", "fhe", "kernels")
_LAZY_NAMES = {
    "DeviceGroup": "_parallel.group",
    "compile": "kernels",
    "fuse": "kernels",
    "load": "kernels",
}
if TYPE_CHECKING:
    from sycl_kernels import fhe as fhe
    from sycl_kernels._parallel.group import DeviceGroup as DeviceGroup
    from sycl_kernels.kernels import compile as compile
    from sycl_kernels.kernels import fuse as fuse
    from sycl_kernels.kernels import load as load

# A broken installation still imports, so that `sycl-kernels doctor` can say what is wrong with it.
try:
    _loading.load()
    from sycl_kernels._api import *  # noqa: F403
    from sycl_kernels._array.info import __array_api_version__ as __array_api_version__
    from sycl_kernels._array.info import __array_namespace_info__ as __array_namespace_info__
except (ImportError, OSError, DeviceError) as error:
    _loading.failure = error

_pickling.publish(globals())
_sys.meta_path.append(_old_pickles.MovedModules())


def __getattr__(name: str) -> Any:
    if _loading.failure is not None and not name.startswith("_"):
        raise DeviceError(
            f"sycl_kernels could not load: {_loading.failure}\n"
            "Run `sycl-kernels doctor` for the fix."
        ) from _loading.failure
    if name in _LAZY_MODULES:
        return _import_module(f"{__name__}.{name}")
    if name in _LAZY_NAMES:
        globals()[name] = getattr(_import_module(f"{__name__}.{_LAZY_NAMES[name]}"), name)
        return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *_LAZY_NAMES, "fhe"]
