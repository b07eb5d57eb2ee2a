"""The fused function: one kernel for each combination of argument types and device."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from numpy.typing import DTypeLike

from sycl_kernels import _native, toolchain
from sycl_kernels._array import dtypes as standard
from sycl_kernels._devices import Device
from sycl_kernels._fusion import kernel as kernels
from sycl_kernels._fusion.program import ArrayOf, trace_program
from sycl_kernels._fusion.surroundings import Surroundings
from sycl_kernels._fusion.tracing import Unfusable
from sycl_kernels._modules.module import why_not
from sycl_kernels.kernels import Build, Module, choose_targets

_key_of = _native.fusion.key_of


class Fused:
    """What `fuse` returns. Call it as the function itself."""

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._name = getattr(function, "__name__", "function")
        self._surroundings = Surroundings(function)
        self._kernels: dict[bytes | None, kernels.Kernel | None] = {}
        self._modules_loaded = 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        is_plain = not kwargs and self._surroundings.are_surely_unchanged()
        kernel = self._kernels.get(_key_of(args)) if is_plain else None
        result = kernel(args) if kernel else None
        return self._call_slowly(args, kwargs) if result is None else result

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is not None:
            raise TypeError(f"fuse cannot trace `self`; make {self._name} a static method")
        return self

    def __reduce__(self) -> Any:
        module = inspect.getmodule(self._function)
        is_global = getattr(module, self._name, None) is self
        return self._name if is_global else (Fused, (self._function,))

    def build(
        self,
        dtypes: DTypeLike | Sequence[DTypeLike | bool],
        backends: str | Iterable[str] | None = None,
        *,
        cuda_arch: str | None = None,
        hip_arch: str | None = None,
    ) -> Module:
        """Compiles the kernel now, downloading the compiler if need be. `save` keeps the result.

        `dtypes` has an entry for each parameter, or is one dtype for all of them. `int`, `float`
        and `complex` stand for Python numbers; None, True and False stand for themselves.
        """
        count = len(self._signature.parameters)
        args = tuple(
            map(_example, dtypes if isinstance(dtypes, tuple | list) else [dtypes] * count)
        )
        if len(args) < count:
            args = self._positional(args, {})
        try:
            program = trace_program(self._by_position, args, standard.float64)
        except Unfusable:
            raise ValueError(f"{self._name} has no single kernel for the types {dtypes}") from None
        image = Build(program.source, choose_targets(backends, cuda_arch, hip_arch)).image()
        module = Module(kernels.labelled(image, program, self._name))
        kernels.register(module)
        return module

    def is_fused(self, *args: Any, **kwargs: Any) -> bool:
        """Whether a call with such arguments runs as one kernel. This may compile it."""
        return bool(self._kernel_for(kernels.adopted(self._positional(args, kwargs), self._name)))

    @functools.cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self._function)

    @functools.cached_property
    def _keyword_only(self) -> list[str]:
        return [p.name for p in self._signature.parameters.values() if p.kind is p.KEYWORD_ONLY]

    def _positional(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        """Every argument, defaults included, with the keyword-only ones last."""
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if len(bound.kwargs) != len(self._keyword_only):
            raise TypeError(f"fuse cannot trace **kwargs; name the parameters of {self._name}")
        return (*bound.args, *bound.kwargs.values())

    def _by_position(self, *args: Any) -> Any:
        split = len(args) - len(self._keyword_only)
        return self._function(
            *args[:split], **dict(zip(self._keyword_only, args[split:], strict=True))
        )

    def _call_slowly(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if any(hasattr(type(arg), "_record") for arg in (*args, *kwargs.values())):
            return self._function(*args, **kwargs)  # inside another fused function
        args = kernels.adopted(self._positional(args, kwargs), self._name)
        kernel = self._kernel_for(args)
        result = kernel(args) if kernel else None
        return self._by_position(*args) if result is None else result

    def _kernel_for(self, args: tuple[Any, ...]) -> kernels.Kernel | None:
        # A module loaded since may hold a kernel that was missing.
        loaded = kernels.count_loaded()
        if loaded != self._modules_loaded or not self._surroundings.are_surely_unchanged():
            self._kernels, self._modules_loaded = {}, loaded
            self._surroundings = Surroundings(self._function)
        known, key = self._kernels, _key_of(args)
        if key not in known:
            known[key] = self._trace(args, loaded)
        return known[key]

    def _trace(self, args: tuple[Any, ...], loaded: int) -> kernels.Kernel | None:
        device = kernels.device_of(args, self._name)
        real = standard.default_real(device)
        try:
            program = trace_program(self._by_position, kernels.described(args), real)
        except Unfusable:
            return None
        module = _find_module(program.source, device, loaded)
        return None if module is None else kernels.bind(module, program.calling)


def fuse(function: Callable[..., Any]) -> Fused:
    """Makes one kernel of a function of elementwise operations, with an optional final reduction.

    The first call with each combination of types compiles, if a compiler is at hand. With no
    compiler and no kernel loaded or cached, the function runs as it is written.
    """
    if not callable(function):
        raise TypeError(f"fuse: expected a function, not {type(function).__name__}")
    return Fused(function)


def _example(entry: Any) -> Any:
    if entry is None or isinstance(entry, bool):
        return entry
    if any(entry is kind for kind in (int, float, complex)):
        return entry(2)
    return ArrayOf(_native.to_dtype(entry))


@functools.lru_cache(maxsize=256)
def _find_module(source: str, device: Device, loaded: int) -> Module | None:
    """`loaded` only dates the answer."""
    for module in kernels.loaded.get(kernels.digest(source), ()):
        if not why_not(module.image.targets, device):
            return module
    build = Build(source, choose_targets())
    image = build.image() if toolchain.has_toolchain(build.targets) else build.cached()
    return Module(image) if image and not why_not(image.targets, device) else None
