"""Check and time allocation, elementwise, reduction and gemm on each device."""

import argparse
import statistics
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import sycl_kernels as sk
from sycl_kernels.cli.arguments import add_devices, chosen_devices
from sycl_kernels.cli.report import Report, table

_REPEATS = 7
_TOLERANCE = 1e-5  # Of the largest expected value.


class Check(NamedTuple):
    compute: Callable[[], "sk.Array"]
    expected: NDArray[Any]
    work: float
    """Bytes or operations in one call."""
    unit: str = "GB/s"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_devices(parser)


def run(args: argparse.Namespace) -> Report:
    chosen = chosen_devices(args)
    results = [result for device in chosen for result in _test(device)]
    rows = [
        (r["device"], r["check"], "ok", f"{r['seconds'] * 1e3:.3f} ms", r["rate"])
        if r["ok"]
        else (r["device"], r["check"], "FAILED", "", "")
        for r in results
    ]
    failures = [f"{r['device']}, {r['check']}: {r['error']}" for r in results if not r["ok"]]
    names = ", ".join(f"{device} ({device.name})" for device in chosen)
    summary = "\n".join(failures) or f"All checks passed on {names}."
    text = f"{table(('device', 'check', 'result', 'time', 'rate'), rows)}\n\n{summary}"
    return Report({"ok": not failures, "results": results}, text, ok=not failures)


def _test(device: "sk.Device") -> Iterator[dict[str, Any]]:
    for prepare in (_allocation, _elementwise, _reduction, _gemm):
        result = {"device": device.id, "check": prepare.__name__.lstrip("_")}
        try:
            with sk.use_device(device):
                check = prepare(device)
                _compare(sk.asnumpy(check.compute()), check.expected)
                seconds = statistics.median(_seconds(check, device) for _ in range(_REPEATS))
        except (sk.Error, MemoryError, ArithmeticError) as error:
            yield {**result, "ok": False, "error": str(error)}
        else:
            rate = f"{check.work / seconds / 1e9:,.0f} {check.unit}"
            yield {**result, "ok": True, "seconds": seconds, "rate": rate}


def _seconds(check: Check, device: "sk.Device") -> float:
    start = perf_counter()
    check.compute()
    sk.synchronize(device)
    return perf_counter() - start


def _compare(found: NDArray[Any], expected: NDArray[Any]) -> None:
    error = np.abs(found - expected).max() / np.abs(expected).max()
    if found.shape != expected.shape or not error <= _TOLERANCE:
        raise ArithmeticError(f"the result differs from NumPy's by {error:.1e} of its size")


def _random(*shape: int) -> NDArray[np.float32]:
    return np.random.default_rng(shape).random(shape, dtype=np.float32)


def _length(device: "sk.Device") -> int:
    return 2**25 if device.kind == "gpu" else 2**23


def _allocation(device: "sk.Device") -> Check:
    expected = np.full(_length(device), 7, np.float32)
    return Check(lambda: sk.full(expected.shape, 7, dtype=sk.float32), expected, expected.nbytes)


def _elementwise(device: "sk.Device") -> Check:
    a, b = _random(2, _length(device))
    x, y = sk.asarray(a), sk.asarray(b)
    return Check(lambda: x + y, a + b, 3 * a.nbytes)


def _reduction(device: "sk.Device") -> Check:
    a = _random(_length(device))
    x = sk.asarray(a)
    return Check(lambda: sk.sum(x), np.asarray(a.sum(dtype=np.float64)), a.nbytes)


def _gemm(device: "sk.Device") -> Check:
    size = 2048 if device.kind == "gpu" else 1024
    a, b = _random(2, size, size)
    x, y = sk.asarray(a), sk.asarray(b)
    return Check(lambda: x @ y, a.astype(np.float64) @ b, 2 * size**3, "GFLOP/s")
