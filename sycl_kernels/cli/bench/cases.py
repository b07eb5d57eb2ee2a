"""The headline comparisons."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import sycl_kernels as sk
from sycl_kernels.cli.bench.measure import Case, random


def bump(x: Any, y: Any) -> Any:
    return sk.exp(-x * x) * y + 1


def _square(side: int, dtype: str) -> dict[str, NDArray[Any]]:
    return {"x": random(side, side, dtype=dtype), "y": random(side, side, dtype=dtype, seed=1)}


def _systems(count: int, side: int) -> dict[str, NDArray[Any]]:
    well_conditioned = random(count, side, side) / side + np.eye(side, dtype=np.float32)
    return {"a": well_conditioned, "b": random(count, side, 1)}


def _signals(count: int) -> dict[str, NDArray[Any]]:
    return {"x": (random(count, 2048) - 0.5).view(np.complex64)}


def _draws(count: int) -> Iterator[Case]:
    # Making a generator takes some libraries far longer than a draw.
    constants = {
        "n": count,
        "generator": cache(lambda xp: xp.random.default_rng(0)),
        "state": cache(lambda xp, queue: xp.random.RandomState(0, sycl_queue=queue)),
    }
    for name, of_torch, of_dpnp in (
        ("random", "rand", "uniform"),
        ("standard_normal", "randn", "normal"),
    ):
        yield Case(
            f"Generator.{name}, float32, {count}",
            f"generator(xp).{name}(n, dtype=xp.float32)",
            lambda: {"here": random(1)},
            {
                "torch": f"xp.{of_torch}(n, device=device)",
                "dpnp": f"state(xp, here.sycl_queue).{of_dpnp}(size=n, dtype=xp.float32)",
            },
            checked=False,
            constants=constants,
        )


def headline_cases(device: "sk.Device", scale: float = 1.0) -> Iterator[Case]:
    """`scale` multiplies the side of the large inputs."""
    on_gpu = device.kind == "gpu"
    rows, columns = (round(scale * n) for n in ((16384, 16384) if on_gpu else (4096, 8192)))
    side = round(scale * (4096 if on_gpu else 2048))
    size = f"{rows} x {columns}"

    def small() -> dict[str, NDArray[Any]]:
        return {"x": random(1024), "y": random(1024, seed=1)}

    large = cache(lambda: random(rows, columns))

    def one() -> dict[str, NDArray[Any]]:
        return {"x": large()}

    def two() -> dict[str, NDArray[Any]]:
        return {"x": large(), "y": large()}

    empty = {"torch": "xp.empty(1024, device=device)"}
    yield Case("empty, 1024", "xp.empty(1024)", dict, empty, checked=False)
    yield Case("x + y, 1024", "x + y", small)
    yield Case("float(sum(x)), 1024", "float(xp.sum(x))", small)
    yield Case(f"x + y, {size}", "x + y", two)
    yield Case(f"x + x, {size}", "x + x", one)
    yield Case(f"exp(x), {size}", "xp.exp(x)", one)
    for axis in (None, 0, 1):
        yield Case(f"sum(x, axis={axis}), {size}", f"xp.sum(x, axis={axis})", one)
    yield Case(
        f"exp(-x*x)*y+1 fused, {size}",
        "xp.exp(-x * x) * y + 1",
        two,
        {"ours": "fused(x, y)"},
        constants={"fused": sk.fuse(bump)},
    )
    yield Case(f"x.T.copy(), {size}", "x.T.copy()", one, {"torch": "x.T.contiguous()"})
    if on_gpu:
        host = random(rows // 4, columns)
        amount = f"{host.nbytes >> 20} MiB"
        yield Case(f"from NumPy, {amount}", "library.to_device(x)", dict, constants={"x": host})
        yield Case(f"to NumPy, {amount}", "library.to_host(x)", lambda: {"x": host})
    for n, dtype in (64, "float32"), (side, "float32"), (side, "float64"):
        yield Case(f"x @ y, {dtype}, {n}^3", "x @ y", partial(_square, n, dtype))
    n = side if on_gpu else side // 4
    for dtype in ("int32", "int64"):
        yield Case(f"x @ y, {dtype}, {n}^3", "x @ y", partial(_square, n, dtype))
    solve, n, count = "xp.linalg.solve(a, b)", side // 2, rows * columns // 256
    yield Case(f"solve, {n} x {n}", solve, partial(_systems, 1, n), domain="lapack")
    yield Case(f"solve, {count} of 3 x 3", solve, partial(_systems, count, 3))
    yield Case(f"fft, {rows} x 1024", "xp.fft.fft(x)", partial(_signals, rows), domain="fft")
    yield from _draws(rows * columns)
