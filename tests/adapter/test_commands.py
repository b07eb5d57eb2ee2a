"""Memory, queues and events, through the runtime's loader."""

import ctypes
import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import unified_runtime as ur
from simulated import on_each_driver
from simulated_driver import Driver


@on_each_driver(devices=4)
def test_only_the_devices_in_use_are_opened_and_all_is_freed(api):
    driver = Driver(api)
    with ur.Runtime(api) as runtime:
        assert driver.open_devices() == []
        before = driver.current_device()
        queue = runtime.queue(device=2, flags=ur.PROFILING)
        for kind in ("Host", "Shared", "Device"):
            runtime.allocate(64, kind, device=2)
        runtime.times(runtime.launch(queue, runtime.kernel("k", device=2), [1], event=True))
        assert driver.open_devices() == [2]
        assert driver.current_device() == before, "PyTorch and CuPy would change device"
    assert not any(driver.live().values())
    assert api == "hip" or driver.open_devices() == []


@on_each_driver(memory=1 << 20)
def test_allocations(api):
    driver, runtime = Driver(api), ur.Runtime(api)

    def describe(pointer, query):
        kind = ctypes.c_uint64 if query else ctypes.c_int
        return runtime.info("USMGetMemAllocInfo", runtime.context, pointer, query, kind=kind)

    for number, kind in enumerate(["Host", "Device", "Shared"], start=1):
        pointer = runtime.allocate(1000, kind, device=1)
        assert [describe(pointer + 7, query) for query in range(3)] == [number, pointer, 1000]
        assert kind == "Host" or describe(pointer, 3) == runtime.devices[1]
        runtime.call("USMFree", runtime.context, pointer)
    assert describe(b"ordinary memory", 0) == 0

    aligned = [runtime.allocate(100, alignment=1 << 14) for _ in range(4)]
    assert all(pointer % (1 << 14) == 0 for pointer in aligned)
    for pointer in aligned:
        runtime.call("USMFree", runtime.context, pointer)
    assert driver.count("allocations") == 0
    with pytest.raises(ur.Failure, match="did not allocate"):
        runtime.call("USMFree", runtime.context, aligned[0])

    most = runtime.allocate(900_000)
    free = runtime.info("DeviceGetInfo", runtime.devices[0], 47, kind=ctypes.c_uint64)
    assert free == (1 << 20) - 900_000
    with pytest.raises(ur.Failure) as failure:
        runtime.allocate(900_000)
    assert failure.value.result == ur.OUT_OF_DEVICE_MEMORY
    runtime.call("USMFree", runtime.context, most)
    assert runtime.allocate(900_000)


@on_each_driver()
def test_fills_of_any_pattern_at_any_alignment(api):
    runtime = ur.Runtime(api)
    queue, memory = runtime.queue(), runtime.allocate(2048)
    patterns = [bytes(range(1, size + 1)) for size in (1, 2, 3, 4, 6, 8, 16, 128)]
    patterns += [bytes(8), b"abcdabcd", b"abab"]
    for pattern, offset, repeats in itertools.product(patterns, (0, 1, 2, 4), (0, 1, 2, 13)):
        runtime.fill(queue, memory, b"\xff", 2048)
        runtime.fill(queue, memory + offset, pattern, repeats * len(pattern))
        expected = (b"\xff" * offset + pattern * repeats).ljust(2048, b"\xff")
        assert runtime.read(queue, memory, 2048) == expected, (pattern, offset, repeats)
    with pytest.raises(ur.Failure) as failure:
        runtime.fill(queue, memory, b"abc", 4)
    assert failure.value.result == ur.INVALID_SIZE


def copy_between_devices(api, direct):
    driver, runtime = Driver(api), ur.Runtime(api)
    for query in (0, 1):
        arguments = *runtime.devices, query
        assert runtime.info("UsmP2PPeerAccessGetInfoExp", *arguments, kind=ctypes.c_int) == direct
    assert driver.open_devices() == []
    if direct:
        runtime.call("UsmP2PEnablePeerAccessExp", *runtime.devices)
        runtime.call("UsmP2PEnablePeerAccessExp", *runtime.devices)
    else:
        with pytest.raises(ur.Failure, match="peer access is not supported"):
            runtime.call("UsmP2PEnablePeerAccessExp", *runtime.devices)

    first, second = runtime.queue(0), runtime.queue(1, ur.OUT_OF_ORDER)
    source, target = runtime.allocate(8, device=0), runtime.allocate(8, device=1)
    filled = runtime.fill(first, source, b"ab", 8, event=True)
    runtime.copy(second, target, source, 8, after=[filled])
    assert driver.count("waits") == 0
    assert runtime.read(second, target, 8) == b"abababab"
    assert driver.count("peer_copies") == direct


@on_each_driver(peer_access=True)
def test_copies_between_peers(api):
    copy_between_devices(api, direct=True)


@on_each_driver(peer_access=False)
def test_copies_between_strangers(api):
    copy_between_devices(api, direct=False)


@on_each_driver()
def test_events_are_made_only_when_asked_for_and_reused(api):
    driver, runtime = Driver(api), ur.Runtime(api)
    queue, kernel = runtime.queue(), runtime.kernel("k")
    before = driver.count("calls")
    runtime.launch(queue, kernel, [256], [256])
    assert driver.count("calls") - before == 2, "a look at the current device, and the launch"
    assert driver.count("events") == 0

    for _ in range(100):
        event = runtime.result_of("EnqueueEventsWaitWithBarrier", queue, 0, None)
        runtime.call("EventRelease", event)
    assert driver.count("events") == 1

    event = runtime.launch(queue, kernel, [256], event=True)
    assert [runtime.is_complete(event), runtime.is_complete(event)] == [False, True]
    runtime.launch(queue, kernel, [256])
    assert [runtime.is_empty(queue), runtime.is_empty(queue)] == [False, True]
    with pytest.raises(ur.Failure) as failure:
        runtime.times(event)
    assert failure.value.result == ur.PROFILING_INFO_NOT_AVAILABLE


@on_each_driver()
def test_times_lie_within_the_hosts_own_readings(api):
    runtime = ur.Runtime(api)
    plain, profiled = runtime.queue(), runtime.queue(flags=ur.PROFILING)
    readings, tags = [], []
    for _ in range(3):
        readings.append(time.monotonic_ns())
        tags.append(runtime.enqueue("TimestampRecordingExp", plain, True, event=True))
        readings.append(time.monotonic_ns())
        time.sleep(0.002)
    last, first = runtime.times(tags[2])[2], runtime.times(tags[0])[2]
    assert readings[4] - readings[1] <= last - first <= readings[5] - readings[0]
    assert runtime.times(tags[2])[1:] == [last, last]

    event = runtime.launch(profiled, runtime.kernel("k"), [1], event=True)
    submitted, started, ended = runtime.times(event)
    assert readings[-1] <= submitted <= started <= ended


@on_each_driver()
def test_a_native_command_runs_on_the_queues_device_and_stream(api):
    driver, runtime = Driver(api), ur.Runtime(api)
    queue, seen = runtime.queue(device=1), []

    @ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
    def command(queue, _):
        stream = ctypes.c_void_p(runtime.result_of("QueueGetNativeHandle", queue, None))
        seen.extend([driver.current_device(), driver.library.simulated_stream_device(stream)])

    runtime.enqueue("NativeCommandExp", queue, command, None, 0, None, None)
    assert seen == [1, 1]
    assert driver.count("waits") == 0


@on_each_driver(devices=4)
def test_threads_share_devices_queues_and_events(api):
    driver = Driver(api)
    with ur.Runtime(api) as runtime:
        shared = runtime.queue(flags=ur.PROFILING)

        def work(number):
            device, pattern = number % 4, bytes([number, 1, 2, 3, 4, 5, 6, 7])
            queue, kernel = runtime.queue(device), runtime.kernel("k", device)
            for _ in range(25):
                memory = runtime.allocate(64, device=device)
                filled = runtime.fill(shared, memory, pattern, 64, event=True)
                runtime.launch(queue, kernel, [64], after=[filled])
                assert runtime.read(queue, memory, 64) == pattern * 8
                assert runtime.times(filled)[2] > 0
                runtime.call("USMFree", runtime.context, memory)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(8)))
        assert driver.count("launches") == 200
    assert not any(driver.live().values())
