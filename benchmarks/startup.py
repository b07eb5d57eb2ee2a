"""From the first import to a first result, in new processes."""

import statistics
import subprocess
import sys

import sycl_kernels  # noqa: F401  (its environment lets dpnp find the CPU device too)

PROGRAM = """
import time
start = time.perf_counter()
import {name} as xp
x = xp.asarray([1.0, 2.0])
assert float((x + x)[1]) == 4
print(time.perf_counter() - start)
"""

for name in ("sycl_kernels", "dpnp"):
    command = [sys.executable, "-c", PROGRAM.format(name=name)]
    seconds = statistics.median(float(subprocess.check_output(command)) for _ in range(7))
    print(f"{name}: {seconds:.2f} s")
