"""Check and time basic kernels, linear algebra, an FFT and random draws on each device."""

import argparse
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import sycl_kernels as sk
from sycl_kernels.cli.arguments import add_devices, chosen_devices
from sycl_kernels.cli.report import Report, table

_REPEATS = 7
_NEEDS_LIBRARY = ("lapack", "fft")
"""These checks are skipped where the domain of that name has none."""


class Check(NamedTuple):
    compute: Callable[[], "sk.Array"]
    expected: NDArray[Any]
    work: float
    """Bytes or operations in one call."""
    unit: str = "GB/s"
    tolerance: float = 1e-5
    """Of the largest expected value."""
    arrange: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray
    """Makes the result comparable."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_devices(parser)


def run(args: argparse.Namespace) -> Report:
    chosen = chosen_devices(args)
    outcomes = [outcome for device in chosen for outcome in _test(device)]
    skipped = [outcome for outcome in outcomes if "reason" in outcome]
    results = [outcome for outcome in outcomes if "reason" not in outcome]
    rows = [
        (r["device"], r["check"], "ok", f"{r['seconds'] * 1e3:.3f} ms", r["rate"])
        if r["ok"]
        else (r["device"], r["check"], "FAILED", "", "")
        for r in results
    ]
    failures = [f"{r['device']}, {r['check']}: {r['error']}" for r in results if not r["ok"]]
    names = ", ".join(f"{device} ({device.name})" for device in chosen)
    advice = [f"Skipped {s['check']}: {s['reason']}" for s in skipped]
    passed = f"All {'other ' if skipped else ''}checks passed on {names}."
    summary = "\n".join(advice + (failures or [passed]))
    text = f"{table(('device', 'check', 'result', 'time', 'rate'), rows)}\n\n{summary}"
    return Report(
        {"ok": not failures, "results": results, "skipped": skipped}, text, ok=not failures
    )


def _test(device: "sk.Device") -> Iterator[dict[str, Any]]:
    from sycl_kernels._libraries import Domain

    for prepare in (_allocation, _elementwise, _reduction, _gemm, _linalg, _lapack, _fft, _random):
        name = prepare.__name__.lstrip("_")
        result = {"device": device.id, "check": name}
        if name in _NEEDS_LIBRARY and (reason := Domain(name).shortfall(device)):
            yield {**result, "reason": reason}
            continue
        try:
            with sk.use_device(device):
                check = prepare(device)
                _compare(
                    check.arrange(sk.asnumpy(check.compute())), check.expected, check.tolerance
                )
                seconds = statistics.median(_seconds(check, device) for _ in range(_REPEATS))
        except (sk.Error, MemoryError, ArithmeticError, np.linalg.LinAlgError) as error:
            yield {**result, "ok": False, "error": str(error)}
        else:
            rate = f"{check.work / seconds / 1e9:,.0f} {check.unit}"
            yield {**result, "ok": True, "seconds": seconds, "rate": rate}


def _seconds(check: Check, device: "sk.Device") -> float:
    start = perf_counter()
    check.compute()
    sk.synchronize(device)
    return perf_counter() - start


def _compare(found: NDArray[Any], expected: NDArray[Any], tolerance: float) -> None:
    error = np.abs(found - expected).max() / np.abs(expected).max()
    if found.shape != expected.shape or not error <= tolerance:
        raise ArithmeticError(f"the result differs from NumPy's by {error:.1e} of its size")


def _uniform(*shape: int) -> NDArray[np.float32]:
    return np.random.default_rng(shape).random(shape, dtype=np.float32)


def _length(device: "sk.Device") -> int:
    return 2**25 if device.kind == "gpu" else 2**23


def _allocation(device: "sk.Device") -> Check:
    expected = np.full(_length(device), 7, np.float32)
    return Check(lambda: sk.full(expected.shape, 7, dtype=sk.float32), expected, expected.nbytes)


def _elementwise(device: "sk.Device") -> Check:
    a, b = _uniform(2, _length(device))
    x, y = sk.asarray(a), sk.asarray(b)
    return Check(lambda: x + y, a + b, 3 * a.nbytes)


def _reduction(device: "sk.Device") -> Check:
    a = _uniform(_length(device))
    x = sk.asarray(a)
    return Check(lambda: sk.sum(x), np.asarray(a.sum(dtype=np.float64)), a.nbytes)


def _gemm(device: "sk.Device") -> Check:
    size = 2048 if device.kind == "gpu" else 1024
    a, b = _uniform(2, size, size)
    x, y = sk.asarray(a), sk.asarray(b)
    return Check(lambda: x @ y, a.astype(np.float64) @ b, 2 * size**3, "GFLOP/s")


def _systems(count: int, size: int) -> Check:
    a, b = _uniform(count, size, size) / size, _uniform(count, size, 1)
    a += np.eye(size, dtype=np.float32)  # Keeps them well-conditioned.
    x, y = sk.asarray(a), sk.asarray(b)
    expected = np.linalg.solve(a.astype(np.float64), b)
    return Check(lambda: sk.linalg.solve(x, y), expected, count * 2 / 3 * size**3, "GFLOP/s", 1e-4)


def _linalg(device: "sk.Device") -> Check:
    """Small matrices, which run on our own kernels."""
    return _systems(_length(device) // 512, 8)


def _lapack(device: "sk.Device") -> Check:
    return _systems(1, 2048 if device.kind == "gpu" else 1024)


def _fft(device: "sk.Device") -> Check:
    """Of a length that our own kernel leaves to the library."""
    a = _uniform(_length(device) // 8192, 2000).view(np.complex64) - np.complex64(0.5 + 0.5j)
    x = sk.asarray(a)
    return Check(lambda: sk.fft.fft(x), np.fft.fft(a), 2 * a.nbytes)


def _random(device: "sk.Device") -> Check:
    """Kolmogorov and Smirnov's test: sorted, uniform draws lie near a line."""
    generator, count = sk.random.default_rng(0), _length(device)
    line = np.linspace(0, 1, count, dtype=np.float32)
    draw = partial(generator.random, count, dtype=sk.float32)
    return Check(draw, line, line.nbytes, tolerance=3 / count**0.5, arrange=np.sort)
