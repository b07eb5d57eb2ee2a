"""What the package holds for each architecture, and which drivers can load it."""

import collections
import itertools
from pathlib import Path

import device_code
import pytest

import sycl_kernels as sk
from sycl_kernels import _runtime

LIBRARIES = Path(_runtime.library_folder())
BUILT = sk.build_info()["architectures"]
NVIDIA, AMD = BUILT.get("NVIDIA", []), BUILT.get("AMD", [])
HOPPER = ["sm_90a"] if NVIDIA and "sm_90a" not in NVIDIA else []


def contents(folder):
    found = {path.name: path.read_bytes() for path in (LIBRARIES / folder).iterdir()}
    assert found
    return found


def test_each_architecture_has_every_family_of_kernels_and_no_other_is_there():
    folders = {path.name for path in LIBRARIES.iterdir() if path.is_dir()}
    assert folders == {"spirv", *NVIDIA, *HOPPER, *AMD}
    for_cpus = "blas_generic_cpu", "linalg_cpu", "exact_avx2", "exact_avx512"
    for_nvidia = {"libsk_hopper.so", "libsk_lapack_pivots.so"}
    families = contents("spirv").keys() - {f"libsk_{name}.so" for name in for_cpus}
    assert all(device_code.SPIRV_MAGIC in contents("spirv")[name] for name in families)
    for architecture in NVIDIA + AMD:
        assert contents(architecture).keys() - for_nvidia == families


@pytest.mark.parametrize("architecture", NVIDIA + HOPPER)
def test_driver_525_can_load_the_ptx(architecture):
    for content in contents(architecture).values():
        parts = set(device_code.fatbin_parts(content))
        assert parts == {(architecture, None), (architecture, (8, 0))}


@pytest.mark.parametrize("architecture", AMD)
def test_rocm_6_0_can_load_the_code_objects(architecture):
    for content in contents(architecture).values():
        assert device_code.amd_targets(content) == {architecture}
        assert device_code.code_object_versions(content) == {5}
        wave = 64 if architecture.startswith("gfx9") else 32
        assert set(device_code.amd_metadata(content, ".wavefront_size")) == {wave}
        assert max(device_code.amd_metadata(content, ".group_segment_fixed_size")) <= 64 << 10


@pytest.mark.skipif(not BUILT, reason="the build has no GPU architecture")
def test_no_two_libraries_share_a_kernels_name():
    libraries = itertools.chain(*(contents(name).values() for name in NVIDIA + HOPPER + AMD))
    names = list(map(device_code.kernel_names, libraries))
    assert all(names)
    assert max(collections.Counter(itertools.chain(*names)).values()) == 1
