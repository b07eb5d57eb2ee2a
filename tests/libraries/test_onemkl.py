"""oneMKL's layers load without the parts that a domain does not use, and beside other users."""

from pathlib import Path
from textwrap import dedent

import pytest
from processes import output_of

from sycl_kernels._runtime import find_library

OURS = """
import ctypes, sycl_kernels as sk
from sycl_kernels._libraries import Domain
from sycl_kernels._runtime import find_library, loaded_libraries
sk.set_device("cpu")

def ours():
    with Domain("lapack").use("mklcpu"):
        solved = sk.linalg.solve(sk.eye(300) * 2, sk.ones(300))
    print(float(solved[-1]), float(sk.real(sk.fft.fft(sk.ones(8)))[0]))
"""


def words_of(code, **settings):
    return output_of(OURS + dedent(code), **settings).split()


@pytest.fixture(autouse=True)
def folder(cpu):
    return Path(find_library("mkl", "libmkl_core.so.2")).parent


def test_the_c_interface_loads_no_sycl_part_and_makes_nothing_global():
    code = """
        ours()
        symbols = "dgetrf_", "dgetrf_64", "DftiComputeForward", "mkl_serv_malloc"
        print(loaded_libraries("libmkl_sycl"), any(hasattr(ctypes.CDLL(None), s) for s in symbols))
    """
    assert words_of(code) == ["0.5", "8.0", "[]", "False"]


@pytest.mark.parametrize(("domain", "parts"), [("fft", ["dft"]), ("lapack", ["blas", "lapack"])])
def test_each_part_for_gpus_loads_and_binds(domain, parts, folder):
    code = f"""
        print(Domain({domain!r}).describe("mklgpu"), *loaded_libraries("libmkl_sycl"))
    """
    files = [str(folder / f"libmkl_sycl_{part}.so.5") for part in parts]
    assert words_of(code) == ["mklgpu,", files[-1], *files]


def test_naming_one_file_names_a_whole_onemkl_which_needs_no_sycl_part(folder, tmp_path):
    for file in folder.glob("libmkl_*"):
        if "sycl" not in file.name:
            (tmp_path / file.name).symlink_to(file)
    code = "ours(); print(Domain('fft').describe('mklcpu'))"
    found = words_of(code, SYCL_KERNELS_MKL=tmp_path / "libmkl_rt.so.2")
    assert found == ["0.5", "8.0", "mklcpu,", str(tmp_path / "libmkl_intel_ilp64.so.2")]


DPNP = """
def theirs():
    import dpnp
    print(float(dpnp.linalg.solve(dpnp.eye(300) * 2, dpnp.ones(300))[-1]))
    print(float(dpnp.fft.fft(dpnp.ones(8))[0].real))
"""

# As a NumPy that conda has linked to oneMKL does: global, with 32-bit integers and OpenMP.
SINGLE_LIBRARY = """
def theirs():
    import numpy as np
    mkl = ctypes.CDLL(find_library("mkl", "libmkl_rt.so.2"), ctypes.RTLD_GLOBAL)
    a, b, pivots = np.eye(300) * 2, np.ones(300), np.zeros(300, np.int32)
    assert mkl.LAPACKE_dgesv(102, 300, 1, a.ctypes, 300, pivots.ctypes, b.ctypes, 300) == 0
    print(b[-1], float(pivots[7]))
"""


@pytest.mark.parametrize("order", ["ours(); theirs(); ours()", "theirs(); ours(); theirs()"])
@pytest.mark.parametrize("other", [DPNP, SINGLE_LIBRARY], ids=["dpnp", "libmkl_rt"])
def test_it_shares_a_process_with_another_user_of_onemkl(other, order):
    if other is DPNP:
        pytest.importorskip("dpnp")
    assert words_of(other + order) == ["0.5", "8.0"] * 3
