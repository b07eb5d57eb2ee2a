"""Times the keyswitches and integer matmul beside their peers, and checks every result.

python benchmarks/keyswitch.py [--device cuda] [--json figures.json] [--chart chart.svg]

Needs a C compiler with OpenMP, for the reference loop.
"""

import argparse
import ctypes
import importlib.util
import json
import statistics
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple

import numpy as np

import sycl_kernels as sk
from sycl_kernels._native import fhe as native


class Parameters(NamedTuple):
    shape: tuple[int, ...]
    base_log: int
    dtype: str = "uint64"


SETS = {
    "Packing, compression": Parameters((2048, 3, 5, 256), 4),
    "Packing, Gaussian": Parameters((2048, 2, 5, 256), 6),
    "Packing, Concrete ML": Parameters((2048, 2, 2, 2048), 14),
    "LWE, CPU default": Parameters((2048, 4, 919), 4),
    "LWE, GPU default": Parameters((2048, 5, 921), 3),
    "LWE, KS32": Parameters((2048, 4, 919), 4, "uint32"),
}
GPU_BATCHES = [1, 32, 256, 257, 1000, 2048, 4096]
CPU_BATCHES = [1, 37, 256]

# Recorded, not run here: tfhe-rs's CUDA back end of August 2026 in its best variant, with the key
# resident, timed by CUDA events on an H200. Microseconds for each batch size.
TFHE_RS_H200 = {
    "Packing, compression": {1: 1368, 32: 1381, 256: 1435, 4096: 11359},
    "Packing, Concrete ML": {2048: 12683},
    "LWE, CPU default": {1: 100, 32: 162, 256: 823, 4096: 10721},
}

rng = np.random.default_rng(0)


def random_words(shape, dtype):
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def microseconds(call, wait=sk.synchronize, queued=1):
    """The median time of a call, when `queued` of them are followed by one wait."""
    call()
    wait()
    samples, deadline = [], perf_counter() + 0.3
    while len(samples) < 3 or (len(samples) < 51 and perf_counter() < deadline):
        start = perf_counter()
        for _ in range(queued):
            call()
        wait()
        samples.append((perf_counter() - start) / queued * 1e6)
    return statistics.median(samples)


def our_times(call, device):
    """A call on its own with the wait for its result, and one among many."""
    wait = device.engine.wait
    alone = microseconds(call, wait)
    queued = int(np.clip(3000 // alone, 1, 50))
    return {"alone": alone, "queued": microseconds(call, wait, queued) if queued > 1 else alone}


@cache
def compiled_loop():
    source = Path(__file__).with_name("keyswitch_loop.c")
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "loop.so")
        flags = ["-O3", "-march=native", "-mprefer-vector-width=512", "-fopenmp", "-fPIC"]
        subprocess.run(["cc", *flags, "-shared", source, "-o", library], check=True)
        function = ctypes.CDLL(str(library)).subtract_products
    function.argtypes = [np.ctypeslib.ndpointer(np.uint64, flags="C")] * 3 + [ctypes.c_int64] * 5
    return function


def loop_rows(lwes, words, base_log):
    """The negated product of the digits and the key, a row for each LWE."""
    rows = np.zeros((len(lwes), *words.shape[2:]), np.uint64)
    compiled_loop()(lwes, words, rows, len(lwes), *words.shape[:2], base_log, rows[0].size)
    return rows


def finish(rows, bodies, dtype):
    """Adds the bodies to `loop_rows`, and for a packing key rotates and sums them."""
    rows = rows.astype(dtype)
    if rows.ndim == 2:
        rows[:, -1] += bodies if dtype == "uint64" else ((bodies + 2**31) >> 32).astype(dtype)
        return rows
    rows[:, -1, 0] += bodies
    size = rows.shape[-1]
    glwes = np.zeros((-(-len(rows) // size), *rows.shape[1:]), dtype)
    for index, row in enumerate(rows):
        glwe, j = divmod(index, size)
        glwes[glwe, :, j:] += row[:, : size - j]
        glwes[glwe, :, :j] -= row[:, size - j :]
    return glwes


def time_keyswitches(device, name):
    shape, base_log, dtype = SETS[name]
    is_packing, is_cpu = len(shape) == 4, device.kind == "cpu"
    switch = sk.fhe.packing_keyswitch if is_packing else sk.fhe.keyswitch
    batches = CPU_BATCHES if is_cpu else GPU_BATCHES
    words, lwes = random_words(shape, dtype), random_words((batches[-1], shape[0] + 1), "uint64")
    wide_words = words.astype(np.uint64)
    rows = loop_rows(lwes, wide_words, base_log)
    key = (sk.fhe.PackingKey if is_packing else sk.fhe.KeyswitchKey)(words, base_log=base_log)
    for count in batches:
        call = partial(switch, sk.asarray(lwes[:count]), key)
        expected = finish(rows[:count], lwes[:count, -1], dtype)
        np.testing.assert_array_equal(sk.asnumpy(call()), expected, strict=True)
        peers = {}
        if is_cpu and dtype == "uint64":
            peers["loop"] = microseconds(partial(loop_rows, lwes[:count], wide_words, base_log))
            sleep(0.05)  # OpenMP's threads spin for a while.
        elif "H200" in device.name and count in TFHE_RS_H200.get(name, {}):
            peers["tfhe-rs"] = TFHE_RS_H200[name][count]
        yield {"work": name, "size": count, **our_times(call, device), "peers": peers}


def matmul_peers(device, a, b):
    if device.backend == "cuda" and importlib.util.find_spec("cupy"):
        import cupy

        call = partial(cupy.matmul, cupy.asarray(a), cupy.asarray(b))
        yield "CuPy", microseconds(call, cupy.cuda.Device().synchronize)
    if device.backend in ("opencl", "level_zero"):
        import dpnp

        x, y = (dpnp.asarray(z, device=device.sycl_device) for z in (a, b))
        yield "dpnp", microseconds(partial(dpnp.matmul, x, y), x.sycl_queue.wait)


def time_matmuls(device):
    for dtype in ["uint64", "int32", "int16", "int8"]:
        for size in [512, 1001] if device.kind == "cpu" else [512, 1001, 4096]:
            a, b = random_words((2, size, size), dtype)
            call = partial(sk.matmul, sk.asarray(a), sk.asarray(b))
            # Freivalds' check: a wrong element escapes an odd probe only by cancellation.
            probes = random_words((size, 4), dtype) | 1
            np.testing.assert_array_equal(sk.asnumpy(call()) @ probes, a @ (b @ probes))
            times = our_times(call, device)
            peers = dict(matmul_peers(device, a, b))
            yield {"work": f"matmul, {dtype}", "size": size, **times, "peers": peers}


def describe(row):
    peers = "".join(
        f"  {name} {time:,.0f} ({time / row['queued']:.1f}x)" for name, time in row["peers"].items()
    )
    return f"{row['work']:22}{row['size']:6}{row['queued']:12,.1f}{row['alone']:12,.1f}{peers}"


def draw_chart(figures, path):
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "keyswitch"})
    rows = [row for row in figures["rows"] if row["peers"] and "matmul" not in row["work"]]
    if not rows:
        raise SystemExit(f"no chart: there is no peer's figure for {figures['device']}")
    [peer] = rows[0]["peers"]
    figure, axes = plt.subplots(figsize=(8, 1.2 + 0.42 * len(rows)), layout="constrained")
    places = np.arange(len(rows))
    axes.barh(places - 0.2, [row["peers"][peer] for row in rows], 0.4, color="#aaa", label=peer)
    bars = axes.barh(places + 0.2, [row["queued"] for row in rows], 0.4, label="sycl-kernels")
    axes.bar_label(bars, [f"{row['peers'][peer] / row['queued']:.0f}×" for row in rows], padding=3)
    axes.set_yticks(places, [f"{row['work']}: {row['size']:,}" for row in rows])
    axes.set(xscale="log", xlabel="µs for the batch", title=f"Keyswitches on {figures['device']}")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", help="by default the current one")
    parser.add_argument(
        "--only", default="", help="part of a row's name, such as Packing or matmul"
    )
    parser.add_argument("--route", choices=native.Route.__members__, help="by default the fastest")
    parser.add_argument("--json", type=Path, help="write the figures here")
    parser.add_argument("--chart", type=Path, help="draw the keyswitches' figures here")
    options = parser.parse_args()

    device = sk.Device(options.device) if options.device else sk.current_device()
    sk.set_device(device)
    if options.route:
        if not native.has_route(device.engine, native.Route[options.route]):
            parser.error(f"{device.id} has no route {options.route}")
        native.force_route(native.Route[options.route])
    jobs = {name: time_keyswitches(device, name) for name in SETS} | {
        "matmul": time_matmuls(device)
    }

    print(f"{device.name}, µs\n{'':22}{'size':>6}{'queued':>12}{'alone':>12}  peers")
    figures = {"version": 1, "device": device.name, "rows": []}
    for name, rows in jobs.items():
        for row in rows if options.only.lower() in name.lower() else ():
            print(describe(row), flush=True)
            figures["rows"].append(row)
    if options.json:
        options.json.write_text(json.dumps(figures, indent=1))
    if options.chart:
        draw_chart(figures, options.chart)


if __name__ == "__main__":
    main()
