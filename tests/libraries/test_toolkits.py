"""Which copy of CUDA's or ROCm's LAPACK and FFT libraries a GPU gets, on simulated hosts."""

import json
import shutil
from textwrap import dedent

import pytest
import simulated
from processes import output_of

# These libraries have no routines to bind, and only those under `site` count as wheels.
SETUP = """
import json, os, sys, sycl_kernels as sk
from sycl_kernels._libraries import Domain, choice, cuda
from sycl_kernels._runtime import find_library, loaded_libraries
site = os.environ.get("SITE", "/absent")
sys.path.insert(0, site)
cuda.find_library = lambda *n: path if (path := find_library(*n) or "").startswith(site) else None
choice.native.load = lambda *_: None

def outcome(name, gpu):
    domain = Domain(name)
    return domain.shortfall(gpu) or domain.describe(domain.current(gpu)).partition(",")[0]
"""

EACH_GPU = "result = [outcome(name, gpu) for gpu in sk.devices() for name in ('lapack', 'fft')]"


def library(soname, *links_to):
    name, _, major = soname.removeprefix("lib").split(".")
    flags = f"-DNAME={name}", f"-DMAJOR={major}", "-Wl,--no-as-needed", *map(str, links_to)
    return simulated.build(soname, ["version_only.cpp"], *flags) / soname


def cuda_toolkit(release):
    """By name. The sonames and the links are those of NVIDIA's wheels."""
    blas, link = library(f"libcublas.so.{release}"), library(f"libnvJitLink.so.{release}")
    sparse = library("libcusparse.so.12", link)
    return {
        "cublas": blas,
        "nvjitlink": link,
        "cusparse": sparse,
        "cusolver": library(f"libcusolver.so.{release - 1}", link, sparse, blas),
        "cufft": library(f"libcufft.so.{release - 1}"),
    }


def result_of(code, api, files, settings=(), **options):
    host = simulated.host(api, folders=[file.parent for file in files], **options)
    host |= {"CUDA_HOME": "/absent", **dict(settings)}
    return json.loads(output_of(f"{SETUP}{dedent(code)}\nprint(json.dumps(result))", **host))


@pytest.fixture(autouse=True, scope="module")
def only_simulated_libraries():
    names = ["cublas", "cusolver", "cufft", "rocsolver", "rocfft"]
    if output_of(f"import ctypes.util as u; print(any(map(u.find_library, {names})))") != "False":
        pytest.skip("this machine has a toolkit on the loader's path")


@pytest.mark.parametrize(
    ("version", "architectures", "major"),
    [("13.0", "7.5,9.0", 12), ("12.4", "7.5,9.0", 11), ("13.0", "9.0,7.0", 11)],
)
def test_the_newest_cuda_that_suits_the_driver_and_the_gpus(version, architectures, major):
    files = [*cuda_toolkit(13).values(), *cuda_toolkit(12).values()]
    if major == 11:
        files.reverse()  # Both releases have a libcusparse.so.12.
    found = result_of(EACH_GPU, "cuda", files, version=version, architecture=architectures)
    assert found == [f"cusolver {major}.1.2", f"cufft {major}.1.2"] * 2


def test_cuda_13_alone_under_a_cuda_12_driver():
    solver, fft = result_of(EACH_GPU, "cuda", cuda_toolkit(13).values(), version="12.4", devices=1)
    for found in solver, fft:
        assert "12.1.2, needs a driver for CUDA 13, and this one is for CUDA 12.4" in found
    assert "nvidia-cusolver-cu12" in solver and "nvidia-cufft-cu12" in fft


def test_cuda_13_alone_serves_an_h100_and_not_a_v100():
    files = cuda_toolkit(13).values()
    found = result_of(EACH_GPU, "cuda", files, version="13.0", architecture="7.0,9.0")
    assert all("needs compute capability 7.5" in old for old in found[:2])
    assert found[2:] == ["cusolver 12.1.2", "cufft 12.1.2"]


def test_cusolver_runs_on_the_cublas_that_was_named(tmp_path):
    files = [*cuda_toolkit(12).values(), *cuda_toolkit(13).values()]
    named = shutil.copy(cuda_toolkit(12)["cublas"], tmp_path)
    code = "result = outcome('lapack', sk.current_device()), loaded_libraries('libcublas')"
    found = result_of(code, "cuda", files, {"SYCL_KERNELS_CUBLAS": named}, version="13.0")
    assert found == ["cusolver 11.1.2", [named]]


def test_wheels_come_before_a_toolkit_and_bring_their_own_needs(tmp_path):
    toolkit = cuda_toolkit(12)
    for name, file in toolkit.items():
        (folder := tmp_path / "nvidia" / name / "lib").mkdir(parents=True)
        shutil.copy(file, folder)
        (record := tmp_path / f"nvidia_{name}_cu12-1.dist-info" / "RECORD").parent.mkdir()
        record.write_text(f"nvidia/{name}/lib/{file.name},,\n")
    sonames = [file.name for file in toolkit.values()]
    code = f"sk.libraries(); result = sum(map(loaded_libraries, {sonames}), [])"
    found = result_of(code, "cuda", toolkit.values(), {"SITE": tmp_path}, version="12.4")
    assert found == [str(tmp_path / "nvidia" / n / "lib" / f.name) for n, f in toolkit.items()]


def test_a_cusolver_without_its_cusparse_says_so():
    files = [file for name, file in cuda_toolkit(12).items() if name != "cusparse"]
    solver, fft = result_of(EACH_GPU, "cuda", files, version="12.4", devices=1)
    assert "libcusparse.so.12: cannot open shared object" in solver
    assert fft == "cufft 11.1.2"


@pytest.mark.parametrize(("release", "wheel"), [(12, "nvidia-{}-cu12"), (13, "'nvidia-{}==12.*'")])
def test_with_cublas_alone_doctor_only_advises_the_rest_of_its_release(release, wheel):
    code = """
        from sycl_kernels.cli import checks
        gpu = sk.current_device()
        found = [f for item in sk.libraries().items() for f in checks._library(gpu, *item)]
        result = sk.libraries(), [[f.status, f.area, f.fix] for f in found if f.status != "ok"]
    """
    in_use, advice = result_of(code, "cuda", [library(f"libcublas.so.{release}")], version="13.0")
    assert in_use == {"blas": "cublas", "lapack": "generic", "fft": None}
    assert advice == [
        ["note", "lapack", f"pip install {wheel.format('cusolver')}"],
        ["note", "fft", f"pip install {wheel.format('cufft')}"],
    ]


def rocm(blas_major, solver_major=0):
    blas = simulated.blas_folder(soname := f"librocblas.so.{blas_major}") / soname
    runtime = simulated.driver_folder("hip") / simulated.LIBRARIES["hip"]
    return [
        blas,
        library(f"librocsolver.so.{solver_major}", blas),
        library("librocfft.so.0", runtime),
    ]


@pytest.mark.parametrize(
    ("version", "blas", "solver"), [("6.0", 4, 0), ("7.1", 5, 0), ("7.1", 5, 1)]
)
def test_the_libraries_of_each_rocm(version, blas, solver):
    found = result_of(EACH_GPU, "hip", rocm(blas, solver), version=version, architecture="gfx942")
    assert found == [f"rocsolver {solver}.1.2", "rocfft 0.1.2"] * 2


def test_rocsolver_is_kept_from_a_gpu_that_rocblas_has_no_kernels_for():
    found = result_of(EACH_GPU, "hip", rocm(4), architecture="gfx942,gfx1100")
    assert "rocsolver: rocBLAS 4.1.2 has no kernels for gfx1100" in found.pop(2)
    assert found == ["rocsolver 0.1.2", "rocfft 0.1.2", "rocfft 0.1.2"]


def test_the_libraries_of_another_hip_runtime_are_not_used():
    other = simulated.driver_folder("hip", "libamdhip64.so") / "libamdhip64.so"
    code = f"import ctypes; ctypes.CDLL({str(other)!r}); {EACH_GPU}"
    solver, fft = result_of(code, "hip", rocm(4), devices=1)
    assert "belongs to another HIP runtime" in solver and "SYCL_KERNELS_ROCSOLVER" in solver
    assert "belongs to another HIP runtime" in fft and "SYCL_KERNELS_ROCFFT" in fft
