"""Times matrix products beside the installed peers.

python benchmarks/matmul.py [--device cuda:0] [--backend generic] [--only float32 64]
"""

import argparse
from contextlib import nullcontext

from tqdm import tqdm

import sycl_kernels as sk
from sycl_kernels.cli.bench.libraries import libraries_for
from sycl_kernels.cli.bench.measure import Case, measure, random
from sycl_kernels.cli.bench.output import as_table


def product(left, right, dtype="float32", expression="a @ b"):
    def inputs():
        return {"a": random(*left, dtype=dtype), "b": random(*right, dtype=dtype, seed=1)}

    name = expression.replace("a", str(left)).replace("b", str(right))
    return Case(f"{dtype} {name}".replace(", ", ","), expression, inputs)


def cases(side, stack):
    square = (side, side)
    for dtype in ("float32", "float64"):
        yield product(square, square, dtype)
    yield product((side // 2 + 1, side - 3), (side - 3, side // 3))
    yield product(square, square, expression="a.T @ b")
    for small in (8, 64, 100, 128, 256, 512):
        yield product((small, small), (small, small))
    for dtype in ("float16", "int32"):
        yield product((side // 8, side // 8), (side // 8, side // 8), dtype)
    wide = (2 * side, 2 * side)
    yield product(wide, wide[:1])
    yield product(wide[:1], wide)
    yield product((4 * side * side,), (4 * side * side,))
    yield product((side * side // 4, 3), (3, 3))
    yield product((stack, 20), (stack, 20), expression="a.T @ b")
    for small in (3, 8, 16, 32, 64):
        shape = (stack * 16 // small**2, small, small)
        yield product(shape, shape)
    yield product((stack // 16, 16, 16), (stack // 16, 16, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", type=sk.set_device)
    parser.add_argument("--backend", help="in place of the choice by device and size")
    parser.add_argument("--only", nargs="+", default=[], help="words in the names of the cases")
    parser.add_argument("--budget", type=float, default=0.5, help="seconds a library and case")
    args = parser.parse_args()

    device = sk.current_device()
    every = cases(4096, 1 << 20) if device.kind == "gpu" else cases(2048, 1 << 17)
    chosen = [case for case in every if all(word in case.name for word in args.only)]
    libraries = libraries_for(device)
    with sk.blas.use(args.backend) if args.backend else nullcontext():
        results = [measure(case, libraries, args.budget) for case in tqdm(chosen, disable=None)]
        print(f"{device.name}, {sk.blas.backend()}\n{as_table(results)}")


if __name__ == "__main__":
    main()
