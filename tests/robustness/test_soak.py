"""Eight threads of mixed operations, with every result checked and memory that stays flat.

The long form is `SYCL_KERNELS_SOAK=1000000 pytest -s tests/robustness/test_soak.py`.
"""

import gc
import os
import pickle
import resource
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import sycl_kernels as sk

OPERATIONS = int(os.environ.get("SYCL_KERNELS_SOAK", "8000"))
THREADS = 8
ROUNDS = 10
MIB = 2**20


def shifted(xp, x, y):
    x = xp.asarray(x, copy=True)
    x[1:] += x[:-1]
    return x


# Each runs on NumPy's arrays and on ours. Small whole numbers keep every result exact.
MIX = [
    lambda xp, x, y: x + y,
    lambda xp, x, y: x[::-1] * y[0],
    lambda xp, x, y: xp.where(x > y, x, y),
    lambda xp, x, y: xp.sum(x),
    lambda xp, x, y: xp.max(x, axis=0),
    lambda xp, x, y: x @ y.T,
    lambda xp, x, y: xp.reshape(x.T, (-1,)),
    lambda xp, x, y: xp.concat([x, y]),
    lambda xp, x, y: xp.astype(x, xp.int8),
    lambda xp, x, y: xp.sort(x, axis=1),
    lambda xp, x, y: xp.cumulative_sum(x, axis=0),
    lambda xp, x, y: x[x > 0],
    lambda xp, x, y: pickle.loads(pickle.dumps(x)),
    shifted,
]


def work(device, seed, count):
    random = np.random.default_rng(seed)
    with sk.use_device(device):
        while count > 0:
            shape = random.integers(1, 400 if random.random() < 0.02 else 40, 2)
            hosts = random.integers(-8, 9, (2, *shape)).astype(random.choice(["f4", "i4"]))
            chosen = [MIX[index] for index in random.integers(len(MIX), size=10)]
            x, y = map(sk.asarray, hosts)
            results = [operation(sk, x, y) for operation in chosen]
            del x, y  # while the work on them may still be queued
            for operation, result in zip(chosen, results, strict=True):
                assert np.array_equal(sk.asnumpy(result), operation(np, *hosts))
            count -= len(chosen)


def memory_after_round(device, number):
    with ThreadPoolExecutor(THREADS) as pool:
        share = OPERATIONS // (THREADS * ROUNDS)
        list(pool.map(lambda thread: work(device, (number, thread), share), range(THREADS)))
    sk.synchronize(device)
    gc.collect()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    return resident, sk.memory.stats(device)


def test_soak(device):
    gc.collect()
    used_before = sk.memory.stats(device).used
    rounds = [memory_after_round(device, number) for number in range(ROUNDS)]
    resident = [size for size, _ in rounds]
    print(f"\n{device}: resident MiB after each round: {[size // MIB for size in resident]}")
    assert {stats.used for _, stats in rounds} == {used_before}
    assert rounds[-1][1].cached - rounds[ROUNDS // 2][1].cached < 32 * MIB
    # The first rounds compile kernels and fill the pool.
    assert resident[-1] - resident[ROUNDS // 2] < 64 * MIB
