"""Times Fourier transforms beside the installed peers.

python benchmarks/fft.py [--device cuda:0] [--backend cufft] [--only ifft complex64]
"""

import argparse
from collections import deque
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
from tqdm import tqdm

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels.cli.bench.libraries import Library, libraries_for
from sycl_kernels.cli.bench.measure import Case, measure, random
from sycl_kernels.cli.bench.output import as_table


def transform(name, shape, dtype="complex64", axis=None):
    def inputs():
        real = np.finfo(dtype).dtype.name
        if name.startswith("irfft"):  # The peers need a spectrum that real data can have.
            signal = random(*shape[:-1], 2 * shape[-1] - 2, dtype=real) - 0.5
            return {"x": getattr(np.fft, name[1:])(signal)}
        if dtype == real:
            return {"x": random(*shape, dtype=real) - 0.5}
        return {"x": (random(*shape[:-1], 2 * shape[-1], dtype=real) - 0.5).view(dtype)}

    call = f"xp.fft.{name}(x)" if axis is None else f"xp.fft.{name}(x, None, {axis})"
    along = "" if axis is None else f" axis {axis}"
    return Case(f"{name} {dtype} {'x'.join(map(str, shape))}{along}", call, inputs)


def cases(side):
    points = side * side
    for shape in (1024,), (points,), (points // 1024, 1024), (1_000_003,):
        yield transform("fft", shape)
        yield transform("ifft", shape)
    yield transform("rfftn", (side, side), "float32")
    yield transform("ifftn", (side, side))

    # Shapes that nothing was tuned to.
    yield transform("ifft", (1000,))
    yield transform("irfft", (1025,))
    yield transform("ifft", (points // 128, 128))
    yield transform("ifft", (points // 4096, 4096))
    yield transform("ifft", (points // 1000, 1000))
    yield transform("ifft", (points // 2048, 1024), "complex128")
    yield transform("fft", (side, side), axis=0)
    yield transform("fft", (points // 2**16, 256, 256), axis=1)
    yield transform("fftn", (side // 20, 180, 250))
    yield transform("rfft2", (side * 3 // 4, side // 2), "float32")
    yield transform("rfft2", (side * 3 // 4, side - 96), "float32")
    yield transform("rfft", (points // 48_000, 48_000), "float32")
    yield transform("irfft", (points // 2048, 1025))
    yield transform("irfft2", (points // 2**18, 512, 257))


def jax_library(device):
    """Its functions are compiled, and its results awaited, which the other peers do not need."""
    jax = import_module("jax")
    jax.config.update("jax_enable_x64", True)
    place, latest = jax.devices(device.kind)[0], deque(maxlen=1)

    def compiled(name):
        function = jax.jit(getattr(jax.numpy.fft, name), static_argnums=(1, 2))
        return lambda *arguments: latest.append(function(*arguments)) or latest[0]

    names = [name for name in np.fft.__all__ if not name.endswith(("freq", "shift"))]
    namespace = SimpleNamespace(fft=SimpleNamespace(**{name: compiled(name) for name in names}))

    def wait():
        latest[0].block_until_ready()

    return Library("jax", namespace, lambda host: jax.device_put(host, place), np.asarray, wait)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=sk.set_device)
    parser.add_argument("--backend", help="for every length, in place of our own kernel too")
    parser.add_argument("--only", nargs="+", default=[], help="words in the names of the cases")
    parser.add_argument("--budget", type=float, default=0.5, help="seconds a library and case")
    args = parser.parse_args()

    device, domain = sk.current_device(), Domain("fft")
    every = cases(4096 if device.kind == "gpu" else 2048)
    chosen = [case for case in every if all(word in case.name for word in args.only)]
    libraries = libraries_for(device) + ([jax_library(device)] if find_spec("jax") else [])
    with domain.use(args.backend) if args.backend else nullcontext():
        results = [measure(case, libraries, args.budget) for case in tqdm(chosen, disable=None)]
        print(f"{device.name}, {domain.current(device)}\n{as_table(results)}")


if __name__ == "__main__":
    main()
