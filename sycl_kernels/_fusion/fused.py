"""The fused function: one kernel for each combination of argument types and device."""

import collections
import contextlib
import functools
import inspect
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sycl_kernels import _native, toolchain
from sycl_kernels._devices import Device
from sycl_kernels._fusion import kernel as kernels
from sycl_kernels._fusion.program import ArrayOf, Program, trace_program
from sycl_kernels._fusion.purity import Proof, Wrapper
from sycl_kernels._fusion.tracing import Trace, Unfusable
from sycl_kernels._modules.building import Build, choose_targets
from sycl_kernels._modules.module import Module, why_not
from sycl_kernels._pickling import reduced
from sycl_kernels.toolchain import Names

MOST_COMPILATIONS = 4
"""For one function and one combination of types, however often its surroundings change."""

# After one of these the plain function runs, and raises its own.
_BAD_ARGUMENTS = (ArithmeticError, IndexError, TypeError, ValueError)
_key_of = _native.fusion.key_of


class _Epoch:
    """What is known of a function for as long as its surroundings stay as they are."""

    def __init__(self, function: Callable[..., Any], library: str, *, is_first: bool) -> None:
        self.function, self.is_first = function, is_first
        self.proof = Proof(function, library)
        self.modules_loaded = kernels.count_loaded()
        self.kernels: dict[bytes, kernels.Kernel | None] = {}

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        try:
            return inspect.signature(self.function, follow_wrapped=False)
        except ValueError:  # Some built-in functions have none.
            return inspect.signature(lambda *args: None)

    @functools.cached_property
    def keywords(self) -> list[str]:
        return [p.name for p in self.signature.parameters.values() if p.kind is p.KEYWORD_ONLY]

    def flatten(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        """Every argument, defaults included, with the keyword-only ones last."""
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if len(bound.kwargs) != len(self.keywords):
            raise TypeError("a kernel cannot take **kwargs; name the parameters")
        return (*bound.args, *bound.kwargs.values())

    def call_flat(self, *args: Any) -> Any:
        split = len(args) - len(self.keywords)
        return self.function(*args[:split], **dict(zip(self.keywords, args[split:], strict=True)))


class Fused(Wrapper):
    """What `fuse` returns. Call it as the function itself.

    Examples:
        >>> double = sk.fuse(lambda x: x + x)
        >>> double(sk.arange(3)).tolist()
        [0, 2, 4]
    """

    def __init__(self, function: Callable[..., Any], library: ModuleType, array: type) -> None:
        # The layer above hands down its package of array functions, and the class with the methods.
        functools.update_wrapper(self, function)
        self._function, self._library, self._array = function, library.__name__, array
        self._name = getattr(function, "__name__", "function")
        self._epoch: _Epoch | None = None
        self._direct: dict[bytes | None, tuple[kernels.Kernel, Callable[[], bool]]] = {}
        self._sources: dict[bytes, set[str]] = collections.defaultdict(set)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            known = None if kwargs else self._direct.get(_key_of(args))
            result = known[0](args) if known and known[1]() else None
        except _BAD_ARGUMENTS:
            result = None
        return self._call_slowly(args, kwargs) if result is None else result

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is not None:
            raise TypeError(f"fuse cannot trace `self`; make {self._name} a static method")
        return self

    def __reduce__(self) -> Any:
        module = inspect.getmodule(self._function)
        is_global = getattr(module, self._name, None) is self
        return self._name if is_global else reduced("fuse", self._function)

    def build(
        self,
        dtypes: DTypeLike | Sequence[DTypeLike | bool],
        backends: Names | None = None,
        *,
        cuda_arch: Names | None = None,
        hip_arch: Names | None = None,
    ) -> Module:
        """Compiles the kernel now, downloading the compiler if need be.

        The numbers that the function reads from its surroundings are compiled in as they are now.

        Args:
            dtypes: An entry for each parameter, or one dtype for all of them. `int`, `float` and
                `complex` stand for Python numbers; None, True and False stand for themselves.
            backends: The vendors to build for, as in `compile`.
            cuda_arch: The NVIDIA architectures, as in `compile`.
            hip_arch: The AMD architectures, as in `compile`.

        Returns:
            A module that can be saved, and that has the kernel under the function's name.

        Raises:
            ValueError: The function has no single kernel. The message says why.
            TypeError: It does to an argument what `fuse` refuses.
            CompileError: There is no compiler, and none can be downloaded.

        Examples:
            >>> @sk.fuse
            ... def double(x):
            ...     return x + x
            >>> double.build(sk.int64).double(sk.arange(3)).tolist()
            [0, 2, 4]
        """
        epoch = self._current()
        count = len(inspect.signature(self._function).parameters)
        entries = dtypes if isinstance(dtypes, tuple | list) else [dtypes] * count
        args = tuple(map(_example, entries))
        if len(args) < count:
            args = epoch.flatten(args, {})
        try:
            if epoch.proof.obstacle:
                raise Unfusable(f"{epoch.proof.obstacle} is not known to be pure")
            program = self._program(epoch, args, np.dtype("float64"), general=False)
        except Unfusable as reason:
            raise ValueError(
                f"{self._name} has no single kernel for the types {dtypes}: {reason}"
            ) from None
        image = Build(program.source, choose_targets(backends, cuda_arch, hip_arch)).image()
        return kernels.module_of(kernels.labelled(image, program, self._name))

    def is_fused(self, *args: Any, **kwargs: Any) -> bool:
        """Whether a call with such arguments runs as one kernel. This may compile it.

        Args:
            *args: The call's arguments. Only their types and their device count.
            **kwargs: Its keyword arguments.

        Returns:
            False if the plain function would run.

        Raises:
            TypeError: The function does to an argument what `fuse` refuses.

        Examples:
            >>> sk.fuse(lambda x: print(x) or x + x).is_fused(sk.arange(3))
            False
        """
        return self._kernel_for(*self._adopted(args, kwargs))[0] is not None

    def _adopted(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
        values = kernels.adopted(tuple(kwargs.values()), self._name) if kwargs else ()
        return kernels.adopted(args, self._name), dict(zip(kwargs, values, strict=True))

    def _call_slowly(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        args, kwargs = self._adopted(args, kwargs)
        kernel, flat = self._kernel_for(args, kwargs)
        try:
            result = kernel(flat) if kernel else None
        except _BAD_ARGUMENTS:
            result = None
        return self._function(*args, **kwargs) if result is None else result

    def _current(self) -> _Epoch:
        epoch = self._epoch
        holds = epoch is None or epoch.proof.holds()
        # A module loaded since may hold a kernel that was missing.
        if epoch is None or not holds or epoch.modules_loaded != kernels.count_loaded():
            is_first = holds and (epoch is None or epoch.is_first)
            self._epoch = epoch = _Epoch(self._function, self._library, is_first=is_first)
            self._direct = {}
        return epoch

    def _kernel_for(
        self, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[kernels.Kernel | None, tuple[Any, ...]]:
        """The kernel, if there is one, and what to call it with."""
        epoch = self._current()
        try:
            flat = () if epoch.proof.obstacle else epoch.flatten(args, kwargs)
            key = _key_of(flat)
        except _BAD_ARGUMENTS:
            key = None
        if key is None or not flat:
            return None, ()
        if key not in epoch.kernels:
            kernel = epoch.kernels[key] = self._new_kernel(epoch, flat, self._sources[key])
            if kernel and not epoch.keywords:  # or a positional argument could pass for a keyword
                self._direct[key] = kernel, epoch.proof.holds
        return epoch.kernels[key], flat

    def _new_kernel(
        self, epoch: _Epoch, args: tuple[Any, ...], compiled: set[str]
    ) -> kernels.Kernel | None:
        device = kernels.device_of(args)
        if device is None:
            return None
        real = np.dtype("float64" if device.engine.has_float64 else "float32")
        described = kernels.described(args)
        try:
            program = self._program(epoch, described, real, general=False)
            module = kernels.find_loaded(program.source, device)
            if module is None and epoch.proof.reads_numbers:
                with contextlib.suppress(Unfusable):  # It has too many numbers.
                    program = self._program(epoch, described, real, general=True)
        except Unfusable:
            return None
        if len({args[place].usm_type for place in program.origins}) > 1:
            return None
        digest = kernels.digest(program.source)
        if module is None and (digest in compiled or len(compiled) < MOST_COMPILATIONS):
            compiled.add(digest)
            module = _compile(program.source, device, epoch.modules_loaded)
        return None if module is None else kernels.bind(module, program.calling, device)

    def _program(
        self, epoch: _Epoch, args: Sequence[Any], real: np.dtype[Any], *, general: bool
    ) -> Program:
        """A general one takes as parameters the numbers that are not written in the code."""

        def is_fixed(number: object, is_folded: bool) -> bool:
            literal = id(number) in epoch.proof.literals
            return not general or literal or (is_folded and epoch.is_first)

        trace = Trace(len(args), real, self._array, is_fixed, may_add=not epoch.proof.calls_sum)
        program = trace_program(epoch.call_flat, args, trace)
        if epoch.proof.untraced:
            raise Unfusable(f"it may call {epoch.proof.untraced}")
        if not epoch.proof.holds():
            raise Unfusable("another thread changed what it reads")
        return program


def _example(entry: Any) -> Any:
    if entry is None or isinstance(entry, bool):
        return entry
    if any(entry is kind for kind in (int, float, complex)):
        return entry(1)
    return ArrayOf(_native.to_dtype(entry))


@functools.lru_cache(maxsize=256)
def _compile(source: str, device: Device, modules_loaded: int) -> Module | None:
    """From the cache, or with a compiler that is at hand. `modules_loaded` dates the answer."""
    build = Build(source, choose_targets())
    image = build.image() if toolchain.has_toolchain(build.targets) else build.cached()
    return Module(image) if image and not why_not(image, device) else None
