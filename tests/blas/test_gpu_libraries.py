"""The calls to cuBLAS and rocBLAS, against simulated libraries on simulated drivers.

Those drivers run no kernels, so a right result here came from the library alone.
"""

import ctypes
import threading

import numpy as np
import pytest
import simulated
from products import INEXACT, assert_product, random
from simulated_driver import Driver

import sycl_kernels as sk
from sycl_kernels import _native

NAMES = {"libcublas.so.12": "cublas", "libcublas.so.13": "cublas", "librocblas.so.4": "rocblas"}
APIS = {"cublas": "cuda", "rocblas": "hip"}


class Library:
    """Loading it first makes it the one that the process uses, as PyTorch's copy would be."""

    def __init__(self, soname):
        self.name = NAMES[soname]
        self.driver = Driver(APIS[self.name])
        self._loaded = ctypes.CDLL(soname)

    def __getitem__(self, counter):
        return ctypes.c_int.in_dll(self._loaded, f"simulated_blas_{counter}")


def multiplies_every_type_and_layout(library):
    gpus = sk.devices()
    assert {sk.blas.backends(gpu) for gpu in gpus} == {(library.name, "generic")}
    assert not library.driver.open_devices()
    views = [
        (lambda x: x[0, :9, :7], lambda x: x[1, :7, :5]),
        (lambda x: x[:, :7, :9].mT, lambda x: x[:, 1:8, 2:7]),
        (lambda x: x[0, :9, :7], lambda x: x[:, :5, :7].mT),
        (lambda x: x[0, :, :].mT, lambda x: x[1, :, 3]),
        (lambda x: x[0, 2, :], lambda x: x[1].mT),
    ]
    with sk.blas.use(library.name):
        for gpu in gpus:
            for dtype in INEXACT:
                host = random((3, 10, 10), dtype)
                x = sk.asarray(host, device=gpu)
                for left, right in views:
                    assert_product(left(x) @ right(x), left(host), right(host))
                alpha, out = 2j if "complex" in dtype else 2, sk.asarray(host, device=gpu)
                assert_product(sk.blas.gemm(x, x, alpha, -1, out), host, host, alpha, -host)
    assert library["handles"].value == len(gpus)
    assert library.driver.count("launches") == 0


def multiplies_int8(library):
    a, b = random((5, 64), "int8"), random((8, 64), "int8")
    x, y, sums = sk.asarray(a), sk.asarray(b), sk.asarray(np.ones((5, 8), np.int32))
    with sk.blas.use(library.name):
        _native.blas.gemm_int8(x, y, sums, True)
        np.testing.assert_array_equal(sk.asnumpy(sums), a.astype(int) @ b.T + 1)
        _native.blas.gemm_int8(x[:, 1:], y[:, 1:], sums, False)
    assert (library["products"].value, library.driver.count("launches")) == (1, 1)


def never_waits_and_shares_a_handle_among_threads(library):
    host = random((170, 170), "float32")
    x, results = sk.asarray(host, device=sk.devices()[2]), []
    waits = library.driver.count("waits")
    threads = [threading.Thread(target=lambda: results.append(x @ x)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert library.driver.count("waits") == waits
    assert (library["handles"].value, library["products"].value) == (1, 4)
    assert list(library.driver.open_devices()) == [2]
    for result in results:
        assert_product(result, host, host)


def survives_failures(library):
    host = random((170, 170), "float32")
    working, refused = (sk.asarray(host, device=gpu) for gpu in sk.devices()[:2])
    working @ working
    library["broken"].value = 1
    with pytest.raises(sk.DeviceError, match="the simulated library failed"):
        working @ working
    with pytest.warns(RuntimeWarning, match="would not start"):
        refused @ refused
    assert library.driver.count("launches") == 1
    assert sk.blas.backend(refused.device) == "generic"
    assert "the simulated library failed" in sk.blas.problems(refused.device)[0].cause
    library["broken"].value = 0
    assert_product(working @ working, host, host)


SCENARIOS = [
    multiplies_every_type_and_layout,
    multiplies_int8,
    never_waits_and_shares_a_handle_among_threads,
    survives_failures,
]


@pytest.mark.parametrize(
    ("soname", "scenario"),
    [
        *(
            (soname, each)
            for soname in ("libcublas.so.12", "librocblas.so.4")
            for each in SCENARIOS
        ),
        ("libcublas.so.13", multiplies_int8),
    ],
)
def test_library(soname, scenario):
    api, version = APIS[NAMES[soname]], "13.0" if soname.endswith("13") else None
    folder = simulated.blas_folder(soname)
    code = f"""
        import runpy
        module = runpy.run_path({__file__!r})
        module[{scenario.__name__!r}](module["Library"]({soname!r}))
    """
    simulated.run(code, api, devices=3, folders=[folder], version=version)


@pytest.mark.parametrize("name", APIS)
def test_without_its_library_a_gpu_runs_the_generic_kernels(name):
    code = f"""
        import numpy as np, sycl_kernels as sk
        from simulated_driver import Driver
        known = sk._libraries.catalogue.LIBRARIES["blas"]
        known[{name!r}] = known[{name!r}]._replace(
            places=lambda gpus: ["libabsent.so.1"]
        )
        x = sk.asarray(np.ones((200, 200), np.float32))
        x @ x
        print(sk.blas.backends(), Driver({APIS[name]!r}).count("launches"))
        print(*sk.blas.problems()[0], sep="\\n")
    """
    choice, backend, cause, remedy = simulated.run(code, APIS[name]).splitlines()
    assert choice == "('generic',) 1"
    assert (backend, cause) == (name, "its library is not installed")
    assert "install" in remedy and name in remedy
