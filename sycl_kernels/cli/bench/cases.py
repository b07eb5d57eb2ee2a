"""The headline comparisons."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from numpy.typing import NDArray

import sycl_kernels as sk
from sycl_kernels.cli.bench.measure import Case, random


def bump(x: Any, y: Any) -> Any:
    return sk.exp(-x * x) * y + 1


def _square(side: int, dtype: str) -> dict[str, NDArray[Any]]:
    return {"x": random(side, side, dtype=dtype), "y": random(side, side, dtype=dtype, seed=1)}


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
