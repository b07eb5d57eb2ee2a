"""Work that passes a driver's limits on a launch or an allocation."""

import numpy as np
import pytest
import simulated
from processes import output_of

import sycl_kernels as sk

# Each needs 2^32 work-items or more. The simulated driver touches none of the memory.
LARGE_WORK = {
    "scan": "sk.empty((2**26, 32), sk.float32).cumsum(1)",
    "reduction": "sk.empty((2**29, 17), sk.uint8).max(1)",
    "elementwise": "-sk.broadcast_to(sk.empty((1, 2), 'i1'), (2**32 + 9, 2))",
    "sort": "sk.sort(sk.empty((2**25 + 9, 129), sk.int8))",
    "digits": "sk.fhe.decompose(sk.empty(2**32 + 9, sk.uint32), 8, 1)",
}


@pytest.mark.parametrize("work", LARGE_WORK)
def test_hip_is_never_asked_for_more_than_32_bits_of_work_items(work):
    code = f"""
        import sycl_kernels as sk
        from simulated_driver import Driver
        {LARGE_WORK[work]}
        print(Driver("hip").count("launches"))
    """
    assert int(simulated.run(code, "hip", devices=1, memory=192 << 30)) > 1


@pytest.fixture
def large_gpu(device):
    if device.kind != "gpu" or device.memory < 64 << 30:
        pytest.skip("needs a GPU with 64 GiB")
    yield
    sk.memory.release()


def numbered_rows(count, width, dtype):
    """Row i is (i % 251) + 0, 1, 2 and so on, so that a part that starts anew would show."""
    first = sk.tile(sk.arange(251, dtype=dtype), count // 251 + 1)[:count, None]
    return first + sk.arange(width, dtype=dtype)


def ends_of(x):
    return sk.asnumpy(sk.concat([x[:300], x[x.shape[0] // 2 - 150 :][:300], x[-300:]]))


@pytest.mark.parametrize(
    ("count", "width", "dtype", "work"),
    [
        # A scan launches 64 work-items a row, and with warps of 32 the later half are idle.
        (2**27 + 999, 32, "float32", lambda x: x.cumsum(1)),
        (2**29 + 999, 17, "uint8", lambda x: x.max(1)),
        (2**32 + 999, 2, "uint8", lambda x: ~x[:, ::-1]),
        (2**25 + 999, 129, "uint8", lambda x: np.sort(x, 1)),
    ],
    ids=["scan", "reduction", "elementwise", "sort"],
)
def test_a_launch_in_parts_gives_the_right_result(large_gpu, count, width, dtype, work):
    x = numbered_rows(count, width, dtype)
    np.testing.assert_array_equal(ends_of(work(x)), work(ends_of(x)))


def test_one_allocation_stays_within_an_intel_gpus_limit(device):
    if device.kind != "cpu":
        pytest.skip("only the CPU device can pose as an Intel GPU")
    code = """
        import pytest, sycl_kernels as sk
        assert sk.current_device().kind == "gpu"
        limit = sk.current_device().sycl_device.max_mem_alloc_size
        assert int(sk.ones(limit, sk.int8)[-1]) == 1
        assert sk.memory.stats().peak < limit + 4096
        with pytest.raises(MemoryError, match=f"allows {limit} in one piece"):
            sk.empty(limit + 1, sk.int8)
    """
    poser = simulated.build("libintel_gpu.so", ["intel_gpu.cpp"]) / "libintel_gpu.so"
    output_of(code, LD_PRELOAD=poser, ONEAPI_DEVICE_SELECTOR="opencl:*")
