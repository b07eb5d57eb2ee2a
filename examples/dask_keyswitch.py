"""Shards a large keyswitch batch over Dask workers, one for each device.

    python examples/dask_keyswitch.py [--lwes 16384] [device ...]

The key and the ciphertexts are random words, which cost a keyswitch as much as real ones.
"""

import argparse
import time

import numpy as np
from distributed import Client

import sycl_kernels as sk
from sycl_kernels.dask import Broadcast, local_cluster

DIMENSION, OUTPUT_DIMENSION, LEVELS, BASE_LOG = 2048, 918, 4, 4
SHARD = 1024


def random_words(seed, *shape):
    return np.random.default_rng(seed).integers(2**64, size=shape, dtype=np.uint64)


def load_shard(start, total):
    """Stands for reading rows from storage."""
    return random_words(start + 1, min(SHARD, total - start), DIMENSION + 1)


def switch_shard(start, total, key):
    # A task that loads its own rows can be run again elsewhere if its worker dies.
    return sk.asnumpy(sk.fhe.keyswitch(load_shard(start, total), key.get()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("devices", nargs="*", help="such as cuda:0 (default: all of the best kind)")
    parser.add_argument("--lwes", type=int, default=16384, help="the size of the batch")
    args = parser.parse_args()
    if args.lwes < 1:
        parser.error("--lwes must be 1 or more")

    words = random_words(0, DIMENSION, LEVELS, OUTPUT_DIMENSION + 1)
    key = sk.fhe.KeyswitchKey(words, base_log=BASE_LOG)
    starts = range(0, args.lwes, SHARD)

    with local_cluster(args.devices or None) as cluster, Client(cluster) as client:
        # Each worker receives the key once, and keeps it on its own device.
        remote_key = Broadcast(client, key)
        began = time.perf_counter()
        futures = [client.submit(switch_shard, start, args.lwes, remote_key) for start in starts]
        shards = client.gather(futures)
        seconds = time.perf_counter() - began
        workers = ", ".join(sorted(cluster.workers))

    expected = sk.fhe.keyswitch(load_shard(starts[-1], args.lwes), key)
    np.testing.assert_array_equal(shards[-1], sk.asnumpy(expected))
    print(f"Switched {sum(map(len, shards))} LWEs on {workers} in {seconds:.2f} s.")
    print(f"The last shard equals the same work done here, on {sk.current_device()}.")


if __name__ == "__main__":
    main()
