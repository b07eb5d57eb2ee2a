"""The current device: `use_device` if inside one, else `set_device`, else the default."""

import functools
import inspect
from collections.abc import Callable, Generator
from contextvars import ContextVar, copy_context
from typing import Any, NamedTuple, TypeVar, cast

from sycl_kernels._devices.device import Device, DeviceLike, default_device

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Scope(NamedTuple):
    device: Device
    outer: "_Scope | None"


_scope: ContextVar[_Scope | None] = ContextVar("sycl_kernels.scope", default=None)
_chosen: Device | None = None
_default = functools.cache(default_device)


def resolve(device: DeviceLike | None) -> Device:
    """The `Device` for a `device=` argument. Every array's creation passes through here."""
    if device is None:
        scope = _scope.get()
        return scope.device if scope else _chosen or _default()
    return device if type(device) is Device else Device(device)


def current_device() -> Device:
    """Gives the device on which new arrays are made when no `device=` is given.

    Returns:
        That of the innermost `use_device`, or else that of `set_device`, or else the fastest
        usable GPU, or else the CPU.

    Raises:
        DeviceError: If no device is usable. The message says why.

    Examples:
        >>> sk.zeros(3).device is sk.current_device()
        True
    """
    return resolve(None)


def set_device(device: DeviceLike | None) -> None:
    """Sets the current device for the whole process. `use_device` overrides it.

    Args:
        device: A device or its name. None brings back the default.

    Raises:
        DeviceError: If the device is missing or not usable.

    Examples:
        >>> device = sk.current_device()
        >>> sk.set_device(device.id)
        >>> sk.ones(2).device is device
        True
        >>> sk.set_device(None)
    """
    global _chosen
    _chosen = None if device is None else Device(device).require_usable()


class use_device:
    """Makes a device current in a `with` block, or in a decorated function.

    The choice nests, and is local to the thread or asyncio task. A decorator looks its device up
    on each call, so defining the function touches no device.

    Args:
        device: A device or its name.

    Raises:
        DeviceError: On entry, if the device is missing or not usable.
        TypeError: If it decorates an asynchronous generator.

    Examples:
        >>> with sk.use_device(sk.current_device().id) as device:
        ...     sk.ones(2).device is device
        True
    """

    def __init__(self, device: DeviceLike) -> None:
        self._device = device

    def __enter__(self) -> Device:
        device = Device(self._device).require_usable()
        # The stack is in the context, so one object may be entered again and from any thread.
        _scope.set(_Scope(device, _scope.get()))
        return device

    def __exit__(self, *error: object) -> None:
        scope = _scope.get()
        _scope.set(scope.outer if scope else None)

    def __call__(self, function: _Function) -> _Function:
        if inspect.isasyncgenfunction(function):
            raise TypeError(
                "use_device cannot decorate an async generator; use `with` between its yields"
            )

        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        async def await_(*args: Any, **kwargs: Any) -> Any:
            with self:
                return await function(*args, **kwargs)

        def iterate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            return (yield from _steps_within(Device(self._device), function(*args, **kwargs)))

        wrapper: Callable[..., Any] = call
        if inspect.iscoroutinefunction(function):
            wrapper = await_
        elif inspect.isgeneratorfunction(function):
            wrapper = iterate
        return cast(_Function, functools.wraps(function)(wrapper))


def _steps_within(device: Device, generator: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    """Runs a generator in a context of its own, so that its device does not reach the caller."""
    context = copy_context()
    context.run(use_device(device).__enter__)
    resume: Callable[[Any], Any] = generator.send
    value: Any = None
    while True:
        try:
            item = context.run(resume, value)
        except StopIteration as end:
            return end.value
        try:
            resume, value = generator.send, (yield item)
        except BaseException as error:
            resume, value = generator.throw, error
