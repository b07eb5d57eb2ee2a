"""A process that ends in the middle of its work ends quietly."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from processes import python

# The full check is SYCL_KERNELS_EXITS=50.
RUNS = int(os.environ.get("SYCL_KERNELS_EXITS", "2"))

START = """
import threading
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
    "daemon-thread-at-work": """
started = threading.Event()
def work():
    while True:
        float(sk.sum(x + x))
        started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
""",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_exit_is_silent_and_successful(device, ending):
    code = START.format(device=device.id) + ENDINGS[ending]
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: python("-c", code), range(RUNS)))
    assert [(run.returncode, run.stdout + run.stderr) for run in runs] == [(0, "")] * RUNS
