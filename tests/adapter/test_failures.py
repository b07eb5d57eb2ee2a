"""Whichever driver call fails, the caller gets the error and nothing is leaked."""

import ctypes
import gc
import itertools
import os
import re

import pytest
import unified_runtime as ur
from simulated import on_each_driver
from simulated_driver import Driver


def may_pass_unreported(call):
    """Freeing cannot fail in SYCL, any device can pin memory, and selecting one can be redone."""
    words = ("Free", "Destroy", "Unload", "Release", "Host", "Current", "GetDevice", "SetDevice")
    return any(word in call for word in words)


def use_everything(runtime):
    first, second = runtime.queue(0, ur.PROFILING), runtime.queue(1)
    runtime.info("UsmP2PPeerAccessGetInfoExp", *runtime.devices, 1, kind=ctypes.c_int)
    runtime.call("UsmP2PEnablePeerAccessExp", *runtime.devices)
    runtime.info("DeviceGetInfo", runtime.devices[0], 47, kind=ctypes.c_uint64)
    host, shared, device = (runtime.allocate(64, kind) for kind in ("Host", "Shared", "Device"))
    runtime.info("USMGetMemAllocInfo", runtime.context, device, 0, kind=ctypes.c_int)
    for pattern in (b"a", b"ab", b"abcdefgh"):
        runtime.fill(first, device, pattern, 64)
    runtime.enqueue("USMPrefetch", first, shared, 64, 0)
    kernel = runtime.kernel("k")
    runtime.call("KernelSetArgLocal", kernel, 0, 60_000, None)
    event = runtime.launch(first, kernel, [32], offset=[1], event=True)
    runtime.is_complete(event)
    runtime.copy(second, host, device, 64, after=[event])
    runtime.is_empty(second)
    runtime.call("QueueFinish", second)
    runtime.times(event)
    assert ctypes.string_at(host, 64) == b"abcdefgh" * 8


@on_each_driver()
def test_a_failure_at_each_call_of_the_adapter(api):
    driver, reported = Driver(api), set()
    for nth in itertools.count(1):
        try:
            with ur.Runtime(api) as runtime:
                driver.fail(nth)
                use_everything(runtime)
        except ur.Failure as failure:
            assert "simulated failure" in str(failure) or failure.result == ur.PROGRAM_BUILD_FAILURE
            reported.add(driver.failed_call())
        else:
            if not driver.failed_call():
                break
            assert may_pass_unreported(driver.failed_call()), driver.failed_call()
        assert not any(driver.live().values()), driver.failed_call()
        assert api == "hip" or driver.open_devices() == []
    assert len(reported) >= 24


@on_each_driver()
def test_a_failure_at_each_call_while_listing_devices(api):
    driver = Driver(api)
    problem = ctypes.CDLL(f"libur_adapter_{api}.so.0").sk_adapter_problem
    problem.restype = ctypes.c_char_p
    # The devices are listed once in a process, so each attempt gets a child.
    for nth in itertools.count(1):
        if (child := os.fork()) == 0:
            driver.fail(nth)
            reported = b"simulated failure" in problem()
            os._exit(0 if reported else 2 if driver.failed_call() else 1)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            break
    assert status == 1, "only the run that nothing disturbed may end the loop"
    assert nth > 50


@on_each_driver()
def test_a_failure_at_each_call_becomes_a_python_exception(api):
    import numpy as np

    import sycl_kernels as sk

    driver, values = Driver(api), np.arange(300, dtype=np.float32)
    first, second = sk.devices()

    def work():
        x = sk.asarray(values, device=first)
        with sk.timer(first) as timer:
            x + x
        assert timer.seconds >= 0
        assert np.array_equal(sk.asnumpy(x.to_device(second)), values)
        sk.zeros(7, device=second)
        sk.synchronize()

    def settle():
        gc.collect(0)
        for device in (first, second):
            sk.memory.release(device)
        return {**driver.live(), "events": 0}  # those are pooled

    work()
    baseline, errors = settle(), 0
    for nth in itertools.count(1):
        driver.fail(nth)
        try:
            work()
        except sk.DeviceError as error:
            # SYCL's scheduler, which queues barriers, does not ask for the driver's text.
            assert re.search("simulated failure|Enqueue process failed", str(error))
            errors += 1
        if not (call := driver.failed_call()):
            break
        assert settle() == baseline, call
    assert errors >= 10
    assert driver.count("events") < 20


@on_each_driver()
def test_a_fault_shows_at_every_wait_and_spares_other_devices(api):
    driver = Driver(api)
    with ur.Runtime(api) as runtime:
        queue, healthy = runtime.queue(0), runtime.queue(1)
        memory = runtime.allocate(8)
        event = runtime.launch(queue, runtime.kernel("fault"), [1], event=True)
        for wait in (
            lambda: runtime.call("QueueFinish", queue),
            lambda: runtime.call("EventWait", *ur.wait_list([event])),
            lambda: runtime.is_complete(event),
            lambda: runtime.is_empty(queue),
        ):
            with pytest.raises(ur.Failure, match=r"illegal memory access.*ILLEGAL_ADDRESS, 700"):
                wait()
        runtime.call("USMFree", runtime.context, memory)
        other = runtime.allocate(2, "Host")
        runtime.fill(healthy, other, b"ok", 2)
        assert runtime.read(healthy, other, 2) == b"ok"
    assert not any(driver.live().values())


@on_each_driver()
def test_python_survives_a_fault_and_exits_cleanly(api):
    import sycl_kernels as sk

    first, second = sk.devices()
    x = sk.asarray([1.0, 2.0], device=first)
    x + x
    Driver(api).fault(0)
    for _ in range(2):
        with pytest.raises(sk.DeviceError, match="illegal memory access"):
            sk.asnumpy(x)
    assert sk.asnumpy(sk.asarray([3, 4], device=second)).tolist() == [3, 4]


@on_each_driver()
def test_a_forked_child_never_calls_the_driver(api):
    driver, runtime = Driver(api), ur.Runtime(api)
    queue, memory = runtime.queue(), runtime.allocate(8)
    if (child := os.fork()) == 0:
        calls, message = driver.count("calls"), ""
        try:
            runtime.fill(queue, memory, b"x", 8)
        except ur.Failure as failure:
            message = str(failure)
        runtime.close()
        os._exit(0 if "forked" in message and driver.count("calls") == calls else 1)
    assert os.waitpid(child, 0)[1] == 0
