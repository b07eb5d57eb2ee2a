"""NumPy's functions on our arrays: on the device where we have the function, else on a copy."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sycl_kernels._array.creation import asnumpy
from sycl_kernels._native import Array

_RENAMED = {
    "absolute": "abs",
    "amax": "max",
    "amin": "min",
    "concatenate": "concat",
    "conjugate": "conj",
    "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
    "rint": "round",
}
_METHODS = {"copy", "cumprod", "cumsum", "ravel", "swapaxes", "transpose"}
_ATTRIBUTES = {"ndim", "shape"}


def _ours(name: str) -> Callable[..., Any] | None:
    if name in _ATTRIBUTES:
        return lambda x: getattr(x, name)
    if name in _METHODS:
        return getattr(Array, name)  # type: ignore[no-any-return]
    namespace = vars(import_module("sycl_kernels._api"))
    return namespace.get(_RENAMED.get(name, name.replace("arc", "a", 1)))


def _accepts(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True


def _on_host(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_on_host, value))
    if not isinstance(value, Array):
        return value
    host = asnumpy(value)
    host.flags.writeable = False  # a write to the copy would be lost without a word
    return host


def _call(name: str, theirs: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    ours = _ours(name)
    given = {key: value for key, value in kwargs.items() if value is not None or key == "axis"}
    if ours and _accepts(ours, args, given):
        return ours(*args, **given)
    return theirs(*_on_host(args), **{key: _on_host(value) for key, value in kwargs.items()})


def to_numpy(x: Array, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
    if copy is False:
        raise ValueError("an array on a device cannot reach NumPy without a copy")
    return np.asarray(asnumpy(x), dtype)


def array_ufunc(x: Array, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    known = (Array, np.ndarray)
    if any(hasattr(item, "__array_ufunc__") and not isinstance(item, known) for item in inputs):
        return NotImplemented
    if method == "at":  # which writes even to a read-only array
        return NotImplemented
    if len(kwargs.get("out", ())) == 1:
        (kwargs["out"],) = kwargs["out"]
    name = ufunc.__name__ if method == "__call__" else ""
    return _call(name, getattr(ufunc, method), inputs, kwargs)


def array_function(
    x: Array, function: Callable[..., Any], types: Any, args: Any, kwargs: dict[str, Any]
) -> Any:
    if not all(issubclass(kind, Array | np.ndarray) for kind in types):
        return NotImplemented
    # The implementation does not dispatch again, which arrays in other containers would cause.
    theirs = getattr(function, "_implementation", function)
    return _call(function.__name__ if function.__module__ == "numpy" else "", theirs, args, kwargs)
