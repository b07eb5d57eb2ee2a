"""One case, checked and timed in each library."""

import statistics
import timeit
from collections.abc import Callable, Iterable, Mapping
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sycl_kernels.cli.bench.libraries import Library


class Case(NamedTuple):
    name: str
    expression: str
    """Python, over the inputs, the constants, `xp` (the namespace), `device` and `library`."""
    inputs: Callable[[], Mapping[str, NDArray[Any]]]
    """Copied to the device before the timing."""
    spellings: Mapping[str, str] = {}
    """The expression of each library that needs its own."""
    checked: bool = True
    constants: Mapping[str, Any] = {}
    domain: str | None = None
    """The one whose library it cannot run without, such as "fft"."""


class Result(NamedTuple):
    case: str
    seconds: dict[str, float]
    """By library. A peer that cannot run the case is left out."""

    @property
    def best_peer(self) -> str | None:
        peers = (name for name in self.seconds if name != "ours")
        return min(peers, key=self.seconds.__getitem__, default=None)

    @property
    def speedup(self) -> float | None:
        return self.seconds[self.best_peer] / self.seconds["ours"] if self.best_peer else None


def random(*shape: int, dtype: str = "float32", seed: int = 0) -> NDArray[Any]:
    """Floats in [0, 1), or integers of their whole range."""
    generator = np.random.default_rng((seed, *shape))
    if np.dtype(dtype).kind == "f":
        return generator.random(shape, np.float32).astype(dtype, copy=False)
    return generator.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, np.dtype(dtype))


def median_seconds(
    expression: str, names: dict[str, Any], wait: Callable[[], object], budget: float
) -> float:
    """Calls run back to back in batches, each ended by one wait, for about `budget` seconds."""
    timer = timeit.Timer(expression, globals=names)

    def batch(calls: int) -> float:
        start = perf_counter()
        timer.timeit(calls)
        wait()
        return (perf_counter() - start) / calls

    if (once := batch(1)) >= budget:
        return once
    batches = 7
    calls = min(max(int(budget / batches / once), 1), 2000)
    return statistics.median(batch(calls) for _ in range(batches))


def _sample(value: Any, library: Library) -> NDArray[Any]:
    """Enough of a result to compare, without moving all of a large one."""
    if isinstance(value, tuple | list):
        value = value[0]
    if not hasattr(value, "shape") or isinstance(value, np.ndarray | np.generic):
        return np.ravel(value)[:: np.size(value) // 4099 + 1]
    flat = value.reshape(-1)
    return library.to_host(flat[:: len(flat) // 4099 + 1])


def measure(case: Case, libraries: Iterable[Library], budget: float = 0.2) -> Result:
    """Raises ArithmeticError if our result is not a peer's."""
    inputs, seconds, samples = case.inputs(), {}, {}
    for library in libraries:
        expression = case.spellings.get(library.name, case.expression)
        try:
            names = {name: library.to_device(host) for name, host in inputs.items()}
            names.update(
                case.constants, xp=library.namespace, device=library.device, library=library
            )
            samples[library.name] = _sample(eval(expression, names), library)
        except Exception:
            if library.name == "ours":
                raise
            continue
        library.wait()
        seconds[library.name] = median_seconds(expression, names, library.wait, budget)
    ours = samples.pop("ours")
    if case.checked and samples and not any(_agree(ours, theirs) for theirs in samples.values()):
        raise ArithmeticError(f"{case.name}: our result differs from that of {', '.join(samples)}")
    return Result(case.name, seconds)


def _agree(ours: NDArray[Any], theirs: NDArray[Any]) -> bool:
    if ours.shape != theirs.shape or ours.dtype.kind not in "fc":
        return np.array_equal(ours, theirs)
    return np.allclose(ours, theirs, rtol=1e-2, atol=1e-4, equal_nan=True)
