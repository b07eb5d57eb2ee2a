"""The adapter's contract with the runtime's loader, and what it does without a driver."""

import ctypes
import json
import os
import re
from pathlib import Path

import processes
import pytest
import simulated
import unified_runtime as ur
from simulated import on_each_driver
from simulated_driver import LIBRARIES, Driver

SOURCES = Path(__file__).parents[2] / "src" / "adapter"
SLOTS = 212
VERSION = 12

LIST_DEVICES = """
    import ctypes, json, sycl_kernels, dpctl
    {before}
    problem = ctypes.CDLL("libur_adapter_{api}.so.0").sk_adapter_problem
    problem.restype = ctypes.c_char_p
    kinds = [device.device_type.name for device in dpctl.get_devices()]
    print(json.dumps([kinds.count("gpu"), "cpu" in kinds, problem().decode()]))
"""


def list_devices(api, before="", **environment):
    """The number of GPUs, whether the CPU shows, the adapter's excuse, and what was printed."""
    environment["ONEAPI_DEVICE_SELECTOR"] = f"{api}:*;opencl:cpu"
    code = re.sub(r"(?m)^    ", "", LIST_DEVICES.format(api=api, before=before))
    done = processes.python("-c", code, **environment)
    assert done.returncode == 0, done.stderr
    return *json.loads(done.stdout), done.stderr


def has_cpu_device():
    from sycl_kernels import _runtime

    return _runtime.find_library("intel-opencl-rt", "libintelocl.so") is not None


@on_each_driver()
def test_each_entry_point_is_in_the_slot_that_the_loader_calls(api):
    os.environ["UR_ENABLE_LOADER_INTERCEPT"] = "1"  # as with several adapters
    runtime = ur.Runtime(api)
    source = "".join(path.read_text() for path in SOURCES.glob("*.cpp"))
    names = set(re.findall(r"^UR_ENTRY\((\w+)", source, re.MULTILINE)) - {"urAdapterGet"}

    # Each slot of the probe returns its own number. The first points back at the table, so that
    # the probe serves as a handle and as a list of handles.
    answers = [ctypes.CFUNCTYPE(ctypes.c_int)(lambda slot=slot: slot) for slot in range(SLOTS)]
    table = (ctypes.c_void_p * SLOTS)(*(ctypes.cast(answer, ctypes.c_void_p) for answer in answers))
    table[0] = ctypes.addressof(table)
    called = {getattr(ur.loader, name)(*[table] * 12) for name in names}
    assert len(called) == len(names) > 70

    ours = ctypes.cast(runtime.adapter, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0][:SLOTS]
    unsupported = max(ours, key=ours.count)
    assert {slot for slot in range(1, SLOTS) if ours[slot] != unsupported} == called
    with pytest.raises(ur.Failure) as failure:
        runtime.call("SamplerCreate", runtime.context, None, None)
    assert failure.value.result == ur.UNSUPPORTED_FEATURE


@pytest.mark.parametrize("api", LIBRARIES)
@pytest.mark.parametrize(("version", "platform_slot"), [(VERSION + 1, 7), (VERSION, 8)])
def test_a_runtime_with_other_tables_is_refused(api, version, platform_slot):
    other_runtime = f"""
    adapter, table = ctypes.CDLL("libur_adapter_{api}.so.0"), (ctypes.c_void_p * 32)()
    adapter.urGetAdapterProcAddrTable({version}, table)
    result = adapter.urGetPlatformProcAddrTable({version}, ctypes.byref(table, 8 * {platform_slot}))
    assert result == {ur.UNSUPPORTED_VERSION} and not any(table[7:])
    """
    gpus, cpu, problem, printed = list_devices(api, other_runtime, **simulated.host(api))
    assert (gpus, cpu) == (0, has_cpu_device())
    assert "tables are not those" in problem
    assert printed.count(problem) == 1


@pytest.mark.parametrize("api", LIBRARIES)
def test_without_a_driver_or_a_gpu_it_quietly_shows_nothing(api, tmp_path):
    gpus, cpu, problem, printed = list_devices(api, **simulated.host(api, devices=0))
    assert (gpus, cpu, printed) == (0, has_cpu_device(), "")
    assert "no capable device is detected" in problem

    # Files that cannot be loaded hide the driver of a host that has one.
    for name in (LIBRARIES[api], "libamdhip64.so.6", "libamdhip64.so.5"):
        (tmp_path / name).touch()
    environment = {**simulated.host(api), "LD_LIBRARY_PATH": tmp_path}
    gpus, cpu, problem, printed = list_devices(api, **environment)
    assert (gpus, cpu, printed) == (0, has_cpu_device(), "")
    assert f"no {api.upper()} driver is installed" in problem


@on_each_driver(devices=3, memory=5 << 30)
def test_dpctl_sees_the_devices_as_they_are(api):
    import dpctl

    devices = dpctl.get_devices()
    assert [device.filter_string for device in devices] == [f"{api}:gpu:{i}" for i in range(3)]
    device = devices[2]
    assert re.fullmatch(r"Simulated (NVIDIA|AMD) GPU 2", device.name)
    assert device.driver_version == {"cuda": "CUDA 12.9", "hip": "HIP 6.4"}[api]
    assert device.local_mem_size == {"cuda": 163 << 10, "hip": 64 << 10}[api]
    assert device.sub_group_sizes == {"cuda": [32], "hip": [64]}[api]
    assert (device.global_mem_size, device.max_compute_units) == (5 << 30, 100)
    assert device.max_work_item_sizes3d == (64, 1024, 1024)
    lacking = {"cpu", "accelerator", "custom", "emulated", "image", "host_debuggable"}
    lacking |= {"is_component", "is_composite", "usm_system_allocations"}
    lacking |= {"usm_atomic_host_allocations", "int64_base_atomics", "int64_extended_atomics"}
    aspects = {name[11:] for name in dir(device) if name.startswith("has_aspect_")}
    assert {name for name in aspects if getattr(device, "has_aspect_" + name)} == aspects - lacking
    assert Driver(api).open_devices() == []


def test_both_vendors_in_one_process():
    code = """
        import sycl_kernels, dpctl, dpctl.memory
        for name in ("cuda:gpu:1", "hip:gpu:1"):
            memory = dpctl.memory.MemoryUSMDevice(3, queue=dpctl.SyclQueue(name))
            memory.copy_from_host(bytearray(name[:3].encode()))
            print(bytes(memory.copy_to_host()).decode(), memory.sycl_device.name)
    """
    output = simulated.run(code, "cuda", "hip")
    assert output.splitlines() == ["cud Simulated NVIDIA GPU 1", "hip Simulated AMD GPU 1"]
