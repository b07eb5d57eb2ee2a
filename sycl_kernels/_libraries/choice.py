"""Chooses, loads and attaches the back end of a domain for each device."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple
from warnings import warn

from sycl_kernels._devices import Device, devices, resolve
from sycl_kernels._errors import DeviceError, NoRoutineError
from sycl_kernels._libraries.catalogue import DOMAINS, LIBRARIES
from sycl_kernels._libraries.opened import path_of
from sycl_kernels._native import libraries as native
from sycl_kernels._pickling import record

GENERIC = "generic"
"""Our own kernels, which run on every device."""
NOT_INSTALLED = "its library is not installed"


@record("blas.Problem")
class Problem(NamedTuple):
    """Why a device lacks a back end that it should have.

    Attributes:
        backend: Its name, such as "cublas".
        cause: What went wrong.
        remedy: What to do about it.
    """

    backend: str
    cause: str
    remedy: str


class _Loaded(NamedTuple):
    library: ctypes.CDLL
    table: native.Table


# The back end that `use` has asked for in each domain.
_requests: ContextVar[dict[str, str] | None] = ContextVar("sycl_kernels.libraries", default=None)
# Libraries that loaded, but then would not start on a device.
_refusals: dict[tuple[str, str, Device], Problem] = {}


class Domain(NamedTuple):
    """A family of routines with one table, such as "blas"."""

    name: str

    def candidates(self, device: Device) -> tuple[str, ...]:
        """The back ends made for the device, fastest first, whether or not they are installed."""
        vendor = device._vendor
        by_domain = vendor.cpu_libraries if device.kind == "cpu" else vendor.gpu_libraries
        own = [by_domain[self.name]] if self.name in by_domain else []
        libraries = LIBRARIES[self.name] if device.kind == "cpu" else {}
        others = [name for name, library in libraries.items() if library.on_any_cpu]
        # A maker's library keeps its fastest kernels for that maker's processors.
        return *(own + others if vendor.made(device.name) else others + own), *self._generic

    def available(self, device: Device) -> Iterator[str]:
        """Those that load. Each is tried only when the iterator gets to it."""
        return (name for name in self.candidates(device) if not self._problem(name, device))

    def problems(self, device: Device) -> tuple[Problem, ...]:
        found = (self._problem(name, device) for name in self.candidates(device))
        return tuple(filter(None, found))

    def requested(self) -> str | None:
        """What `use` has asked for in this thread or task."""
        requests = _requests.get()
        return requests.get(self.name) if requests else None

    def current(self, device: Device) -> str:
        """The one requested, or else the best. Raises DeviceError if the device has none."""
        return self._chosen(device, self.requested())

    def shortfall(self, device: Device) -> str | None:
        """Why the device has no library at all, and the fix. None if it has one."""
        has_one = next(self.available(device), GENERIC) != GENERIC
        return None if has_one else _cannot_use(device, self.problems(device))

    def describe(self, name: str) -> str:
        """A back end's name, with the version and the file of its library if that is loaded."""
        if name == GENERIC or isinstance(loaded := _load(self.name, name), Problem):
            return name
        version = LIBRARIES[self.name][name].version(loaded.library)
        return f"{name} {version}".strip() + f", {path_of(loaded.library)}"

    def served(self, name: str) -> list[Device]:
        """The usable devices that a back end is made for."""
        return [d for d in devices() if d.usable and name in self.candidates(d)]

    @contextmanager
    def use(self, name: str) -> Iterator[None]:
        names = [*LIBRARIES[self.name], *self._generic]
        if not isinstance(name, str):
            raise TypeError(f'{self._use}: give a name such as "{names[-1]}", not {name!r}')
        if (known := name.strip().lower()) not in names:
            raise ValueError(
                f"{self._use}: unknown back end {name!r}; choose from {', '.join(names)}"
            )
        suited = sorted(self.served(known), key=lambda d: bool(self._problem(known, d)))
        self._require(known, suited[0] if suited else resolve(None))
        token = _requests.set({**(_requests.get() or {}), self.name: known})
        try:
            yield
        finally:
            _requests.reset(token)

    def preferring(self, name: str, device: Device) -> AbstractContextManager[None]:
        """As `use`, but only if the device has that back end, and no other was asked for."""
        is_free = not self.requested() and name in self.available(device)
        return self.use(name) if is_free else nullcontext()

    @property
    def _generic(self) -> list[str]:
        return [GENERIC] if DOMAINS[self.name].has_generic else []

    @property
    def _use(self) -> str:
        return f"{DOMAINS[self.name].module}.use"

    def _chosen(self, device: Device, requested: str | None) -> str:
        if requested:
            self._require(requested, device)
            return requested
        if best := next(self.available(device), None):
            return best
        raise self._lack(device, self.problems(device))

    def _lack(self, device: Device, problems: Iterable[Problem]) -> DeviceError:
        """The error of work that needs a library."""
        module, _, work = DOMAINS[self.name]
        reason = _cannot_use(device, problems)
        return NoRoutineError(f"{module}: {work} needs a library, and {reason}")

    def _problem(self, name: str, device: Device) -> Problem | None:
        if name == GENERIC:
            return None
        return _obstacle(self.name, name, device) or _refusals.get((self.name, name, device))

    def _require(self, name: str, device: Device) -> None:
        if name not in self.candidates(device):
            has = ", ".join(self.available(device)) or "none"
            raise DeviceError(f"{self._use}: {name} does not run on {device}, which has {has}")
        if problem := self._problem(name, device):
            raise DeviceError(f"{self._use}: {_cannot_use(device, [problem])}")


def _cannot_use(device: Device, problems: Iterable[Problem]) -> str:
    reasons = (f"{name}: {cause}. To fix it: {remedy}" for name, cause, remedy in problems)
    return f"{device} cannot use {'. Nor '.join(reasons)}"


@cache
def _load(domain: str, name: str) -> _Loaded | Problem:
    """Loads a vendor's library, once, without opening any device."""
    library = LIBRARIES[domain][name]
    if library.blas:
        _load("blas", library.blas)
    given, served = os.environ.get(library.variable), Domain(domain).served(name)
    places = [library.named_by(given)] if given else library.places(served)
    failures = []
    for place in filter(None, places):
        try:
            return _Loaded(library.open(place), native.load(domain, library.folder, place))
        except (OSError, DeviceError) as error:
            # Not finding the library in one more place is no news; a copy that is broken is.
            if given or not str(error).startswith(f"{place}: cannot open shared object"):
                failures.append(str(error))
    remedy = f"correct or unset {library.variable}" if given else library.remedy(served)
    return Problem(name, "; ".join(dict.fromkeys(failures)) or NOT_INSTALLED, remedy)


@cache
def _obstacle(domain: str, name: str, device: Device) -> Problem | None:
    if isinstance(loaded := _load(domain, name), Problem):
        return loaded
    library = LIBRARIES[domain][name]
    if (objection := library.objection(loaded.library, device)) is None:
        return None
    first = f"correct or unset {library.variable}; " if os.environ.get(library.variable) else ""
    return Problem(name, objection.cause, first + objection.fix)


@cache
def _attached(domain: str, device: Device, requested: str | None) -> native.Table:
    """The table for a call, ready to run."""
    name = Domain(domain)._chosen(device, requested)
    if name == GENERIC:
        return _generic_table(domain, device, is_requested=bool(requested))
    loaded = _load(domain, name)
    assert not isinstance(loaded, Problem)
    try:
        loaded.table.attach(device.engine)
    except DeviceError as error:
        remedy = "free some of the device's memory, or install the version made for its driver"
        refusal = Problem(name, str(error), remedy)
        others = (n for n in Domain(domain).available(device) if n not in (name, GENERIC))
        if DOMAINS[domain].beyond_generic and (requested or not any(others)):
            # Nothing can take its place, so the next call tries it again.
            raise Domain(domain)._lack(device, [refusal]) from None
        _refusals[domain, name, device] = refusal
        if not requested:
            message = f"{name} would not start on {device}, so slower kernels run instead: {error}"
            warn(message, RuntimeWarning, stacklevel=2)
        return _attached(domain, device, requested)
    return loaded.table


def _generic_table(domain: str, device: Device, is_requested: bool) -> native.Table:
    if not DOMAINS[domain].beyond_generic:
        return native.load_generic(domain, device.engine)
    problems = Domain(domain).problems(device)
    if is_requested and (best := next(Domain(domain).available(device))) != GENERIC:
        cause = f'{Domain(domain)._use}("{GENERIC}") rules it out'
        problems = (Problem(best, cause, "make the call outside that block"),)
    raise Domain(domain)._lack(device, problems)


native.set_policy(_requests, _attached)
