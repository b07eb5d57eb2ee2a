"""Which copy of cuBLAS or rocBLAS a GPU gets, and in which mode, on simulated hosts."""

import shutil

import pytest
import simulated
from processes import command_json, output_of

import sycl_kernels as sk

# A wheel or a toolkit on this machine would come before the simulated libraries.
MULTIPLY = """
    import numpy as np, sycl_kernels as sk
    from sycl_kernels._libraries import Domain, cuda
    cuda.find_library = lambda *_: None
    for gpu in sk.devices():
        x = sk.asarray(np.ones((200, 200), np.float32), device=gpu)
        name, product = sk.blas.backend(gpu), sk.asnumpy(x @ x)
        assert name == "generic" or (product == 200).all()
        print(Domain("blas").describe(name).partition(",")[0], *sk.blas.problems(gpu))
"""


def outcomes(api, folders, settings=(), **options):
    host = simulated.host(api, folders=folders, **options) | {
        "CUDA_HOME": "/absent",
        **dict(settings),
    }
    return output_of(MULTIPLY, **host).splitlines()


def cublas(*majors):
    return [simulated.blas_folder(f"libcublas.so.{major}") for major in majors]


@pytest.fixture
def only_simulated_cublas():
    if output_of("import ctypes.util; print(ctypes.util.find_library('cublas'))") != "None":
        pytest.skip("this machine has a cuBLAS on the loader's path")


@pytest.mark.parametrize(
    ("version", "architectures", "expected"),
    [
        ("13.0", "7.5,9.0", 13),
        ("12.4", "7.5,9.0", 12),
        ("12.0", "9.0", 12),
        ("13.0", "9.0,7.0", 12),
    ],
)
def test_the_newest_cublas_that_suits_the_driver_and_the_gpus(version, architectures, expected):
    found = outcomes("cuda", cublas(13, 12), version=version, architecture=architectures)
    assert found == [f"cublas {expected}.1.2"] * 2


def test_cublas_13_alone_under_a_cuda_12_driver(only_simulated_cublas):
    (found,) = outcomes("cuda", cublas(13), version="12.4", devices=1)
    assert found.startswith("generic")
    assert "13.1.2, needs a driver for CUDA 13, and this one is for CUDA 12.4" in found
    assert "nvidia-cublas-cu12" in found


def test_cublas_13_alone_serves_an_h100_and_not_a_v100(only_simulated_cublas):
    old, new = outcomes("cuda", cublas(13), version="13.0", architecture="7.0,9.0")
    assert old.startswith("generic") and "needs compute capability 7.5" in old
    assert new == "cublas 13.1.2"


def test_doctor_gives_the_librarys_version_and_file():
    (folder,) = cublas(12)
    host = simulated.host("cuda", devices=1) | {"SYCL_KERNELS_CUBLAS": folder / "libcublas.so.12"}
    _, report = command_json("doctor", **host)
    details = [f["detail"] for f in report["findings"] if f["area"] == "blas"]
    assert details == [f"cublas 12.1.2, {folder}/libcublas.so.12"]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ({"NVIDIA_TF32_OVERRIDE": 0}, "68 68 70"),
        ({"NVIDIA_TF32_OVERRIDE": 1}, "68 69 70"),
        ({"CUBLAS_EMULATE_SINGLE_PRECISION": 1}, "68 69 70"),
        ({"CUBLAS_EMULATE_DOUBLE_PRECISION": 1}, "68 68 71"),
    ],
)
def test_variables_that_lower_precision_get_the_pedantic_types(setting, expected):
    code = """
        import ctypes, numpy as np, sycl_kernels as sk
        used = ctypes.c_int.in_dll(ctypes.CDLL("libcublas.so.12"), "simulated_blas_compute_type")
        for dtype in "float16", "float32", "float64":
            x = sk.asarray(np.ones((170, 170), dtype))
            x @ x
            print(used.value, end=" ")
    """
    assert output_of(code, **simulated.host("cuda", folders=cublas(12)), **setting) == expected


def test_those_variables_change_no_result(device):
    if sk.blas.backend(device) != "cublas":
        pytest.skip("needs cuBLAS")
    code = f"""
        import numpy as np, sycl_kernels as sk
        for dtype in "float32", "complex64", "float64":
            host = np.random.default_rng(0).random((2048, 2048)).astype(dtype)
            x = sk.asarray(host, device={device.id!r})
            assert (sk.asnumpy(x @ sk.eye(2048, dtype=dtype, device=x.device)) == host).all(), dtype
    """
    names = "NVIDIA_TF32_OVERRIDE", *(f"CUBLAS_EMULATE_{n}_PRECISION" for n in ("SINGLE", "DOUBLE"))
    output_of(code, **dict.fromkeys(names, 1), CUBLAS_EMULATION_STRATEGY="eager")


def rocblas(*majors):
    return [simulated.blas_folder(f"librocblas.so.{major}") for major in majors]


@pytest.mark.parametrize(("version", "expected"), [("6.0", 4), ("7.1", 5)])
def test_the_rocblas_of_the_runtime_in_use(version, expected):
    found = outcomes("hip", rocblas(5, 4), version=version, architecture="gfx942")
    assert found == [f"rocblas {expected}.1.2"] * 2


MIXED = {"architecture": "gfx942,gfx1100"}


def test_a_gpu_that_rocblas_has_no_kernels_for_gets_ours(tmp_path):
    served, lacking = outcomes("hip", rocblas(4), **MIXED)
    assert served == "rocblas 4.1.2"
    assert lacking.startswith("generic") and "has no kernels for gfx1100" in lacking

    (tmp_path / "TensileLibrary_gfx1100.dat").touch()
    found = outcomes("hip", rocblas(4), {"ROCBLAS_TENSILE_LIBPATH": tmp_path}, **MIXED)
    assert [line.split()[0] for line in found] == ["generic", "rocblas"]


def test_rocblas_meets_one_architecture_in_a_process(tmp_path):
    shutil.copy(rocblas(4)[0] / "librocblas.so.4", tmp_path)
    (debians := tmp_path / "rocblas" / "4.1.2" / "library").mkdir(parents=True)
    for architecture in "gfx942", "gfx1100":
        (debians / f"TensileLibrary_lazy_{architecture}.dat").touch()
    served, other = outcomes("hip", [tmp_path], **MIXED)
    assert served == "rocblas 4.1.2"
    assert other.startswith("generic") and "only one architecture in a process" in other
    alone = outcomes("hip", [tmp_path], {"ONEAPI_DEVICE_SELECTOR": "hip:1"}, **MIXED)
    assert alone == ["rocblas 4.1.2"]


def test_a_rocblas_of_another_runtime_is_not_used():
    (folder,) = rocblas(4)
    other = simulated.driver_folder("hip", "libamdhip64.so")
    host = simulated.host("hip", folders=[folder], devices=1)
    code = f"""
        import ctypes, sycl_kernels as sk
        ctypes.CDLL({str(other / "libamdhip64.so")!r})
        print(*sk.blas.backends(), sk.blas.problems()[0].cause)
    """
    found = output_of(code, **host)
    assert found.startswith("generic") and "belongs to another HIP runtime" in found
