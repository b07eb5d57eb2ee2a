"""A process that ends in the middle of its work ends quietly."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from processes import python

# The full check is SYCL_KERNELS_EXITS=50.
RUNS = int(os.environ.get("SYCL_KERNELS_EXITS", "2"))

START = """
import threading, time
import numpy as np
import sycl_kernels as sk
sk.set_device({device!r})
x = sk.ones(2**21)
a = sk.ones((96, 96))
"""

ENDINGS = {
    "work-queued": """
for _ in range(30):
    x = sk.sin(x)
""",
    "blas-in-short-lived-threads": """
for _ in range(4):
    thread = threading.Thread(target=lambda: a @ a)
    thread.start()
    thread.join()
""",
}

DAEMON = """
{setup}
started = threading.Event()
def work():
    while True:
        {step}
        started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
time.sleep(0.02)
"""

KEY = """
key = sk.fhe.KeyswitchKey(np.ones((512, 4, 257), np.uint64), 4)
lwes = sk.ones((256, 513), sk.uint64)
"""
GROUP = """
import atexit
atexit.register(time.sleep, 0.1)
parts = x.device.partition(2) if x.device.kind == "cpu" else [x.device]
group = sk.DeviceGroup(parts, [1] * len(parts))
"""
# Python code under our C++, which gives up the interpreter's lock and so is ended right there.
SLOW = """
class Slow:
    def __index__(self):
        time.sleep(0.002)
        return 1
    def __array__(self, dtype=None, copy=None):
        return np.ones(self.__index__())
    def __dlpack_device__(self):
        return self.__index__(), 0
    def __bool__(self):
        return self.__index__() > 0
    def __radd__(self, other):
        return self
"""

STEPS = {
    "reading-a-sum": ("", "float(sk.sum(x + x))"),
    "keyswitch": (KEY, "sk.fhe.keyswitch(lwes, key)"),
    "assigning-a-list": ("", "x[:3] = [1, 2, 3]"),
    "assigning-a-slow-value": (SLOW, "x[:1] = Slow()"),
    "a-slow-index": (SLOW, "x[Slow()], sk.zeros((Slow(), 2))"),
    "a-slow-slice": (SLOW, "x[Slow() :]"),
    "a-slow-truth": (SLOW, "x[:2].sum(keepdims=Slow())"),
    "a-slow-operand": (SLOW, "x + Slow()"),
    "index-arrays": ("", "x[[1, 2]] = x[[3, 4]]"),
    "large-product": ("a = sk.ones((1200, 1200))", "(a @ a)[0, 0].item()"),
    "last-library": (
        "a = sk.ones((900, 900)); name = sk.blas.backends()[-2:][0]",
        "with sk.blas.use(name): (a @ a)[0, 0].item()",
    ),
    "large-transfers": ("", "sk.asarray(sk.asnumpy(x))"),
    "allocating": ("", "sk.ones(2**20); sk.memory.release()"),
    "sharing-with-numpy": ("", "sk.from_dlpack(np.from_dlpack(x, device='cpu')).sum()"),
    "a-group": (GROUP, "group.map(sk.sin, x)"),
}


def assert_quiet(code):
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: python("-c", code), range(RUNS)))
    assert [(run.returncode, run.stdout + run.stderr) for run in runs] == [(0, "")] * RUNS


@pytest.mark.parametrize("ending", ENDINGS)
def test_exit_is_silent_and_successful(device, ending):
    assert_quiet(START.format(device=device.id) + ENDINGS[ending])


@pytest.mark.parametrize("name", STEPS)
def test_exit_with_a_daemon_thread_at_work(device, name):
    setup, step = STEPS[name]
    assert_quiet(START.format(device=device.id) + DAEMON.format(setup=setup, step=step))


@pytest.mark.parametrize("delay", [0, 0.03, 0.1, 0.2])
def test_exit_while_a_daemon_thread_opens_its_device(device, delay):
    assert_quiet(f"""
import threading, time
import sycl_kernels as sk
def work():
    x = sk.ones((300, 300), device={device.id!r})
    while True:
        float(sk.exp(x @ x).max())
threading.Thread(target=work, daemon=True).start()
time.sleep({delay})
""")


def test_an_earlier_exit_handler_can_still_use_a_daemon_thread(device):
    handler = """
import atexit
@atexit.register
def finish():
    stop.set()
    worker.join()
    assert totals == [2**21]
"""
    worker = """
stop, totals = threading.Event(), []
worker = threading.Thread(target=lambda: stop.wait() and totals.append(int(x.sum())), daemon=True)
worker.start()
"""
    assert_quiet(handler + START.format(device=device.id) + worker)
