"""Times Fourier transforms beside the installed peers.

python benchmarks/fft.py [--device cuda:0] [--backend cufft] [--only ifft complex64]
"""

import numpy as np
from beside_peers import main

from sycl_kernels.cli.bench.measure import Case, random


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


def cases(device):
    side = 4096 if device.kind == "gpu" else 2048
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


if __name__ == "__main__":
    main(__doc__, "fft", cases)
