"""Matrix products, and the choice of the library that computes them on each device."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from warnings import warn

from sycl_kernels import _native
from sycl_kernels._blas_backends import NAMES, Problem, candidates, load
from sycl_kernels._devices import Device, DeviceLike, devices, resolve
from sycl_kernels._errors import DeviceError
from sycl_kernels._native import Array

__all__ = ["Problem", "backend", "backends", "gemm", "matmul", "problems", "use"]

matmul = _native.blas.matmul

_requested: ContextVar[str | None] = ContextVar("sycl_kernels.blas.use", default=None)
# Libraries that loaded, but then would not start on a device.
_refusals: dict[tuple[str, Device], Problem] = {}


def gemm(
    a: Array, b: Array, alpha: complex = 1, beta: complex = 0, out: Array | None = None
) -> Array:
    """`alpha * (a @ b) + beta * out`, in one pass, into `out` or a new array.

    `out` may overlap `a` or `b`. As in BLAS, a term whose coefficient is zero is not read.
    """
    return _native.blas.gemm(a, b, alpha, beta, out)


def backend(device: DeviceLike | None = None) -> str:
    """The back end that the device uses here and now, such as "cublas" or "generic"."""
    device = resolve(device)
    if name := _requested.get():
        _require(name, device)
        return name
    return next(_available(device))


def backends(device: DeviceLike | None = None) -> tuple[str, ...]:
    """The back ends that the device has, fastest first. The last is "generic"."""
    return tuple(_available(resolve(device)))


def problems(device: DeviceLike | None = None) -> tuple[Problem, ...]:
    """For each back end that the device should have but lacks, the cause and the remedy."""
    device = resolve(device)
    return tuple(filter(None, (_problem(name, device) for name in candidates(device))))


@contextmanager
def use(name: str) -> Iterator[None]:
    """Sends every product of this thread or asyncio task to one back end, within the block.

    Types that the back end lacks still go to the generic kernels. A product on a device that does
    not have the back end raises DeviceError.
    """
    if not isinstance(name, str):
        raise TypeError(f'blas.use: give a name such as "generic", not {name!r}')
    known = name.strip().lower()
    if known not in NAMES:
        raise ValueError(f"blas.use: unknown back end {name!r}; choose from {', '.join(NAMES)}")
    suited = (device for device in devices() if device.usable and known in candidates(device))
    _require(known, next(suited, None) or resolve(None))
    token = _requested.set(known)
    try:
        yield
    finally:
        _requested.reset(token)


def _problem(name: str, device: Device) -> Problem | None:
    if name == "generic":
        return None
    loaded = load(name, device)
    return loaded if isinstance(loaded, Problem) else _refusals.get((name, device))


def _available(device: Device) -> Iterator[str]:
    return (name for name in candidates(device) if not _problem(name, device))


def _require(name: str, device: Device) -> None:
    if name not in candidates(device):
        raise DeviceError(
            f"blas.use: {name} does not run on {device}, which has {', '.join(backends(device))}"
        )
    if problem := _problem(name, device):
        raise DeviceError(
            f"blas.use: {device} cannot use {name}: {problem.cause}. To fix it: {problem.remedy}"
        )


@cache
def _attached(device: Device, requested: str | None) -> _native.blas.Backend:
    """The back end for a product, ready to run. The native side calls this."""
    name = requested or next(_available(device))
    _require(name, device)
    loaded = load(name, device)
    assert not isinstance(loaded, Problem)
    try:
        loaded.attach(device.engine)
    except DeviceError as error:
        remedy = "free some of the device's memory, or install the version made for its driver"
        _refusals[name, device] = Problem(name, str(error), remedy)
        if not requested:
            message = f"{name} would not start on {device}, so slower kernels run instead: {error}"
            warn(message, RuntimeWarning, stacklevel=2)
        return _attached(device, requested)
    return loaded


_native.blas.set_policy(_requested, _attached)
