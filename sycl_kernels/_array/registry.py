"""Which of NumPy's functions run on the device. A function enters itself where it is defined:

    @implements(np.triu)
    def triu(m: Array, k: int = 0) -> Array: ...

Its parameters have NumPy's names, order and meaning. It may lack some, and then a call that sets
one of those is not ours.
"""

import contextlib
import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

Arguments: TypeAlias = tuple[tuple[Any, ...], dict[str, Any]]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# What NumPy's signatures show as <no value>, and wrappers pass on for an omitted argument.
_OMITTED = inspect.signature(np.sum).parameters["keepdims"].default
_UFUNC_DEFAULTS = {"where": True, "casting": "same_kind", "order": "K", "subok": True}


class Implementation:
    """Our function for one of NumPy's, and the calls that it takes."""

    def __init__(
        self, theirs: Callable[..., Any], ours: Callable[..., Any], when: Callable[..., bool] | None
    ) -> None:
        self.theirs, self.ours, self._when = theirs, ours, when
        # Read from the code object, since inspect.signature would slow the import down.
        code = ours.__code__
        self.positional = code.co_varnames[: code.co_argcount]
        self.keywords = frozenset(
            code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]
        )
        self._required = code.co_argcount - len(ours.__defaults__ or ())
        self._is_variadic = bool(code.co_flags & inspect.CO_VARARGS)
        self._named_from = max(self._required, code.co_posonlyargcount)

    def arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments | None:
        """A call of NumPy's function as a call of ours. None if ours does not take it."""
        if not self._fits(args, kwargs):
            args, kwargs = self._without_defaults(args, kwargs)
            if not self._fits(args, kwargs):
                return None
        return (args, kwargs) if self._when is None or self._when(*args, **kwargs) else None

    def _fits(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        if len(args) > len(self.positional) and not self._is_variadic:
            return False
        if not self.keywords.issuperset(kwargs):
            return False
        for name in self.positional[len(args) : self._required]:
            if name not in kwargs:
                return False
        for value in (*args, *kwargs.values()):  # noqa: SIM110, as a generator is slower
            if value is _OMITTED:
                return False
        return True

    def _without_defaults(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
        """The call with its optional arguments named, less those that ask for nothing."""
        defaults = self._their_defaults
        if not self._is_variadic and len(args) <= len(defaults):
            named = list(zip(defaults, args, strict=False))[self._named_from :]
            args, kwargs = args[: self._named_from], dict(named, **kwargs)
        return args, {
            name: value
            for name, value in kwargs.items()
            if value is not _OMITTED
            and (name in self.keywords or not _is_default(value, defaults.get(name)))
        }

    @cached_property
    def _their_defaults(self) -> Mapping[str, object]:
        """By parameter, in NumPy's order."""
        if isinstance(self.theirs, np.ufunc):
            return dict.fromkeys(self.positional) | _UFUNC_DEFAULTS
        with contextlib.suppress(ValueError):  # in older NumPy, those written in C do not say
            parameters = inspect.signature(self.theirs).parameters
            return {name: parameter.default for name, parameter in parameters.items()}
        return {}


def _is_default(value: object, default: object) -> bool:
    return value is default or (isinstance(value, str) and value == default)


IMPLEMENTATIONS: dict[Callable[..., Any], Implementation] = {}


def from_lazy_module(theirs: Callable[..., Any]) -> Implementation | None:
    """Ours for a function of `numpy.linalg`, say. It enters itself once our `linalg` is in use."""
    module = theirs.__module__.removeprefix("numpy.")
    getattr(sys.modules["sycl_kernels"], module, None)
    return IMPLEMENTATIONS.get(theirs)


def implements(
    *theirs: Callable[..., Any], when: Callable[..., bool] | None = None
) -> Callable[[_Function], _Function]:
    """Has NumPy's functions or ufuncs call the decorated function for our arrays.

    `when` is given a call's arguments, and says whether the function handles those values.
    """

    def register(ours: _Function) -> _Function:
        for function in theirs:
            assert function not in IMPLEMENTATIONS, f"{function} is implemented twice"
            IMPLEMENTATIONS[function] = Implementation(function, ours, when)
        return ours

    return register
