"""Times every public array function beside its peers, and prints the worst ratios first.

python benchmarks/sweep.py [--device cuda:0] [--only sort] [--dtype float64] [--first-calls]
"""

import argparse
import functools
import inspect
import itertools
import time

import numpy as np
from tqdm import tqdm

import sycl_kernels as sk
from sycl_kernels._native import FUNCTIONS
from sycl_kernels.cli.bench.libraries import libraries_for
from sycl_kernels.cli.bench.measure import Case, measure, random
from sycl_kernels.cli.bench.output import as_table

# x and y are square matrices, i and j small integers, m a mask, v a vector, s its sorted values
# and k indices into it. n is their side.
CALLS = {
    **{
        name: f"xp.{name}({', '.join(('ij' if 'bitwise' in name else 'xy')[:arity])})"
        for name, arity, _ in FUNCTIONS
        if arity < 3
    },
    **{
        f"{name}, axis {axis}": f"xp.{name}(x, axis={axis})"
        for name in [
            "sum",
            "prod",
            "max",
            "min",
            "mean",
            "std",
            "var",
            "argmax",
            "argmin",
            "all",
            "any",
            "count_nonzero",
        ]
        for axis in (None, 0, 1)
    },
    **{
        f"{name}, axis {axis}": f"xp.{name}(x, axis={axis})"
        for name in ["cumulative_sum", "cumulative_prod", "sort", "argsort", "diff", "flip"]
        for axis in (0, 1)
    },
    **{f"{name}, vector": f"xp.{name}(v)" for name in ("cumulative_sum", "sort", "argsort")},
    **{
        name: f"xp.{name}(x)"
        for name in ["real", "imag", "tril", "triu", "matrix_transpose", "asarray", "copy", "ravel"]
    },
    **{f"{name}_like": f"xp.{name}_like(x)" for name in ("empty", "zeros", "ones")},
    **{name: f"xp.{name}((n, n))" for name in ("empty", "zeros", "ones")},
    **{f"unique_{part}": f"xp.unique_{part}(i)" for part in ("values", "counts", "inverse", "all")},
    "arange": "xp.arange(n * n)",
    "asnumpy": "library.to_host(x)",
    "astype": "x.astype('float16')",
    "broadcast_arrays": "xp.broadcast_arrays(x, y[0])",
    "broadcast_to": "xp.broadcast_to(x, (2, n, n))",
    "clip": "xp.clip(x, 0.25, 0.75)",
    "concat": "xp.concatenate([x, y], axis=1)",
    "cumprod": "xp.cumprod(v, 0)",
    "cumsum": "xp.cumsum(v, 0)",
    "dot": "xp.dot(v, v)",
    "expand_dims": "xp.expand_dims(x, axis=0)",
    "eye": "xp.eye(n)",
    "full": "xp.full((n, n), 2.0)",
    "full_like": "xp.full_like(x, 2.0)",
    "linspace": "xp.linspace(0, 1, n * n)",
    "matmul": "xp.matmul(x, y[:, :64])",
    "meshgrid": "xp.meshgrid(x[0], y[0], indexing='xy')",
    "moveaxis": "xp.moveaxis(x, 0, 1)",
    "nonzero": "xp.nonzero(m)",
    "permute_dims": "xp.permute_dims(x, (1, 0))",
    "repeat": "xp.repeat(x, 2, axis=1)",
    "repeat, counts": "xp.repeat(v, k % 3)",
    "reshape": "xp.reshape(x, (-1,))",
    "roll": "xp.roll(x, 5, 1)",
    "searchsorted": "xp.searchsorted(s, x)",
    "squeeze": "xp.squeeze(x[:1], 0)",
    "stack": "xp.stack([x, y])",
    "swapaxes": "xp.swapaxes(x, 0, 1)",
    "take": "xp.take(v, k)",
    "take_along_axis": "xp.take_along_axis(x, k.reshape(n, n) % n, axis=1)",
    "tensordot": "xp.tensordot(x, y[:, :64], 1)",
    "tile": "xp.tile(x, (1, 2))",
    "unstack": "xp.unstack(x[:8])",
    "vecdot": "xp.vecdot(x, y)",
    "where": "xp.where(m, x, y)",
    "x + 1": "x + 1",
    "x ** 2": "x ** 2",
    "x + row": "x + y[0]",
    "x + column": "x + y[:, :1]",
    "x + y.T": "x + y.T",
    "x + i": "x + i",
    "x[m]": "x[m]",
    "x[rows]": "x[k[:n] % n]",
    "x[m] = 0": "x.__setitem__(m, 0)",
    "v[k] = 1": "v.__setitem__(k, 1)",
    "v[k] = y": "v.__setitem__(k, y.reshape(-1))",
}
OURS = {"concat": "xp.concat([x, y], axis=1)"}
TORCH = {
    "astype": "x.half()",
    "cumulative_sum, vector": "xp.cumsum(v, 0)",
    **{f"cumulative_sum, axis {axis}": f"xp.cumsum(x, {axis})" for axis in (0, 1)},
    **{f"{n}, axis {a}": f"xp.a{n}(x, {a})" for n in ("max", "min") for a in (None, 0, 1)},
    **{n: f"xp.{n}((n, n), dtype=xp.float64, device=device)" for n in ("empty", "zeros", "ones")},
    "arange": "xp.arange(n * n, device=device)",
    "eye": "xp.eye(n, dtype=xp.float64, device=device)",
    "full": "xp.full((n, n), 2.0, dtype=xp.float64, device=device)",
    "linspace": "xp.linspace(0, 1, n * n, dtype=xp.float64, device=device)",
    "meshgrid": "[grid.contiguous() for grid in xp.meshgrid(x[0], y[0], indexing='xy')]",
}
# Results that are unset, or that the standard lets differ.
UNCHECKED = (
    "empty",
    "argsort",
    "unique_values",
    "x[m] =",
    "v[k] =",
    "prod",
    "cumprod",
    "cumulative_prod",
)
NOT_ON_ARRAYS = {
    *[
        "can_cast",
        "finfo",
        "iinfo",
        "isdtype",
        "result_type",
        "from_dlpack",
        "to_dpnp",
        "to_device",
        "may_share_memory",
        "shares_memory",
        "unpickle",
    ],
    *[
        "build_info",
        "current_device",
        "devices",
        "libraries",
        "set_device",
        "synchronize",
        "compile",
        "load",
        "fuse",
    ],
}


@functools.lru_cache(maxsize=1)
def host_arrays(side, step, dtype):
    shape = (side, side * step)
    vector = random(side * side * step, dtype=dtype)
    return {
        "x": random(*shape, dtype=dtype),
        "y": random(*shape, dtype=dtype, seed=1),
        "i": random(*shape, dtype="int32") >> 16 & 1023,
        "j": random(*shape, dtype="int32", seed=1) & 7,
        "m": random(*shape) < 0.5,
        "v": vector,
        "s": np.sort(vector[: side * step]),
        "k": random(side * side * step, dtype="int64") % (side * side),
    }


def cases(side, step, dtype, only):
    label = f"{side}^2{', strided' * (step > 1)}"
    for name, call in CALLS.items():
        if not any(text in name for text in only):
            continue
        used = [key for key in compile(call, name, "eval").co_names if key in "xyijmvsk"]
        yield Case(
            f"{name}, {label}",
            call,
            lambda used=used: {key: host_arrays(side, step, dtype)[key] for key in used},
            {"ours": OURS.get(name, call), "torch": TORCH.get(name, call)},
            checked=not name.startswith(UNCHECKED),
            constants={"n": side},
        )


def stepping(library, step):
    """The library with each input copied once, and seen at every `step`-th column."""
    copies = {}

    def to_device(host):
        if id(host) not in copies:
            copies[id(host)] = library.to_device(host)[..., ::step]
        return copies[id(host)]

    return library._replace(to_device=to_device)


def print_first_calls(library, dtype):
    """In a new process, a first call includes compiling its kernels for the device."""
    names = {key: library.to_device(host) for key, host in host_arrays(100, 1, dtype).items()}
    seconds = {}
    for name, call in CALLS.items():
        start = time.perf_counter()
        eval(OURS.get(name, call), {**names, "xp": sk, "n": 100, "library": library})
        library.wait()
        seconds[name] = time.perf_counter() - start
    for name in sorted(seconds, key=seconds.get, reverse=True)[:8]:
        print(f"{seconds[name]:.2f} s  {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=sk.set_device)
    parser.add_argument("--only", nargs="+", default=[""])
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--sides", type=int, nargs="+")
    parser.add_argument("--steps", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--budget", type=float, default=0.02, help="seconds a library and case")
    parser.add_argument("--first-calls", action="store_true")
    args = parser.parse_args()

    public = {name for name in dir(sk) if name[0] != "_" and inspect.isroutine(getattr(sk, name))}
    missing = public - NOT_ON_ARRAYS - {name.split(",")[0] for name in CALLS}
    assert not missing, f"add these to CALLS: {missing}"

    device = sk.current_device()
    libraries = libraries_for(device)
    if args.first_calls:
        return print_first_calls(libraries[0], args.dtype)
    print(device.name)
    sides = args.sides or [30, 5000 if device.kind == "gpu" else 2000]
    for side, step in itertools.product(sides, args.steps):
        views = [stepping(library, step) for library in libraries]
        progress = tqdm(list(cases(side, step, args.dtype, args.only)), leave=False, disable=None)
        results = [measure(case, views, args.budget) for case in progress]
        print(as_table(sorted(results, key=lambda r: r.speedup or np.inf)), end="\n\n", flush=True)


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        main()
