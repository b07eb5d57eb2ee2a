"""A view into the simulated driver, for code that runs on a simulated host."""

import ctypes
import json

LIBRARIES = {"cuda": "libcuda.so.1", "hip": "libamdhip64.so.7"}
OUT_OF_MEMORY = 2
UNKNOWN = 999


class Driver:
    def __init__(self, api):
        self.library = ctypes.CDLL(LIBRARIES[api])
        self.library.simulated_count.restype = ctypes.c_long
        self.library.simulated_bytes_used.restype = ctypes.c_long
        self.library.simulated_last_launch.restype = ctypes.c_char_p
        self.library.simulated_failed_call.restype = ctypes.c_char_p
        self.library.simulated_code_loaded.restype = ctypes.c_char_p

    def count(self, what):
        """See `simulated_count` in machine.cpp."""
        return self.library.simulated_count(what.encode())

    def live(self):
        return {what: self.count(what) for what in ("allocations", "streams", "events", "modules")}

    def open_devices(self):
        """The devices that have a context."""
        devices = range(self.library.simulated_device_count())
        return [device for device in devices if self.library.simulated_is_open(device)]

    def current_device(self):
        return self.library.simulated_current_device()

    def bytes_used(self, device):
        return self.library.simulated_bytes_used(device)

    def code_loaded(self, device):
        """Such as ["sm_70"], or ["compute_70"] for PTX that the driver would compile."""
        return self.library.simulated_code_loaded(device).decode().split()

    def last_launch(self):
        return json.loads(self.library.simulated_last_launch())

    def fail(self, nth, status=UNKNOWN):
        """Makes the nth driver call from now fail, once. Zero cancels that."""
        self.library.simulated_fail(ctypes.c_long(nth), status)

    def failed_call(self):
        """The function that `fail` hit, or an empty string."""
        return self.library.simulated_failed_call().decode()

    def fault(self, device):
        """As after a kernel's illegal access: every later call on the device fails."""
        self.library.simulated_fault(device)
