"""What our pickles hold: a call of `sycl_kernels.unpickle`, and no name that may move."""

import sys
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, TypeVar

FORMAT = 1
"""Covers the state of every kind."""

_PACKAGE = "sycl_kernels"
_Restorer = TypeVar("_Restorer", bound=Callable[..., Any])
_restorers: dict[str, Callable[..., Any]] = {}


def unpickle(kind: str, version: int, *state: Any) -> Any:
    """Makes an object again from its pickle. `pickle` calls this, and a program need not.

    It is the name to admit in an `Unpickler` that admits only some.

    Args:
        kind: What was pickled, such as "Array" or "fhe.Key".
        version: The format of `state`.
        *state: The object's contents.

    Returns:
        The object. An array or a key lands on the current device.

    Raises:
        ValueError: A later release wrote the pickle.

    Examples:
        >>> import pickle
        >>> pickle.loads(pickle.dumps(sk.arange(3))).tolist()
        [0, 1, 2]
    """
    if kind not in _restorers:  # A lazy name imports its module, which registers its kinds.
        getattr(sys.modules[_PACKAGE], kind.partition(".")[0], None)
    if version != FORMAT or kind not in _restorers:
        known = f"reads format {FORMAT}" if kind in _restorers else "has no such thing"
        raise ValueError(
            f"this {kind} was pickled in format {version}, and this release {known}; "
            "upgrade sycl-kernels"
        )
    return _restorers[kind](*state)


def reduced(kind: str, *state: Any) -> tuple[Any, ...]:
    """What `__reduce__` returns."""
    return unpickle, (kind, FORMAT, *state)


def restores(kind: str) -> Callable[[_Restorer], _Restorer]:
    """Marks the class or function that makes an object from the state that `reduced` was given.

    A kind is for good. It begins with the public name that such objects come from.
    """

    def register(restorer: _Restorer) -> _Restorer:
        _restorers[kind] = restorer
        return restorer

    return register


def record(kind: str) -> Callable[[_Restorer], _Restorer]:
    """Makes a named tuple or a dataclass pickle as its fields."""

    def register(cls: Any) -> Any:
        fields = cls.__match_args__
        cls.__reduce__ = lambda self: reduced(kind, *(getattr(self, name) for name in fields))
        return restores(kind)(cls)

    return register


def publish(namespace: Mapping[str, Any]) -> None:
    """Makes a public module the home of the functions that it exports, as they pickle by name."""
    for name, value in namespace.items():
        is_exported = type(value) is FunctionType and value.__qualname__ == name and name[0] != "_"
        if is_exported and value.__module__.startswith(f"{_PACKAGE}.") and "._" in value.__module__:
            value.__module__ = namespace["__name__"]


unpickle.__module__ = _PACKAGE
