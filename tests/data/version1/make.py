"""How the files beside this one were written: by running it with commit 684f74a installed.

They stand for what users have on disk, so never write them again with a later version.
"""

import pickle
from pathlib import Path

import numpy as np

import sycl_kernels as sk

DTYPES = ["bool", "int8", "uint64", "float16", "float32", "complex64"]
USM_TYPES = ["device", "shared", "host"]
SOURCE = """
#include <sycl_kernels/kernel.hpp>

void describe(sycl::queue& q, const sk::DeviceInfo& d, sk::Span<std::int64_t> out) {
  const int vendor = d.vendor == sk::Vendor::intel    ? 10
                     : d.vendor == sk::Vendor::nvidia ? 20
                     : d.vendor == sk::Vendor::amd    ? 30
                                                      : -1;
  const std::array<std::int64_t, 8> fields{vendor,          d.is_cpu,         d.has_float64,
                                           d.compute_units, d.max_group_size, d.cuda_arch,
                                           d.local_memory,  d.memory};
  q.single_task([=] { for (int i = 0; i < 8; ++i) out[i] = fields[i]; });
}
SK_EXPORT(describe);

void scale(sycl::queue& q, float a, sk::View<const float, 2> x, sk::View<float, 2> y) {
  sk::parallel_for(q, y.range(), [=](sycl::id<2> i) { y[i] = a * x[i]; });
}
SK_EXPORT(scale);
"""
OFFSET = 0.25


def blend(x, y, weight, steps):
    return sk.clip(x * (1 - weight), -1, 1) + y**2 + weight / (steps + 1) + OFFSET


def spread(x, y):
    return sk.sum(abs(x - y) * 2, axis=-1)


def host_array(dtype):
    return (np.arange(6).reshape(2, 3) * 7 % 5).astype(dtype)


def words(shape, dtype):
    counter = np.arange(1, np.prod(shape) + 1, dtype="uint64").reshape(shape)
    return (counter * counter * np.uint64(0x9E3779B97F4A7C15)).astype(dtype)


def main():
    folder = Path(__file__).parent
    targets = {"backends": "all", "cuda_arch": "sm_80", "hip_arch": "gfx90a"}
    module = sk.compile(SOURCE, **targets)
    module.save(folder / "module.skmod")
    fused = sk.fuse(blend).build((sk.float32, sk.float32, float, int), **targets)
    fused.save(folder / "blend.skmod")
    sk.fuse(spread).build(sk.float16, **targets).save(folder / "spread.skmod")
    repeats = sk.asarray([3, 1, 3])
    pickles = {
        "arrays": {
            (dtype, usm): sk.asarray(host_array(dtype), usm_type=usm).T
            for dtype in DTYPES
            for usm in USM_TYPES
        },
        "device": sk.Device("cpu"),
        "group": sk.DeviceGroup(["cpu"], weights=[2]),
        "keys": (
            sk.fhe.KeyswitchKey(words((4, 2, 3), "uint32"), 5),
            sk.fhe.PackingKey(words((4, 2, 2, 4), "uint64"), 7),
        ),
        "module": module,
        "fused_module": fused,
        "fused_function": sk.fuse(abs),
        "results": (
            sk.unique_all(repeats),
            sk.unique_counts(repeats),
            sk.unique_inverse(repeats),
            sk.finfo(sk.float16),
            sk.iinfo(sk.int8),
            sk.DeviceError("lost"),
            sk.CompileError("wrong"),
        ),
    }
    for name, value in pickles.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value))


if __name__ == "__main__":
    main()
