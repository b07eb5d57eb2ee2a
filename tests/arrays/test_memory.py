import numpy as np
import pytest
from processes import output_of

import sycl_kernels as sk

pytestmark = pytest.mark.usefixtures("device")

MIB = 2**20


def held():
    stats = sk.memory.stats()
    return stats.used + stats.cached


def test_discarded_results_reuse_one_block():
    x = sk.ones(MIB, "float32")
    sk.memory.release()
    before = held()
    for _ in range(1000):
        x + x
    assert held() - before == x.nbytes


def test_varied_sizes_keep_the_pool_bounded(device):
    code = f"""
        import random, sycl_kernels as sk
        sk.set_device({device.id!r})
        random.seed(0)
        for _ in range(300):
            sk.empty(random.randrange(200 << 20), "uint8")
        print(sk.memory.stats().peak)
        sk.memory.release()
        print(*sk.memory.stats()[:2])
    """
    peak, used, cached = map(int, output_of(code).split())
    assert 150 * MIB < peak <= 420 * MIB
    assert used == cached == 0


def test_scratch_memory_grows_no_faster_than_the_job(device):
    code = """
        import sycl_kernels as sk
        sk.set_device({!r})
        x = sk.arange({}) * 7919 % 1000
        for function in sk.sort, sk.unique_all, sk.cumulative_sum, sk.var, sk.nonzero, sk.argmax:
            function(x)
        print(sk.memory.stats().peak)
    """
    usual, tenfold = (int(output_of(code.format(device.id, n))) for n in (200_000, 2_000_000))
    assert tenfold <= 11 * usual


def test_work_goes_on_after_an_impossible_size(device):
    with pytest.raises(MemoryError, match=f"{2**50} bytes on {device.id}.*{device.memory}"):
        sk.empty(2**50, "uint8")
    assert int(sk.ones(10).sum()) == 10


def test_inputs_may_be_dropped_under_a_slow_kernel():
    x = sk.full(4 * MIB, 0.5)
    result = sk.sin(x) ** x
    del x
    for _ in range(4):
        sk.full(4 * MIB, np.nan)
    np.testing.assert_allclose(sk.asnumpy(result), np.sin(0.5) ** 0.5, rtol=1e-14)


def test_sizes_past_32_bits():
    count = 2**31 + 17
    x = sk.ones(count, "int8")
    x += x
    x[-1] = 5
    assert int(x.sum()) == 2 * count + 3
    assert int(x.argmax()) == count - 1
    x[::-2] += 1
    assert x[-3:].tolist() == [3, 2, 6] and x[:2].tolist() == [3, 2]
    assert x[sk.asarray([count - 1, 1])].tolist() == [6, 2]
    del x
    sk.memory.release()
