"""What the built libraries hold, and what they ask of the system."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import sycl_kernels as sk
from sycl_kernels import _runtime

BUILD = sk.build_info()
LIBRARIES = Path(_runtime.library_folder())
BINARIES = [*LIBRARIES.rglob("lib*"), *LIBRARIES.parent.glob("_native*.so")]

DOMAINS = "blas", "lapack", "fft"
OWN_FILES = {
    "INTEL": [f"libsk_{domain}_mkl_sycl.so" for domain in DOMAINS],
    "NVIDIA": ["libur_adapter_cuda.so.0", *(f"libsk_{domain}_cuda.so" for domain in DOMAINS)],
    "AMD": ["libur_adapter_hip.so.0", *(f"libsk_{domain}_rocm.so" for domain in DOMAINS)],
}
MANYLINUX_2_28 = {"GLIBC": (2, 28), "GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11), "GCC": (7, 0, 0)}

needs_readelf = pytest.mark.skipif(not shutil.which("readelf"), reason="there is no readelf here")


def readelf(option):
    return subprocess.check_output(["readelf", "--wide", option, *BINARIES], text=True)


@pytest.mark.parametrize("vendor", OWN_FILES)
def test_a_vendors_libraries_are_there_exactly_if_it_was_chosen(vendor):
    chosen = vendor in BUILD["backends"]
    for name in OWN_FILES[vendor]:
        assert (LIBRARIES / name).exists() == chosen


@needs_readelf
def test_no_search_path_leads_out_of_the_package():
    paths = re.findall(r"Library r(?:un)?path: \[(.*)\]", readelf("--dynamic"))
    # One library keeps room for the folder of oneMKL, which is written in when it is loaded.
    assert {path.partition("/@")[0] for path in paths} == {"$ORIGIN", "$ORIGIN/..", "$ORIGIN/lib"}


@needs_readelf
@pytest.mark.skipif(not BUILD["platform"], reason="built with the user's own compiler")
def test_the_binaries_fit_their_platform_tag():
    needed = set(re.findall(r"Name: ([A-Z]+)_([\d.]+) ", readelf("--version-info")))
    assert needed
    for family, version in needed:
        if family in MANYLINUX_2_28:
            assert tuple(map(int, version.split("."))) <= MANYLINUX_2_28[family], (family, version)
