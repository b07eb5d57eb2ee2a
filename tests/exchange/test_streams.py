"""Devices and streams on simulated GPUs, where work runs only if something waits for it."""

import ctypes
import os
from types import SimpleNamespace

import numpy as np
import pytest
from simulated import on_each_driver
from simulated_driver import Driver

import sycl_kernels as sk
from sycl_kernels._native import exchange

DEVICE_TYPES = {"cuda": 2, "hip": 10}
ONE_API = 14


class Stream:
    """Another library's stream on a device, and four bytes of its memory."""

    def __init__(self, api, device):
        self.library = Driver(api).library
        self.prefix = {"cuda": "cu", "hip": "hip"}[api]
        if api == "cuda":
            context = ctypes.c_void_p()
            self.call("DevicePrimaryCtxRetain", ctypes.byref(context), device)
            self.call("CtxSetCurrent", context)
        else:
            self.call("SetDevice", device)
        self.handle, self.memory = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("StreamCreateWithPriority", ctypes.byref(self.handle), 1, 0)
        allocate = "MemAlloc_v2" if api == "cuda" else "Malloc"
        self.call(allocate, ctypes.byref(self.memory), ctypes.c_size_t(4))

    def call(self, name, *arguments):
        assert getattr(self.library, self.prefix + name)(*arguments) == 0


@on_each_driver(devices=4)
def test_a_consumers_stream_follows_our_work_and_nobody_waits(api):
    os.environ["ONEAPI_DEVICE_SELECTOR"] = f"{api}:1,3"
    driver, theirs = Driver(api), Stream(api, 3)
    x = sk.empty(1, sk.int32, device=f"{api}:1")
    assert x.__dlpack_device__() == (DEVICE_TYPES[api], 3), (
        "the driver's number, not the selector's"
    )

    ours = ctypes.c_void_p(exchange.native_stream(x.device.engine))
    memory = ctypes.c_int32.from_address(exchange.share(x))
    memory.value = 0
    theirs.call("MemsetD32Async", ctypes.byref(memory), 42, ctypes.c_size_t(1), ours)
    x + x
    waits = driver.count("waits")
    x.__dlpack__(stream=-1)
    theirs.call("StreamSynchronize", theirs.handle)
    assert memory.value == 0
    x.__dlpack__(stream=theirs.handle.value)
    assert driver.count("waits") == waits + 1
    theirs.call("StreamSynchronize", theirs.handle)
    assert memory.value == 42
    assert driver.open_devices() == [3]

    backwards = sk.empty(4, device=x.device)[::-1]
    for name in (None, (ONE_API, 1)):
        capsules = [backwards.__dlpack__(dl_device=name, copy=copy) for copy in (None, False)]
        strides = [exchange.open_capsule(capsule)[2][0] for capsule in capsules]
        assert strides == [backwards.itemsize, -backwards.itemsize]

    with pytest.raises(TypeError, match="integer"):
        x.__dlpack__(stream="default")
    with pytest.raises(ValueError, match="names no stream"):
        x.__dlpack__(stream=-2 if api == "cuda" else 1)


@on_each_driver()
def test_a_producer_is_given_our_stream_and_held_until_our_work_ends(api):
    source, streams = sk.asarray(np.arange(4), device=f"{api}:1"), []

    def export(*, stream, max_version):
        streams.append(stream)
        return source.__dlpack__(stream=stream, max_version=max_version)

    producer = SimpleNamespace(__dlpack__=export, __dlpack_device__=source.__dlpack_device__)
    view = sk.asarray(producer, copy=False)
    assert view.device == source.device
    assert Driver(api).library.simulated_stream_device(ctypes.c_void_p(*streams)) == 1

    source = producer = None
    moved = view.to_device(f"{api}:0")
    del view
    assert sk.memory.stats(f"{api}:1").used > 0
    assert np.from_dlpack(moved, device="cpu").tolist() == [0, 1, 2, 3]
    sk.synchronize()
    assert sk.memory.stats(f"{api}:1").used == 0


@on_each_driver()
def test_the_cuda_array_interface(api):
    x = sk.empty((2, 3), sk.float32, device=f"{api}:1").T
    if api == "hip":
        assert not hasattr(x, "__cuda_array_interface__")
        return
    described = x.__cuda_array_interface__
    assert [described[key] for key in ("shape", "strides", "typestr")] == [(3, 2), (4, 12), "<f4"]
    assert Driver(api).library.simulated_stream_device(ctypes.c_void_p(described["stream"])) == 1

    theirs = Stream(api, 1)
    theirs.call("MemsetD32Async", theirs.memory, 42, ctypes.c_size_t(1), theirs.handle)
    described = {"version": 3, "shape": (1,), "typestr": "<i4", "stream": theirs.handle.value}

    def offered(**changes):
        fields = described | {"data": (theirs.memory.value, False)} | changes
        return SimpleNamespace(__cuda_array_interface__=fields)

    view = sk.asarray(offered())
    assert (view.device, sk.asnumpy(view).tolist()) == (x.device, [42])
    assert Driver(api).open_devices() == [1]
    for changes, reason in [
        ({"mask": view}, "mask"),
        ({"typestr": ">i4"}, "byte order"),
        ({"data": (id(view), False)}, "no visible GPU"),
    ]:
        with pytest.raises(BufferError, match=reason):
            sk.asarray(offered(**changes))


@on_each_driver(devices=1)
def test_what_is_exported_as_managed_memory_is_that(api):
    if api != "cuda":
        return
    x, managed = sk.zeros(3), (13, 0)
    producer = SimpleNamespace(
        __dlpack__=lambda **options: x.__dlpack__(**options, dl_device=managed),
        __dlpack_device__=lambda: managed,
    )
    received = sk.from_dlpack(producer)
    assert sk.memory.stats(usm_type="shared").used >= received.nbytes
