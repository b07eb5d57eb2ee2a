"""NumPy's calls on our arrays: on the device if the registry has them, else on a host copy."""

import inspect
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sycl_kernels import _native
from sycl_kernels._array.creation.from_data import asnumpy, astype
from sycl_kernels._array.registry import IMPLEMENTATIONS, Implementation, from_lazy_module
from sycl_kernels._array.types import Array, DType
from sycl_kernels._errors import NoRoutineError

_OPERANDS = (Array, np.ndarray)


def to_numpy(x: Array, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
    if copy is False:
        raise ValueError("an array on a device cannot reach NumPy without a copy")
    return np.asarray(asnumpy(x), dtype)


def array_function(
    x: Array,
    function: Callable[..., Any],
    types: Collection[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    for kind in types:
        if not issubclass(kind, _OPERANDS):
            return NotImplemented
    known = IMPLEMENTATIONS.get(function) or from_lazy_module(function)
    call = known and known.arguments(args, kwargs)
    if known and call and not (len(types) > 1 and _has_host_target(known, *call)):
        positional, named = call
        if "device" in known.keywords and named.get("device") is None:
            named = {**named, "device": x.device}  # with `like=x`, nothing else names the device
        try:
            return known.ours(*positional, **named)
        except NoRoutineError:
            pass
    # The implementation does not dispatch again, which arrays in other containers would cause.
    return _on_host(inspect.unwrap(function), args, kwargs)


def array_ufunc(x: Array, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    for item in inputs:
        if not isinstance(item, _OPERANDS) and hasattr(item, "__array_ufunc__"):
            return NotImplemented
    if method == "at":  # which writes even to a read-only array
        return NotImplemented
    if known := IMPLEMENTATIONS.get(ufunc) if method == "__call__" else None:
        options = dict(kwargs)
        dtype = options.pop("dtype", None)
        if len(options.get("out", ())) == 1:
            (options["out"],) = options["out"]
        if call := known.arguments(inputs, options):
            return known.ours(*_cast_for(ufunc, inputs, dtype), **call[1])
    return _on_host(getattr(ufunc, method), inputs, kwargs)


def _has_host_target(known: Implementation, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    named = dict(zip(known.positional, args, strict=False), **kwargs)
    return isinstance(named.get("out"), np.ndarray)


def _on_host(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """The one place where NumPy computes for us."""
    args, kwargs = _host_copy(args), {name: _host_copy(x) for name, x in kwargs.items()}
    try:
        return function(*args, **kwargs)
    except ValueError as error:
        if "read-only" in str(error):
            error.add_note(
                "sycl_kernels lacks this function or one of these arguments, so NumPy was given "
                "read-only copies on the host. Assign the result instead: x[...] = result"
            )
        raise


def _host_copy(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_host_copy, value))
    if not isinstance(value, Array):
        return value
    order = _axes_in_memory(value)
    host = asnumpy(_native.permute(value, order)).transpose(np.argsort(order).tolist())
    host.flags.writeable = False  # a write to the copy would be lost without a word
    return host


def _axes_in_memory(x: Array) -> list[int]:
    """Their order if `x` has no gaps, else C order. NumPy's `order="K"` and "A" show it."""
    span = sum(stride * (extent - 1) for stride, extent in zip(x.strides, x.shape, strict=True))
    if span + x.itemsize != x.nbytes:
        return list(range(x.ndim))
    return sorted(range(x.ndim), key=lambda axis: -x.strides[axis])


def _cast_for(ufunc: np.ufunc, inputs: tuple[Any, ...], dtype: DTypeLike | None) -> tuple[Any, ...]:
    """The inputs, in the types that NumPy computes in wherever ours would differ."""
    given = tuple(map(_type_of, inputs))
    loop = _loop(ufunc, given, None if dtype is None else np.dtype(dtype))
    return inputs if loop is None else tuple(map(_cast, inputs, loop))


def _type_of(item: Any) -> DType | type | None:
    """As `resolve_dtypes` takes it. None for what is no operand, which our function will refuse."""
    kind = type(item)
    if kind in (int, float, complex):
        return kind
    dtype = np.dtype(bool) if kind is bool else getattr(item, "dtype", None)
    return dtype if isinstance(dtype, np.dtype) else None


@cache
def _loop(ufunc: np.ufunc, given: tuple[Any, ...], dtype: DType | None) -> tuple[DType, ...] | None:
    """The types of NumPy's loop, or None if our own promotion leads to its result."""
    if any(kind is None for kind in given):
        return None
    if dtype is not None:
        signature = (*[None] * ufunc.nin, *[dtype] * ufunc.nout)
        return ufunc.resolve_dtypes((*given, *[None] * ufunc.nout), signature=signature)
    kinds = {np.dtype(kind).kind for kind in given}
    if not kinds <= set("biu"):
        return None
    # NumPy takes the smallest type that it has a loop for: float16 for exp of int8, where ours is
    # the default float, and int8 for the square of booleans.
    loop = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout))
    return loop if loop[0].char in "ef" or (kinds == {"b"} and loop[0].kind == "i") else None


def _cast(item: Any, dtype: DType) -> Any:
    return astype(item, dtype, copy=False) if isinstance(item, Array) else np.asarray(item, dtype)
