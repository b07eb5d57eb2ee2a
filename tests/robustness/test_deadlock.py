"""dpnp's asynchronous calls need the interpreter's lock to finish, so our waits must release it."""

import pytest
from processes import output_of

import sycl_kernels as sk

CODE = """
import faulthandler, threading
from concurrent.futures import ThreadPoolExecutor
import sycl_kernels as sk
import dpnp

faulthandler.dump_traceback_later(90, exit=True)
# dpnp 0.19 can deadlock by itself when two threads are inside it. Our calls take no turns.
one_at_a_time = threading.Lock()

def alternate(number):
    total = 0
    for _ in range(40):
        with one_at_a_time:
            theirs = dpnp.arange(1000, dtype="i4") + number
        ours = sk.asarray(theirs) * 2
        del theirs
        total += int(sk.sum(ours))
        theirs = sk.to_dpnp(ours)
        with one_at_a_time:
            total -= int(dpnp.sum(theirs))
        sk.synchronize()
    return total, int(ours[1])

with ThreadPoolExecutor(4) as pool:
    print(list(pool.map(alternate, range(4))))
"""


def test_alternating_with_dpnp_across_threads_finishes():
    pytest.importorskip("dpnp")
    if not any(device.usable for device in sk.devices("opencl,level_zero")):
        pytest.skip("dpnp needs an Intel device")
    assert output_of(CODE) == str([(0, 2 * (number + 1)) for number in range(4)])
