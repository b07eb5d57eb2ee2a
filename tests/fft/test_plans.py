"""The cache of plans: its bound, and its safety with queued work and with threads."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
import pytest
from arrays import assert_close, both
from spectra import assert_transform

import sycl_kernels as sk
from sycl_kernels import _native

pytestmark = pytest.mark.usefixtures("backend")

MAX_PLANS = 32


def plans():
    return _native.fft.count_plans(sk.current_device().engine)


def test_a_plan_is_made_once_and_can_be_released():
    x, _ = both((6, 30), "complex64")
    sk.fft.release_plans()
    used = sk.memory.stats().used
    for same_problem in x, x + 1, sk.reshape(x, (2, 3, 30)), x[::-1]:
        sk.fft.fft(same_problem)
    assert plans() == 1
    sk.fft.release_plans()
    assert (plans(), sk.memory.stats().used) == (0, used)


def test_plans_may_be_evicted_while_their_work_is_queued():
    x, host = both((200, 50), "complex64")
    lengths = range(3, MAX_PLANS + 12)
    results = [sk.fft.fft(x, n) for n in lengths]
    assert plans() == MAX_PLANS
    for n, result in zip(lengths, results, strict=True):
        assert_close(result, np.fft.fft(host, n), scale=50)


def test_threads_share_plans_while_another_releases_them(device):
    def work(seed):
        with sk.use_device(device):
            for _ in range(6):
                assert_transform("ifft", both((3, 10007), "complex64", seed)[0])
                assert_transform("irfft2", both((30, 17), "complex64", seed)[0])
                if seed == 0:
                    sk.fft.release_plans()

    with ThreadPoolExecutor(4) as pool:
        for job in [pool.submit(copy_context().run, work, seed) for seed in range(4)]:
            job.result()
