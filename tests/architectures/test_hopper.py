import subprocess
from pathlib import Path

import pytest

from sycl_kernels import toolchain


def test_ptxas_overlaps_the_hopper_kernels_products(tmp_path):
    targets = {"NVIDIA": ["sm_90a"]}
    if not toolchain.has_toolchain(targets):
        pytest.skip("there is no compiler for CUDA here")
    root, compiler = Path(__file__).parents[2], toolchain.find_compiler()
    command = [compiler.path, *compiler.host_flags, *toolchain.target_flags(targets), "-shared"]
    command += [f"-I{root}/src", f"-I{root}/include", "-mllvm", "-enable-global-offset=false"]
    command += ["-Xcuda-ptxas", "-v", root / "src/integer/hopper/launch.cpp", "-o", tmp_path / "a"]
    notes = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert notes.count(" 0 bytes spill stores") == notes.count("Compiling entry function") > 0
    assert "serialized" not in notes
