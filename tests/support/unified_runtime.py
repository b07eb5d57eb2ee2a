"""Calls the adapter through the runtime's loader, as SYCL does. Numbers are those of ur_api.h."""

import contextlib
import ctypes
import struct
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p

import sycl_kernels  # noqa: F401  (loads the runtime and the adapters)

INVALID_VALUE = 4
PROFILING_INFO_NOT_AVAILABLE = 17
OUT_OF_DEVICE_MEMORY = 39
PROGRAM_BUILD_FAILURE = 41
UNSUPPORTED_VERSION = 43
UNSUPPORTED_FEATURE = 44
INVALID_SIZE = 49
ADAPTER_SPECIFIC = 66

OUT_OF_ORDER = 1
PROFILING = 2
_BACKENDS = {"cuda": 3, "hip": 4}
_GPU = 3

loader = ctypes.CDLL("libur_loader.so.0")


class Failure(Exception):
    def __init__(self, function, result, message):
        super().__init__(f"{function} returned {result}: {message}")
        self.result = result


def array(kind, values):
    return (kind * len(values))(*values) if values else None


def wait_list(events):
    return len(events), array(c_void_p, events)


class Metadata(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("type", c_int), ("size", c_size_t), ("data", c_char_p))


class ProgramProperties(ctypes.Structure):
    _fields_ = (("stype", c_int), ("next", c_void_p), ("count", c_uint32), ("entries", c_void_p))


class Runtime(contextlib.ExitStack):
    """One context over all of a vendor's devices. Leaving it releases all that was made."""

    def __init__(self, api):
        super().__init__()
        self.adapter = None
        self.call("LoaderInit", 0, None)
        for adapter in self._listed("AdapterGet"):
            if self.info("AdapterGetInfo", adapter, 0, kind=c_int) == _BACKENDS[api]:
                self.adapter = adapter
        self.callback(self.call, "AdapterRelease", self.adapter)
        (platform,) = self._listed("PlatformGet", self.adapter)
        self.devices = self._listed("DeviceGet", platform, _GPU)
        self.context = self.create("Context", "ContextCreate", *wait_list(self.devices), None)

    def call(self, function, *arguments):
        arguments = [c_uint64(a) if isinstance(a, int) else a for a in arguments]
        if result := getattr(loader, "ur" + function)(*arguments):
            message = c_char_p(b"")
            if result == ADAPTER_SPECIFIC:
                loader.urAdapterGetLastError(c_void_p(self.adapter), byref(message), byref(c_int()))
            raise Failure(function, result, message.value.decode())

    def result_of(self, function, *arguments):
        handle = c_void_p()
        self.call(function, *arguments, byref(handle))
        return handle.value

    def create(self, kind, function, *arguments):
        handle = self.result_of(function, *arguments)
        self.callback(self.call, kind + "Release", handle)
        return handle

    def info(self, function, *arguments, kind):
        value = kind()
        self.call(function, *arguments, ctypes.sizeof(value), byref(value), None)
        return value.value

    def _listed(self, function, *arguments):
        handles, count = (c_void_p * 16)(), c_uint32()
        self.call(function, *arguments, 0, None, byref(count))
        self.call(function, *arguments, count.value, handles, None)
        return handles[: count.value]

    def queue(self, device=0, flags=0):
        properties = struct.pack("iPI", 0, 0, flags)
        return self.create("Queue", "QueueCreate", self.context, self.devices[device], properties)

    def allocate(self, size, kind="Device", device=0, alignment=0):
        """The context frees whatever is left."""
        owner = [] if kind == "Host" else [self.devices[device]]
        options = struct.pack("iPII", 0, 0, 0, alignment)
        return self.result_of(f"USM{kind}Alloc", self.context, *owner, options, None, size)

    def program(self, device=0, image=b"device code", metadata=None):
        entries = [
            Metadata(name.encode(), 2, 8 + len(data), struct.pack("Q", 8 * len(data)) + data)
            for name, data in (metadata or {}).items()
        ]
        table = array(Metadata, entries)
        properties = ProgramProperties(0, None, len(entries), ctypes.cast(table, c_void_p))
        images = array(c_size_t, [len(image)]), array(c_char_p, [image])
        devices = wait_list([self.devices[device]])
        arguments = self.context, *devices, *images, byref(properties)
        return self.create("Program", "ProgramCreateWithBinary", *arguments)

    def kernel(self, name, device=0, metadata=None):
        program = self.program(device, metadata=metadata)
        self.call("ProgramBuild", self.context, program, b"")
        return self.create("Kernel", "KernelCreate", program, name.encode())

    def enqueue(self, command, queue, *arguments, after=(), event=False):
        arguments = "Enqueue" + command, queue, *arguments, *wait_list(after)
        return self.create("Event", *arguments) if event else self.call(*arguments, None)

    def launch(self, queue, kernel, size, group=None, offset=None, properties=(), **ordering):
        ranges = [array(c_size_t, values) for values in (offset, size, group)]
        packed = b"".join(struct.pack("iQQ", name, value, 0) for name, value in properties)
        arguments = kernel, len(size), *ranges, len(properties), packed or None
        return self.enqueue("KernelLaunch", queue, *arguments, **ordering)

    def fill(self, queue, pointer, pattern, size, **ordering):
        return self.enqueue("USMFill", queue, pointer, len(pattern), pattern, size, **ordering)

    def copy(self, queue, target, source, size, **ordering):
        return self.enqueue("USMMemcpy", queue, False, target, source, size, **ordering)

    def read(self, queue, pointer, size):
        host = ctypes.create_string_buffer(size)
        self.enqueue("USMMemcpy", queue, True, host, pointer, size)
        return host.raw

    def is_complete(self, event):
        return self.info("EventGetInfo", event, 3, kind=c_int) == 0

    def is_empty(self, queue):
        return self.info("QueueGetInfo", queue, 6, kind=ctypes.c_bool)

    def times(self, event):
        """When the command was submitted, started and ended."""
        return [self.info("EventGetProfilingInfo", event, i, kind=c_uint64) for i in (1, 2, 3)]
