"""From a source to a module, through the cache."""

import hashlib
import os
import shlex
import shutil
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sycl_kernels import _runtime, toolchain
from sycl_kernels._devices import devices
from sycl_kernels._errors import CompileError
from sycl_kernels._modules import cache, inputs, jobs
from sycl_kernels._modules.image import Image, StrPath
from sycl_kernels._modules.source import read_source
from sycl_kernels._vendors import ARCHITECTURES, VENDORS
from sycl_kernels.toolchain import Names, Targets, pins
from sycl_kernels.toolchain.targets import NATIVE, describe_targets, split_targets

_MODULE_FLAGS = ("-shared", "-fvisibility=hidden", "-Wl,-z,defs,-Bsymbolic", "-s")


def compiler_options(
    defines: Mapping[str, object] | Iterable[str],
    include_dirs: StrPath | Iterable[StrPath],
    flags: str | Iterable[str],
    check_bounds: bool,
) -> list[str]:
    """The options for `icpx` that the keywords of `compile` stand for."""
    if isinstance(defines, Mapping):
        defines = [_definition(name, value) for name, value in defines.items()]
    folders = [include_dirs] if isinstance(include_dirs, str | os.PathLike) else include_dirs
    return [
        *(f"-D{define}" for define in ([defines] if isinstance(defines, str) else defines)),
        *(f"-I{Path(folder).expanduser().absolute()}" for folder in folders),
        *(["-DSK_CHECK_BOUNDS"] if check_bounds else []),
        *(shlex.split(flags) if isinstance(flags, str) else flags),
    ]


def _definition(name: str, value: object) -> str:
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"


def choose_targets(
    backends: Names | None = None,
    cuda_arch: Names | None = None,
    hip_arch: Names | None = None,
) -> Targets:
    """The targets that `compile` builds for.

    Args:
        backends: The vendors besides Intel. By default, as in `compile`.
        cuda_arch: The NVIDIA architectures, as in `compile`.
        hip_arch: The AMD architectures, as in `compile`.

    Returns:
        Each vendor's name, with its architectures.

    Raises:
        ValueError: A back end or an architecture is unknown.

    Examples:
        >>> sk.kernels.choose_targets("cuda", cuda_arch="sm_90,sm_75")
        {'INTEL': [], 'NVIDIA': ['sm_75', 'sm_90']}
    """
    if backends is None:
        return toolchain.select_targets(NATIVE, cuda_arch, hip_arch, find_gpus=_usable_gpus)
    return toolchain.select_targets(backends, cuda_arch, hip_arch, find_gpus=_all_gpus)


def _usable_gpus(vendor: str) -> list[str]:
    return [d._architecture for d in devices() if d.usable and d._vendor.name == vendor]


def _all_gpus(vendor: str) -> list[str]:
    """Also those that the package has no code for: the module may be for another build of it."""
    visible = [d._architecture for d in devices() if d._vendor.name == vendor]
    return visible or ARCHITECTURES[vendor].installed()


class Build:
    """One source, for one choice of targets and compiler options."""

    def __init__(self, source: StrPath, targets: Targets, options: Sequence[str] = ()) -> None:
        self.targets = targets
        self._source = read_source(source)
        self._options = [f"-I{include_folder()}", *_MODULE_FLAGS, *options]
        if self._source.folder:
            self._options.append(f"-iquote{self._source.folder}")
        # Other options may hold relative paths.
        portable = all(option.startswith(("-D", "-I/")) for option in options)
        self._key = _key(self._source.text, targets, self._options, portable or os.getcwd())

    def cached(self) -> Image | None:
        """The result of an earlier build, if it is still right. This needs no compiler."""
        return cache.find(self._key)

    def image(self) -> Image:
        """The result, from the cache or else from the compiler, which may be downloaded."""
        return self.cached() or self._compile()

    def _compile(self) -> Image:
        libraries = split_targets(self.targets)
        try:
            compiler = toolchain.find_compiler()
            target_flags = list(map(toolchain.target_flags, libraries))
        except toolchain.ToolchainError as error:
            raise CompileError(f"cannot compile: {error}") from error
        with jobs.Job() as job:
            source = job.folder / "m.cpp"
            source.write_text(self._source.text, encoding="utf-8", errors="surrogateescape")
            outputs = [job.folder / f"m{index}.so" for index in range(len(target_flags))]
            commands = [
                self._command(compiler, flags, source, output)
                for flags, output in zip(target_flags, outputs, strict=True)
            ]
            _report(libraries, job.run(commands))
            image = Image(tuple(output.read_bytes() for output in outputs), self.targets)
            found = inputs.find(compiler, source, self._options, job.folder.glob("*.headers"))
            cache.store(self._key, image, found.paths, found.of_compiler, source.stat().st_ctime)
        return image

    def _command(
        self, compiler: toolchain.Compiler, target_flags: list[str], source: Path, output: Path
    ) -> jobs.Command:
        words = [str(compiler.path), *compiler.host_flags, *target_flags]
        # Each library has an id of its own, and with that its own names for the kernels.
        words += [f"-DSK_MODULE_ID=0x{os.urandom(7).hex()}", "-include", "sycl_kernels/kernel.hpp"]
        words += [str(source), *self._options, "-o", str(output)]
        # Unlike -MD, this also lists the headers that only a device's pass includes.
        listing = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": f"{output}.headers"}
        return jobs.Command(words, listing)


def include_folder() -> Path:
    """The folder that holds sycl_kernels/kernel.hpp, in the package or else in the source tree."""
    package = Path(_runtime.PACKAGE_FOLDER)
    return package / "include" if (package / "include").is_dir() else package.parent / "include"


def _key(*request: object) -> str:
    # The compiler is not run, so that the cache serves a machine that has none.
    program = shutil.which(os.environ.get("SYCL_KERNELS_CXX") or "icpx")
    compiler = program and (program, os.stat(program).st_mtime_ns)
    packages = [component.packages for component in (pins.COMPILER, *pins.KITS.values())]
    settings = [os.environ.get(name) for name in (*inputs.SETTINGS, *toolchain.SETTINGS)]
    by_vendor = [(vendor.flags, vendor.is_compiled_by_driver) for vendor in VENDORS.values()]
    flags = [toolchain.HOST_FLAGS, toolchain.DEVICE_FLAGS, by_vendor]
    parts = (request, compiler, packages, flags, settings)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _report(libraries: list[Targets], results: list[tuple[int, str]]) -> None:
    """The libraries share their source, so the same messages are given once."""
    said = []
    for targets, (status, output) in zip(libraries, results, strict=True):
        messages = "".join(toolchain.without_noise(output.splitlines(keepends=True))).strip()
        if status != 0:
            which = f" for {describe_targets(targets)}" if len(libraries) > 1 else ""
            raise CompileError(f"the kernel does not compile{which}:\n{messages}")
        said.append(messages)
    if messages := "\n".join(dict.fromkeys(said)).strip():
        warnings.warn(f"the compiler says:\n{messages}", stacklevel=5)
