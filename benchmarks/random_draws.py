"""Times random draws beside the installed peers.

python benchmarks/random_draws.py [--device cuda:0] [--only normal float32]
"""

import argparse
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from tqdm import tqdm

import sycl_kernels as sk
from sycl_kernels.cli.bench.libraries import libraries_for
from sycl_kernels.cli.bench.measure import Result, median_seconds
from sycl_kernels.cli.bench.output import as_table

# Each draw's mean, and its spellings: that of NumPy's Generator, then PyTorch's and JAX's.
DRAWS = {
    "uniform float32": (
        0.5,
        "rng.random(n, np.float32)",
        "xp.rand(n, device=device)",
        "uniform(key, (n,), 'float32')",
    ),
    "uniform float64": (
        0.5,
        "rng.random(n)",
        "xp.rand(n, dtype=xp.float64, device=device)",
        "uniform(key, (n,), 'float64')",
    ),
    "normal float32": (
        0,
        "rng.standard_normal(n, np.float32)",
        "xp.randn(n, device=device)",
        "normal(key, (n,), 'float32')",
    ),
    "normal float64": (
        0,
        "rng.standard_normal(n)",
        "xp.randn(n, dtype=xp.float64, device=device)",
        "normal(key, (n,), 'float64')",
    ),
    "integers below 10": (
        4.5,
        "rng.integers(0, 10, n)",
        "xp.randint(10, (n,), device=device)",
        "randint(key, (n,), 0, 10)",
    ),
    "gamma(2.5)": (2.5, "rng.standard_gamma(2.5, n)", None, None),
    "beta(2, 6)": (0.25, "rng.beta(2, 6, n)", None, None),
    "poisson(3)": (3, "rng.poisson(3, n)", None, None),
    "poisson(300)": (300, "rng.poisson(300, n)", None, None),
    "binomial(300, 0.3)": (90, "rng.binomial(300, 0.3, n)", None, None),
    "permutation": (
        None,
        "rng.permutation(n)",
        "xp.randperm(n, device=device)",
        "permutation(key, n)",
    ),
}


def cases(large):
    """The name of a draw, and the power of 2 that is its size."""
    names = list(DRAWS)
    yield from ((name, 10) for name in ("uniform float32", "normal float64", "integers below 10"))
    yield from ((name, large) for name in names[:5])
    yield from ((name, large - 4) for name in names[5:])


def seconds_of(library, name, n, budget):
    """None for a peer that lacks the draw."""
    mean, expression, for_torch, _ = DRAWS[name]
    xp = library.namespace
    names = {"xp": xp, "np": np, "n": n, "device": library.device}
    if library.name == "torch":
        if (expression := for_torch) is None:
            return None
    elif hasattr(xp.random, "default_rng"):
        names["rng"] = xp.random.default_rng(0)
        if not hasattr(names["rng"], expression[4 : expression.index("(")]):
            names["rng"] = xp.random
    else:
        return None
    draws = eval(expression, names)
    if library.name == "ours":
        error = float(draws.mean()) - ((n - 1) / 2 if mean is None else mean)
        if abs(error) > 5 * float(draws.std()) / n**0.5:
            raise ArithmeticError(f"{name}: the mean is off by {error}")
    del draws
    library.wait()
    return median_seconds(expression, names, library.wait, budget)


def jax_seconds(name, n, budget):
    """Compiled, and with one key throughout, so that splitting it is not counted."""
    if (expression := DRAWS[name][-1]) is None:
        return None
    jax = import_module("jax")
    jax.config.update("jax_enable_x64", True)
    draw = jax.jit(eval(f"lambda key: {expression}", {**vars(jax.random), "n": n}))
    key = jax.random.key(0)
    last = [draw(key).block_until_ready()]
    names = {"draw": draw, "key": key, "last": last}
    return median_seconds("last[0] = draw(key)", names, lambda: last[0].block_until_ready(), budget)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=sk.set_device)
    parser.add_argument("--only", nargs="+", default=[], help="words in the names of the cases")
    parser.add_argument("--budget", type=float, default=0.3, help="seconds a library and case")
    args = parser.parse_args()

    device = sk.current_device()
    timers = {library.name: partial(seconds_of, library) for library in libraries_for(device)}
    if "cupy" in device._vendor.peers and find_spec("jax"):
        timers["jax"] = jax_seconds
    every = cases(28 if device.kind == "gpu" else 24)
    chosen = [case for case in every if all(word in case[0] for word in args.only)]
    results = []
    for name, power in tqdm(chosen, disable=None):
        seconds = {library: time(name, 2**power, args.budget) for library, time in timers.items()}
        results.append(Result(f"{name}, 2^{power}", {k: v for k, v in seconds.items() if v}))
    print(f"{device.name}\n{as_table(results)}")


if __name__ == "__main__":
    main()
