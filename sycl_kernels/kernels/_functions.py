"""The three ways to a kernel: from C++, from a Python function, and from a file."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sycl_kernels import _array
from sycl_kernels._array.array import Array
from sycl_kernels._devices import devices
from sycl_kernels._errors import DeviceError
from sycl_kernels._fusion import Fused, module_of
from sycl_kernels._modules.building import Build, choose_targets, compiler_options
from sycl_kernels._modules.image import Image, StrPath
from sycl_kernels._modules.module import Module, why_not
from sycl_kernels._pickling import restores
from sycl_kernels.toolchain import Names

restores("kernels.Module")(module_of)


def compile(
    source: StrPath,
    *,
    backends: Names | None = None,
    cuda_arch: Names | None = None,
    hip_arch: Names | None = None,
    defines: Mapping[str, object] | Iterable[str] = (),
    include_dirs: StrPath | Iterable[StrPath] = (),
    flags: str | Iterable[str] = (),
    check_bounds: bool = False,
) -> Module:
    """Compiles SYCL C++, through the cache. The compiler is downloaded if there is none.

    Args:
        source: The text, or the path of a file.
        backends: The vendors to build for besides Intel, such as "cuda,hip". By default, those of
            the usable devices, and of the architectures given.
        cuda_arch: The NVIDIA architectures, such as "sm_75,sm_90" or a list. "native" means those
            of the visible GPUs. The default is the usable ones', or with `backends` the package's.
        hip_arch: The same for AMD, such as "gfx942,gfx1100".
        defines: Macros, as a mapping or as "NAME=VALUE".
        include_dirs: Folders of headers.
        flags: More options for `icpx`.
        check_bounds: Makes each call wait for its kernels, and raise IndexError for an index
            outside a Span or a View.

    Returns:
        A module with the functions that the source exports.

    Raises:
        CompileError: The source does not compile, or there is no compiler to be had.
        ValueError: A back end or an architecture is unknown.

    Examples:
        >>> module = sk.compile("void idle(sycl::queue&, sk::Span<int>) {} SK_EXPORT(idle);")
        >>> module.idle(sk.zeros(3, dtype=sk.int32))
    """
    options = compiler_options(defines, include_dirs, flags, check_bounds)
    return Module(Build(source, choose_targets(backends, cuda_arch, hip_arch), options).image())


@restores("fuse")
def fuse(function: Callable[..., Any]) -> Fused:
    """Makes one kernel of a function of elementwise operations, with an optional final reduction.

    The first call with each combination of types compiles, if a compiler is at hand. The function
    runs as it is written if there is no kernel to be had, or if it cannot be shown to be pure.
    A call raises TypeError for what a kernel cannot do to an argument, such as indexing it.

    Args:
        function: It takes arrays and numbers, and returns an array, or a tuple or list of them.

    Returns:
        A callable that gives the function's results, and has `is_fused` and `build`.

    Raises:
        TypeError: `function` is not callable.

    Examples:
        >>> @sk.fuse
        ... def double(x):
        ...     return x + x
        >>> double(sk.arange(3)).tolist()
        [0, 2, 4]
    """
    if not callable(function):
        raise TypeError(f"fuse: expected a function, not {type(function).__name__}")
    return Fused(function, _array, Array)


def load(path: StrPath) -> Module:
    """Loads a saved module, with no compiler. Like a library it holds code, so you must trust it.

    A fused kernel is from then on used by the function that it was built from.

    Args:
        path: A file from `Module.save` or `sycl-kernels build`.

    Returns:
        The module.

    Raises:
        DeviceError: The file is damaged, or is for another SYCL runtime or other devices.

    Examples:
        >>> import tempfile
        >>> module = sk.compile("void idle(sycl::queue&, sk::Span<int>) {} SK_EXPORT(idle);")
        >>> with tempfile.NamedTemporaryFile() as file:
        ...     module.save(file.name)
        ...     sk.load(file.name).idle(sk.zeros(3, dtype=sk.int32))
    """
    image = Image.read(path)
    reasons = [why_not(image, device) for device in devices() if device.usable]
    if reasons and all(reasons):
        raise DeviceError(f"cannot load {os.fspath(path)}: {reasons[0]}")
    return module_of(image)
