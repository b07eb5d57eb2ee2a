"""What a user's kernel costs: to compile, to find in the cache, and to call."""

import os
import statistics
import subprocess
import sys
import time

import sycl_kernels as sk

SOURCE = """
#include <sycl_kernels/kernel.hpp>
void add(sycl::queue& q, sk::Span<const float> x, sk::Span<const float> y, sk::Span<float> z) {
  sk::parallel_for(q, z.size(), [=](sycl::id<1> i) { z[i] = x[i] + y[i]; });
}
SK_EXPORT(add);
"""

COMPILE = """
import sys, time, sycl_kernels as sk
sk.devices()
start = time.perf_counter()
sk.compile(sys.argv[1])
print(time.perf_counter() - start)
"""


def compile_seconds(source):
    return float(subprocess.check_output([sys.executable, "-c", COMPILE, source]))


def call_seconds(call, count):
    start = time.perf_counter()
    for _ in range(count):
        call()
    sk.synchronize()
    return (time.perf_counter() - start) / count


def compare_calls(add, size, count):
    x, y, z = (sk.ones(size, dtype=sk.float32) for _ in range(3))
    add(x, y, z)
    assert bool(sk.all(z == 2))
    calls = (lambda: add(x, y, z), lambda: sk.add(x, y, out=z))
    rounds = [[call_seconds(call, count) for call in calls] for _ in range(15)]
    own, built_in = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
    print(f"{size:,} elements: {own:.2f} µs a call; sk.add takes {built_in:.2f} µs")


def main():
    print(sk.current_device().name)
    unseen = f"{SOURCE}// {os.urandom(8).hex()}\n"
    print(f"first compile: {compile_seconds(unseen):.1f} s")
    cached = statistics.median(compile_seconds(unseen) for _ in range(5))
    print(f"from the cache, in a new process: {cached * 1e3:.0f} ms")
    add = sk.compile(unseen).add
    compare_calls(add, 1024, 2000)
    compare_calls(add, 2**25, 5)


if __name__ == "__main__":
    main()
