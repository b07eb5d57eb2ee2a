"""What reaches the driver when a kernel is launched."""

import ctypes
import math
import random
import struct

import pytest
import unified_runtime as ur
from simulated import on_each_driver
from simulated_driver import Driver

COOPERATIVE, SCRATCH_MEMORY = 1, 3


@on_each_driver()
def test_arguments(api):
    driver, runtime = Driver(api), ur.Runtime(api)
    queue, kernel = runtime.queue(), runtime.kernel("record_8_4_3_4_8")
    buffer = runtime.create("Mem", "MemBufferCreate", runtime.context, 1, 16, None)
    runtime.enqueue("MemBufferFill", queue, buffer, b"xy", 2, 0, 16)
    runtime.call("KernelSetArgMemObj", kernel, 4, None, buffer)
    runtime.call("KernelSetArgPointer", kernel, 0, None, 0x1122334455667788)
    runtime.call("KernelSetArgLocal", kernel, 3, 100, None)
    runtime.call("KernelSetArgValue", kernel, 2, 3, None, b"abc")

    def launch(first_local, **options):
        runtime.call("KernelSetArgLocal", kernel, 1, first_local, None)
        runtime.launch(queue, kernel, [32], **options)
        seen = driver.last_launch()
        pointer, first, value, second, memory = map(bytes.fromhex, seen["arguments"][:5])
        assert (pointer, value) == (struct.pack("Q", 0x1122334455667788), b"abc")
        assert ctypes.string_at(*struct.unpack("Q", memory), 16) == b"xy" * 8
        return *struct.unpack("II", first + second), seen["local_bytes"]

    runtime.call("QueueFinish", queue)
    assert launch(5) == (0, 16, 116)
    assert launch(32) == (0, 32, 132)
    assert launch(32, properties=[(SCRATCH_MEMORY, 40)]) == (48, 80, 180)
    assert launch(60_000) == (0, 60_000, 60_100), "past the 48 KiB that CUDA gives unasked"
    for too_much in (1 << 20, 2**64 - 16):
        with pytest.raises(ur.Failure, match=r"needs \d+ bytes of local memory, and the device"):
            launch(too_much)

    launch(4, offset=[7])
    assert driver.last_launch()["name"].endswith("_with_offset")
    assert driver.last_launch()["arguments"][5:] == [7, 0, 0]
    launch(4, offset=[0])
    assert not driver.last_launch()["name"].endswith("_with_offset")


@on_each_driver()
def test_ranges(api):
    driver, runtime = Driver(api), ur.Runtime(api)
    queue, kernel = runtime.queue(), runtime.kernel("k")

    def shape(kernel, *ranges):
        runtime.launch(queue, kernel, *ranges)
        return driver.last_launch()["groups"], driver.last_launch()["group"]

    assert shape(kernel, [64, 6, 20], [32, 3, 4]) == ([2, 2, 5], [32, 3, 4])
    assert shape(kernel, [2**32 - 256]) == ([2**24 - 1, 1, 1], [256, 1, 1])
    if api == "hip":
        with pytest.raises(ur.Failure, match="axis 0 is limited to 4294967295 work-items"):
            shape(kernel, [2**32])
    else:
        assert shape(kernel, [2**33]) == ([2**25, 1, 1], [256, 1, 1])
    required = {"fixed@reqd_work_group_size": struct.pack("III", 8, 2, 1)}
    assert shape(runtime.kernel("fixed", metadata=required), [64, 4]) == ([8, 2, 1], [8, 2, 1])

    generator = random.Random(0)
    for _ in range(200):
        size = [generator.randint(1, 3000) for _ in range(generator.randint(1, 3))]
        groups, group = shape(kernel, size)
        assert [a * b for a, b in zip(groups, group, strict=True)] == [*size, 1, 1][:3]
        assert math.prod(group) <= 256

    launches = driver.count("launches")
    assert runtime.launch(queue, kernel, [0, 5], event=True), "an empty range still has an event"
    for size, group, reason in [
        ([100], [32], "must divide the range"),
        ([100], [0], "must divide the range"),
        ([32, 70_000], [32, 1], "axis 1 is limited to 65535 groups"),
        ([1, 1, 128], [1, 1, 128], "axis 2 of a group is limited to 64"),
        ([64, 64], [64, 64], "allows 1024 in a group"),
    ]:
        with pytest.raises(ur.Failure, match=reason):
            runtime.launch(queue, kernel, size, group)
    with pytest.raises(ur.Failure, match="not supported"):
        runtime.launch(queue, kernel, [32], properties=[(COOPERATIVE, 1)])
    with pytest.raises(ur.Failure, match="32 bits"):
        runtime.launch(queue, kernel, [32], offset=[1 << 32])
    assert driver.count("launches") == launches


@on_each_driver()
def test_programs(api):
    runtime = ur.Runtime(api)
    with pytest.raises(ur.Failure, match="named symbol not found"):
        runtime.kernel("missing")

    foreign = runtime.program(image=b"bad architecture")
    with pytest.raises(ur.Failure) as failure:
        runtime.call("ProgramBuild", runtime.context, foreign, b"")
    assert failure.value.result == ur.PROGRAM_BUILD_FAILURE
    arguments = foreign, runtime.devices[0], 2
    log = runtime.info("ProgramGetBuildInfo", *arguments, kind=ctypes.c_char * 999)
    assert b"no kernel image is available" in log

    program = runtime.program(metadata={"unique@global_id_mapping": b"symbol"})
    runtime.call("ProgramBuild", runtime.context, program, b"")
    queue, value = runtime.queue(), ctypes.create_string_buffer(4)
    runtime.enqueue("DeviceGlobalVariableWrite", queue, program, b"unique", True, 4, 8, b"data")
    runtime.enqueue("DeviceGlobalVariableRead", queue, program, b"symbol", True, 4, 8, value)
    assert value.raw == b"data"
    with pytest.raises(ur.Failure) as failure:
        runtime.enqueue("DeviceGlobalVariableRead", queue, program, b"symbol", True, 4, 13, value)
    assert failure.value.result == ur.INVALID_VALUE
