"""Fast arrays and your own SYCL kernels, on Intel, NVIDIA and AMD devices.

Arrays follow the array API standard and give NumPy's results. A call queues its work on the
device that holds its operands and returns at once; reading a value waits.

    >>> import sycl_kernels as sk
    >>> x = sk.asarray([[1, 2], [3, 4]], dtype=sk.float32)
    >>> (x @ x.T).sum(axis=0).tolist()
    [16.0, 36.0]

Where to start:

- Devices: `devices` lists those that ONEAPI_DEVICE_SELECTOR exposes, and new arrays go to the
  fastest. `device=`, `use_device` and `set_device` choose another. `DeviceGroup` and
  `sycl_kernels.dask` spread a batch over several. `synchronize` waits and `timer` times.
- Data in and out: `asarray` and `asnumpy` copy. `from_dlpack` and `to_dpnp` share memory with
  NumPy, dpnp, CuPy, PyTorch and JAX.
- Functions: those of the array API standard, such as `zeros`, `exp`, `sum`, `sort` and `matmul`.
  NumPy's own, such as `np.sum(x)`, run on the device too where there is one of ours.
- `linalg`, `fft` and `random` are NumPy's modules of those names, on the device.
- Fewer kernels: `fuse` makes one of a Python function.
- Your own kernels: `compile` builds SYCL C++, and `load` opens what was saved.
- `blas` chooses the library behind `matmul`, `fhe` has TFHE's keyswitches, and `memory` the pools.

If a device is missing or a call fails to start, the command `sycl-kernels doctor` says why.
"""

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
_LAZY_MODULES = ("dask", "fft", "fhe", "kernels", "linalg", "random")
_LAZY_NAMES = {
    "DeviceGroup": "_parallel.group",
    "compile": "kernels",
    "fuse": "kernels",
    "load": "kernels",
}
if TYPE_CHECKING:
    from sycl_kernels import fft as fft
    from sycl_kernels import fhe as fhe
    from sycl_kernels import linalg as linalg
    from sycl_kernels import random as random
    from sycl_kernels._parallel.group import DeviceGroup as DeviceGroup
    from sycl_kernels.kernels import compile as compile
    from sycl_kernels.kernels import fuse as fuse
    from sycl_kernels.kernels import load as load

    __version__: str

# A broken installation still imports, so that `sycl-kernels doctor` can say what is wrong with it.
try:
    _loading.load()
    from sycl_kernels._api import *  # noqa: F403
    from sycl_kernels._array.info import __array_api_version__ as __array_api_version__
    from sycl_kernels._array.info import __array_namespace_info__ as __array_namespace_info__
except (ImportError, OSError, DeviceError) as error:
    _loading.failure = error

if not TYPE_CHECKING:  # which follow the imports above instead
    _loaded = {name for name in globals() if name[0] != "_"} - {"TYPE_CHECKING", "Any"}
    __all__ = sorted({*_loaded, *_LAZY_NAMES, "fft", "fhe", "linalg", "random"})

_pickling.publish(globals())
_sys.meta_path.append(_old_pickles.MovedModules())


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return build_info()["version"]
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
    return [
        *globals()["__all__"],
        *(name for name in globals() if name.startswith("__")),
        "__version__",
    ]
