"""Times `sk.linalg` beside the installed peers.

python benchmarks/linalg.py [--device cuda:0] [--backend generic] [--only svd 64]
"""

import numpy as np
from beside_peers import main

from sycl_kernels.cli.bench.measure import Case

# Signs of vectors are free, so the part that is compared comes first.
EXPRESSIONS = {
    "solve": "xp.linalg.solve(a, b)",
    "cholesky": "xp.linalg.cholesky(p)",
    "inv": "xp.linalg.inv(a)",
    "det": "xp.linalg.det(a)",
    "qr": "xp.linalg.qr(a)[::-1]",
    "eigh": "xp.linalg.eigh(p)",
    "svd": "xp.linalg.svd(a, full_matrices=False)[1:]",
}


def case(name, shape, dtype="float32"):
    def inputs():
        m, n = shape[-2:]
        generator = np.random.default_rng(shape)
        a = generator.standard_normal(shape, np.float32).astype(dtype)
        if a.dtype.kind == "c":
            a += 1j * generator.standard_normal(shape, np.float32)
        a = a / m**0.5
        if name in ("cholesky", "eigh"):
            return {"p": a @ a.conj().mT + np.eye(n, dtype=dtype)}
        if m == n:  # Rows are exchanged at every step, and yet the determinant stays near 1.
            a = a / 4 + np.roll(np.eye(n, dtype=dtype), 1, 0)
        return {"a": a, **({"b": a[..., :1] + 1} if name == "solve" else {})}

    return Case(f"{name} {dtype} {'x'.join(map(str, shape))}", EXPRESSIONS[name], inputs)


def cases(device):
    is_gpu = device.kind == "gpu"
    side, scale = (2048, 1) if is_gpu else (1024, 10)
    stacks = [(10**6, 3), (10**5, 8), (20_000, 32), (1000, 64)]
    for name in EXPRESSIONS:
        yield case(name, (64, 64))
        yield case(name, (side, side))
        yield case(name, (side, side), "float64")
        for count, n in stacks:
            # Peers form each Q by itself, which would take minutes.
            count = min(count, 20_000) if name == "qr" and is_gpu else count // scale
            yield case(name, (count, n, n))
        yield case(name, (4, 4), "float64")
        yield case(name, (5000 // scale, 21, 21), "float64")
        yield case(name, (20_000 // scale, 6, 6), "complex64")
        yield case(name, (40, 150, 150))
    for name in "qr", "svd":
        yield case(name, (10**6 // scale, 64))
        yield case(name, (300_000 // scale, 23), "float64")
        yield case(name, (100_000 // scale, 200))


if __name__ == "__main__":
    main(__doc__, "lapack", cases)
