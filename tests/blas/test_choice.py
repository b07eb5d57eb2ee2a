"""Which back end runs, and what happens without one."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent
from types import SimpleNamespace

import processes
import pytest
import simulated
from products import assert_product, random

import sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels._vendors import BACKENDS


def test_the_default_is_the_first_back_end_and_generic_the_last(device):
    assert sk.blas.backends()[0] == sk.blas.backend() == sk.blas.backend(device)
    assert sk.blas.backends(device)[-1] == "generic"


def test_a_plain_install_has_both_libraries_for_the_cpu(cpu):
    assert set(sk.blas.backends(cpu)) == {"mklcpu", "openblas", "generic"}
    assert sk.blas.problems(cpu) == ()


def test_onemkl_needs_no_dpnp_and_keeps_its_symbols_to_itself(cpu):
    code = f"""
        import ctypes, sycl_kernels as sk
        with sk.blas.use("mklcpu"):
            x = sk.ones((200, 200), device={cpu.id!r})
            print((x @ x)[0, 0], "/dpnp/" in open("/proc/self/maps").read())
        print(hasattr(ctypes.CDLL(None), "cblas_dgemm"))
    """
    assert processes.output_of(code).split() == ["200.0", "False", "False"]


@pytest.mark.parametrize(
    ("name", "kind", "driver", "first"),
    [
        ("INTEL(R) XEON(R) PLATINUM 8570", "cpu", "opencl", "mklcpu"),
        ("AMD EPYC 9755", "cpu", "opencl", "openblas"),
        ("Intel(R) Arc(TM) A770 Graphics", "gpu", "level_zero", "mklgpu"),
        ("NVIDIA H200", "gpu", "cuda", "cublas"),
        ("AMD Instinct MI210", "gpu", "hip", "rocblas"),
    ],
)
def test_the_choice_follows_the_processor(name, kind, driver, first):
    device = SimpleNamespace(name=name, kind=kind, _vendor=BACKENDS[driver])
    assert Domain("blas").candidates(device)[0] == first


def test_use_nests_and_unwinds(device):
    default = sk.blas.backend()
    with sk.blas.use(" Generic"):
        with pytest.raises(ZeroDivisionError), sk.blas.use(default):
            assert sk.blas.backend() == default
            raise ZeroDivisionError
        assert sk.blas.backend() == "generic"
    assert sk.blas.backend() == default


def test_use_is_local_to_a_thread_and_a_task(device):
    default = sk.blas.backend()
    with ThreadPoolExecutor(1) as other, sk.blas.use("generic"):
        assert other.submit(sk.blas.backend, device).result() == default

    async def seen(name):
        with sk.blas.use(name):
            await asyncio.sleep(0)
            return sk.blas.backend()

    async def both():
        return await asyncio.gather(seen("generic"), seen(default))

    assert asyncio.run(both()) == ["generic", default]


def test_use_refuses_what_cannot_run(device):
    with pytest.raises(ValueError, match=r"unknown back end 'mkl'.*mklcpu"), sk.blas.use("mkl"):
        pass
    x = sk.ones((2, 2), dtype=sk.float32)
    foreign = "rocblas" if device.kind == "cpu" else "openblas"
    with pytest.raises(sk.DeviceError, match=foreign), sk.blas.use(foreign):
        x @ x


def test_libraries_load_on_first_use(cpu):
    code = f"""
        import numpy as np, sycl_kernels as sk
        from sycl_kernels._runtime import loaded_libraries
        x = sk.asarray(np.ones((99, 99), np.float32), device={cpu.id!r})
        for name in ("openblas", "mklcpu"):
            print(len(loaded_libraries("libsk_blas_")), bool(loaded_libraries("libmkl")))
            with sk.blas.use(name):
                x @ x
        print(len(loaded_libraries("libsk_blas_")), bool(loaded_libraries("libmkl")))
    """
    assert processes.output_of(code).splitlines() == ["0 False", "1 False", "2 True"]


def test_dpnp_works_on_the_onemkl_that_we_loaded(cpu):
    pytest.importorskip("dpnp")
    code = f"""
        import numpy as np, sycl_kernels as sk
        x = sk.asarray(np.ones((99, 99), np.float32), device={cpu.id!r})
        with sk.blas.use("mklcpu"):
            ours = sk.asnumpy(x @ x)
        import dpnp
        print(ours[0, 0], float((dpnp.ones((99, 99)) @ dpnp.ones((99, 99)))[0, 0]))
    """
    assert processes.output_of(code) == "99.0 99.0"


def test_openblas_takes_a_long_product_in_bands(cpu):
    a, b = random((4096, 4096), "float32"), random((4100, 4096), "float32")
    with sk.blas.use("openblas"):
        result = sk.asarray(b, device=cpu) @ sk.asarray(a, device=cpu)
    assert_product(result[4090:], b[4090:], a)


def test_without_libraries_products_run_and_doctor_says_why(cpu, tmp_path):
    (broken := tmp_path / "broken.so").write_text("not a library")
    settings = {"SYCL_KERNELS_OPENBLAS": broken, "SYCL_KERNELS_MKL": tmp_path / "absent.so"}
    code = f"""
        import numpy as np, sycl_kernels as sk
        x = sk.asarray(np.ones((99, 99), np.float32), device={cpu.id!r})
        print(sk.blas.backend(x.device), np.unique(sk.asnumpy(x @ x)))
    """
    assert processes.output_of(code, **settings) == "generic [99.]"
    _, report = processes.command_json("doctor", **settings)
    assert str(broken) in str(report) and "unset SYCL_KERNELS_OPENBLAS" in str(report)


def test_a_device_without_float64(cpu):
    code = f"""
        import numpy as np, pytest, sycl_kernels as sk
        sk.set_device({cpu.id!r})
        assert not sk.current_device().sycl_device.has_aspect_fp64
        x = sk.asarray(np.ones((9, 9), np.complex64))
        with sk.blas.use("generic"):
            print(np.unique(sk.asnumpy(sk.blas.gemm(x, x, alpha=0.5j))))
        with pytest.raises(TypeError, match="no double precision.*use complex64"):
            x @ sk.asarray(np.ones(9, np.int64))
    """
    hider = simulated.build("libno_float64.so", ["no_float64.cpp"]) / "libno_float64.so"
    assert processes.output_of(code, LD_PRELOAD=hider) == "[0.+4.5j]"


def test_exit_after_products_in_short_lived_threads(device):
    code = f"""
        import threading, numpy as np, sycl_kernels as sk
        x = sk.asarray(np.ones((300, 300), np.float32), device={device.id!r})
        def multiply(name):
            with sk.blas.use(name):
                x @ x
        for name in sk.blas.backends(x.device) * 50:
            thread = threading.Thread(target=multiply, args=[name])
            thread.start()
            thread.join()
    """
    done = processes.python("-c", dedent(code))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
