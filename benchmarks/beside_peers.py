"""The command line of the benchmarks that time one domain's cases beside every installed peer."""

import argparse
from collections import deque
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from tqdm import tqdm

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels.cli.bench.libraries import Library, libraries_for
from sycl_kernels.cli.bench.measure import measure
from sycl_kernels.cli.bench.output import as_table


def jax_library(device):
    """Its functions are compiled, and its results awaited, which the other peers do not need."""
    jax = import_module("jax")
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")
    place, latest = jax.devices(device.kind)[0], deque(maxlen=1)

    @cache
    def compiled(function, static, names):
        return jax.jit(function, static_argnums=static, static_argnames=names)

    class Compiled:
        def __init__(self, original):
            self._original = original

        def __getattr__(self, name):
            setattr(self, name, Compiled(getattr(self._original, name)))
            return getattr(self, name)

        def __call__(self, *arguments, **options):
            static = tuple(i for i, x in enumerate(arguments) if not hasattr(x, "shape"))
            latest.append(compiled(self._original, static, tuple(options))(*arguments, **options))
            return latest[0]

    def wait():
        jax.block_until_ready(list(latest))

    namespace = Compiled(jax.numpy)
    return Library("jax", namespace, lambda host: jax.device_put(host, place), np.asarray, wait)


def main(description, domain, cases):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--device", type=sk.set_device)
    parser.add_argument("--backend", help="in place of the choice by device and size")
    parser.add_argument("--only", nargs="+", default=[], help="words in the names of the cases")
    parser.add_argument("--without", nargs="+", default=[], help="peers to leave out")
    parser.add_argument("--budget", type=float, default=0.5, help="seconds a library and case")
    args = parser.parse_args()

    device, domain = sk.current_device(), Domain(domain)
    chosen = [case for case in cases(device) if all(word in case.name for word in args.only)]
    libraries = libraries_for(device) + ([jax_library(device)] if find_spec("jax") else [])
    libraries = [library for library in libraries if library.name not in args.without]
    with domain.use(args.backend) if args.backend else nullcontext():
        results = [measure(case, libraries, args.budget) for case in tqdm(chosen, disable=None)]
        print(f"{device.name}, {domain.current(device)}\n{as_table(results)}")
