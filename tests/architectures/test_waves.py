"""No AMD GPU runs these tests, so this reads the assembly."""

import re
import subprocess

import pytest

from sycl_kernels import toolchain
from sycl_kernels._modules.building import include_folder

BALLOT = """
#include <sycl_kernels/kernel.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>

void vote(sycl::queue& q, std::uint64_t* x) {
  sk::parallel_for(q, sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    std::uint64_t& own = x[item.get_local_id(0)];
    sycl::ext::oneapi::group_ballot(item.get_sub_group(), own != 0).extract_bits(own);
  });
}
"""


def test_a_ballot_has_both_halves_of_a_wave_of_64(tmp_path):
    targets = {"AMD": ["gfx90a"]}
    if not toolchain.has_toolchain(targets):
        pytest.skip("there is no compiler for AMD here")
    (tmp_path / "vote.cpp").write_text(BALLOT)
    compiler = toolchain.find_compiler()
    command = [compiler.path, *compiler.host_flags, *toolchain.target_flags(targets), "-shared"]
    command += [f"-I{include_folder()}", "-save-temps", "vote.cpp"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    assembly = "".join(path.read_text(errors="replace") for path in tmp_path.glob("*gfx90a*.s"))
    low, high, rest = re.search(
        r"(?s)v_cmp_ne_u64\w* s\[(\d+):(\d+)\](.*?)global_store", assembly
    ).groups()
    copied = " ".join(re.findall(r"mov_b\d+\w* v.*", rest))
    assert f"s[{low}:{high}]" in copied or re.search(rf"\bs{high}\b", copied), rest
