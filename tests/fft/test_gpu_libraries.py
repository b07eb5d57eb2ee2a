"""The calls to cuFFT and rocFFT, against simulated libraries on simulated drivers.

Those drivers run no kernels, so a right result here came from the library alone.
"""

import ctypes
import itertools
import threading

import numpy as np
import pytest
import simulated
from arrays import assert_close, assert_same, random
from simulated_driver import LIBRARIES, Driver
from spectra import assert_transform, input_type

import sycl_kernels as sk
from sycl_kernels import _native

SONAMES = {"cuda": "libcufft.so.11", "hip": "librocfft.so.0"}


class Library:
    def __init__(self, api):
        self.driver = Driver(api)
        self.scales = api == "hip"
        self._loaded = ctypes.CDLL(SONAMES[api])

    def __getitem__(self, counter):
        return ctypes.c_int.in_dll(self._loaded, f"simulated_fft_{counter}")

    def norms(self, name):
        """Those that need no kernel."""
        unscaled = "forward" if name.startswith("i") else "backward"
        return (unscaled, "ortho") if self.scales else (unscaled,)


def transforms_every_type_and_layout(library):
    for gpu, name, real in itertools.product(
        sk.devices(), ("fftn", "ifftn", "rfftn"), ("float32", "float64")
    ):
        x = sk.asarray(random((3, 2, 5), input_type(name, real)), device=gpu)
        for axes, norm in itertools.product(((2,), (0,), (1, 2), (0, 1, 2)), library.norms(name)):
            assert_transform(name, x, axes=axes, norm=norm)
    assert library.driver.count("launches") == 0


def gives_real_results_from_a_copy(library):
    for axes, real in itertools.product(((2,), (0,), (1, 2), (0, 1, 2)), ("float32", "float64")):
        signal = random((4, 3, 6), real)
        spectrum, s = np.fft.rfftn(signal, axes=axes), [signal.shape[axis] for axis in axes]
        for norm in library.norms("irfftn"):
            x, out = sk.asarray(spectrum), sk.empty(signal.shape, real)
            # The kernel that fills the copy does not run. So the pool's one block has the values.
            sk.memory.release()
            sk.asarray(spectrum)
            sk.fft.irfftn(x, s, axes, norm, out)
            assert_close(out, np.fft.irfftn(spectrum, s, axes, norm), scale=signal.size)
            assert_same(x, spectrum)


def never_waits_and_shares_a_plan_among_threads(library):
    host = random((5, 30), "complex64")
    x, results = sk.asarray(host, device=sk.devices()[1]), []
    sk.fft.fft(x)
    waits = library.driver.count("waits")
    threads = [threading.Thread(target=lambda: results.append(sk.fft.fft(x))) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (library.driver.count("waits"), library["plans_made"].value) == (waits, 1)
    assert (len(results), library.driver.open_devices()) == (4, [1])
    for result in results:
        assert_close(result, np.fft.fft(host), scale=30)


def destroys_a_plan_only_after_its_work(library):
    gpu = sk.devices()[1]
    inputs = [sk.asarray(random(n, "complex64"), device=gpu) for n in range(2, 42)]
    used = sk.memory.stats(gpu).used
    for x in inputs:
        sk.fft.fft(x)
    sk.synchronize(gpu)
    assert (library["plans_made"].value, library["plans_alive"].value) == (40, 32)
    assert sk.memory.stats(gpu).used == used
    sk.fft.release_plans(gpu)
    assert (library["plans_alive"].value, library["misuses"].value) == (0, 0)


def keeps_fewer_of_the_plans_with_large_tables(library):
    gpu = sk.current_device()
    length = gpu.sycl_device.global_mem_size // 16 // 64 // 3
    library["computes"].value = 0
    for n in range(length - 5, length):
        sk.fft.fft(sk.empty(n, np.complex64))
    assert _native.fft.count_plans(gpu.engine) == 3


def survives_failures(library):
    x = sk.asarray(random((4, 6), "complex64"))
    assert_transform("fft", x)
    library["failures"].value = 1
    with pytest.raises(sk.DeviceError, match=r"cufftXtExec|rocfft_execute"):
        sk.fft.fft(x)

    library["failures"].value = 1
    assert_transform("fft", x, axis=0)
    assert library["plans_alive"].value == 1, "the first plan should have made room"

    library["failures"].value = 2
    with pytest.raises((MemoryError, sk.DeviceError), match=r"cufftMakePlan|rocfft_plan_create"):
        sk.fft.fft2(x)
    assert library["plans_alive"].value == 0
    assert_transform("fft2", x)


@pytest.mark.parametrize("api", SONAMES)
@pytest.mark.parametrize(
    "scenario",
    [
        transforms_every_type_and_layout,
        gives_real_results_from_a_copy,
        never_waits_and_shares_a_plan_among_threads,
        destroys_a_plan_only_after_its_work,
        keeps_fewer_of_the_plans_with_large_tables,
        survives_failures,
    ],
)
def test_library(api, scenario):
    simulated.require_backend(api)
    soname = SONAMES[api]
    source = soname.removeprefix("lib").split(".")[0] + ".cpp"
    folder = simulated.build(soname, [source], str(simulated.driver_folder(api) / LIBRARIES[api]))
    code = f"""
        import runpy
        module = runpy.run_path({__file__!r})
        module[{scenario.__name__!r}](module["Library"]({api!r}))
    """
    simulated.run(code, api, folders=[folder], memory=2**26)
