"""NumPy's functions on our arrays: on the device where we have the function, else on a copy."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sycl_kernels._array.creation import asnumpy, astype
from sycl_kernels._array.types import Array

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
_METHODS = {"copy", "cumprod", "cumsum", "ravel", "round", "swapaxes", "transpose"}
_ATTRIBUTES = {"ndim", "shape"}
_LIKE = {"empty_like", "full_like", "ones_like", "zeros_like"}


def _ours(name: str) -> Callable[..., Any] | None:
    if name in _ATTRIBUTES:
        return lambda x: getattr(x, name)
    if name in _METHODS:
        return getattr(Array, name)  # type: ignore[no-any-return]
    namespace = vars(import_module("sycl_kernels._api"))
    if name in _LIKE:
        return _like(namespace[name.removesuffix("_like")], takes_value=name == "full_like")
    return namespace.get(_RENAMED.get(name, name.replace("arc", "a", 1)))


def _like(create: Callable[..., Array], takes_value: bool) -> Callable[..., Array]:
    """NumPy's `*_like` functions also take a shape, which is how Dask makes arrays of our type.

    `order` concerns the layout alone, and ours is always C.
    """

    def blank(x: Array, dtype: Any = None, order: str = "K", *, shape: Any = None) -> Array:
        return create(x.shape if shape is None else shape, **placed(x, dtype))

    def filled(
        x: Array, fill_value: Any, dtype: Any = None, order: str = "K", *, shape: Any = None
    ) -> Array:
        return create(x.shape if shape is None else shape, fill_value, **placed(x, dtype))

    def placed(x: Array, dtype: Any) -> dict[str, Any]:
        return {"dtype": x.dtype if dtype is None else dtype, "device": x.device}

    return filled if takes_value else blank


def _cast_for(ufunc: np.ufunc, inputs: Any, dtype: DTypeLike) -> tuple[Any, ...]:
    """The inputs in the types that NumPy computes in when a call gives `dtype=`."""
    inputs = [x if isinstance(x, Array | int | float | complex) else np.asarray(x) for x in inputs]
    given = [getattr(x, "dtype", np.dtype(bool) if type(x) is bool else type(x)) for x in inputs]
    signature = (*[None] * ufunc.nin, np.dtype(dtype))
    loop = ufunc.resolve_dtypes((*given, None), signature=signature)
    return tuple(
        astype(x, kind, copy=False) if isinstance(x, Array) else np.asarray(x, kind)[()]
        for x, kind in zip(inputs, loop[:-1], strict=True)
    )


def _accepts(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    except ValueError:  # a native function, whose signature Python 3.11 cannot read
        return kwargs.keys() <= {"out"}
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
    if name and ufunc.nout == 1 and set(kwargs) == {"dtype"} and kwargs["dtype"] is not None:
        inputs = _cast_for(ufunc, inputs, kwargs.pop("dtype"))
    return _call(name, getattr(ufunc, method), inputs, kwargs)


def array_function(
    x: Array, function: Callable[..., Any], types: Any, args: Any, kwargs: dict[str, Any]
) -> Any:
    if not all(issubclass(kind, Array | np.ndarray) for kind in types):
        return NotImplemented
    # The implementation does not dispatch again, which arrays in other containers would cause.
    theirs = getattr(function, "_implementation", function)
    return _call(function.__name__ if function.__module__ == "numpy" else "", theirs, args, kwargs)
