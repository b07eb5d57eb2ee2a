"""The adapter declares what it needs of each driver itself. Here that meets the real headers."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from sycl_kernels import toolchain
from sycl_kernels._vendors import VENDORS

SOURCES = Path(__file__).parents[2] / "src" / "adapter"

# Two functions can be called alike if their parameters agree in size, and in what they point to.
PREAMBLE = """
#include <cstddef>
#include <type_traits>
template <class Ours, class Theirs>
constexpr bool alike() {
  using A = std::remove_pointer_t<Ours>;
  using B = std::remove_pointer_t<Theirs>;
  if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs> && std::is_scalar_v<A> &&
                std::is_scalar_v<B>) {
    return sizeof(A) == sizeof(B);
  }
  return sizeof(Ours) == sizeof(Theirs);
}
template <class... Ours, class Result, class... Theirs>
constexpr bool binds(const DriverCall<Ours...>*, Result (*)(Theirs...)) {
  return (alike<Ours, Theirs>() && ...);
}
"""

# Our name, then CUDA's and HIP's.
CONSTANTS = """
Status::invalid_value CUDA_ERROR_INVALID_VALUE hipErrorInvalidValue
Status::out_of_memory CUDA_ERROR_OUT_OF_MEMORY hipErrorOutOfMemory
Status::not_initialized CUDA_ERROR_NOT_INITIALIZED hipErrorNotInitialized
Status::deinitialized CUDA_ERROR_DEINITIALIZED hipErrorDeinitialized
Status::not_found CUDA_ERROR_NOT_FOUND hipErrorNotFound
Status::not_ready CUDA_ERROR_NOT_READY hipErrorNotReady
Status::peer_access_already_enabled
    CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED hipErrorPeerAccessAlreadyEnabled
Status::peer_access_not_enabled CUDA_ERROR_PEER_ACCESS_NOT_ENABLED hipErrorPeerAccessNotEnabled
FunctionAttribute::max_group_size
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
FunctionAttribute::static_local_memory
    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES
FunctionAttribute::private_memory
    CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES
FunctionAttribute::registers CU_FUNC_ATTRIBUTE_NUM_REGS HIP_FUNC_ATTRIBUTE_NUM_REGS
PointerAttribute::memory_type CU_POINTER_ATTRIBUTE_MEMORY_TYPE HIP_POINTER_ATTRIBUTE_MEMORY_TYPE
PointerAttribute::is_managed CU_POINTER_ATTRIBUTE_IS_MANAGED HIP_POINTER_ATTRIBUTE_IS_MANAGED
PointerAttribute::device_ordinal
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL
PointerAttribute::range_start
    CU_POINTER_ATTRIBUTE_RANGE_START_ADDR HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR
PointerAttribute::range_size CU_POINTER_ATTRIBUTE_RANGE_SIZE HIP_POINTER_ATTRIBUTE_RANGE_SIZE
MemoryType::host CU_MEMORYTYPE_HOST hipMemoryTypeHost
MemoryType::device CU_MEMORYTYPE_DEVICE hipMemoryTypeDevice
kStreamNonBlocking CU_STREAM_NON_BLOCKING hipStreamNonBlocking
kEventDisableTiming CU_EVENT_DISABLE_TIMING hipEventDisableTiming
kHostPortableAndMapped
    CU_MEMHOSTALLOC_PORTABLE|CU_MEMHOSTALLOC_DEVICEMAP hipHostMallocPortable|hipHostMallocMapped
kAttachGlobal CU_MEM_ATTACH_GLOBAL hipMemAttachGlobal
kP2PNativeAtomicSupported
    CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED hipDevP2PAttrNativeAtomicSupported
"""


def check_against(api, include, header, column, attribute_name, pairs):
    source = (SOURCES / f"{api}.cpp").read_text()
    words = CONSTANTS.split()
    pairs += zip(words[::3], words[column::3], strict=True)
    pairs += [(f"k{name}", attribute_name(name)) for name in re.findall(r"\n  k(\w+) = ", source)]
    checks = [f"static_assert(int({ours}) == int({theirs}));" for ours, theirs in pairs]
    bindings = re.findall(r'library\.bind\(([\w.]+), "(\w+)"\)', source)
    checks += [f"static_assert(binds(&{ours}, &{theirs}));" for ours, theirs in bindings]
    assert len(bindings) > 45
    assert len(pairs) > 40

    program = [f"#include <{header}>", f'#include "{api}.cpp"', PREAMBLE, *checks]
    try:
        sycl = toolchain.find_compiler(download=False).prefix / "include"
    except toolchain.ToolchainError:
        pytest.skip("needs the compiler's ur_api.h")
    command = ["c++", "-std=c++20", "-fsyntax-only", "-w", "-x", "c++", "-", f"-I{SOURCES}"]
    command += [f"-I{include}", f"-idirafter{sycl}", "-D__HIP_PLATFORM_AMD__"]
    command += ["-D__HIP_DISABLE_CPP_FUNCTIONS__"]
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    done = subprocess.run(
        command, input="\n".join(program), text=True, capture_output=True, env=environment
    )
    assert done.returncode == 0, done.stderr


def test_cuda():
    try:
        include = toolchain.kit_folder(VENDORS["NVIDIA"].kit, download=False) / "include"
    except toolchain.ToolchainError:
        pytest.skip("needs cuda.h")

    def attribute_name(name):
        return "CU_DEVICE_ATTRIBUTE" + re.sub("(?=[A-Z])", "_", name).upper()

    pairs = [("kMaxDynamicSharedSizeBytes", "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES")]
    check_against("cuda", include, "cuda.h", 1, attribute_name, pairs)


def test_hip():
    include, header = Path(os.getenv("ROCM_PATH", "/opt/rocm"), "include"), "hip/hip_runtime_api.h"
    if not (include / header).exists():
        pytest.skip("needs HIP's headers; set ROCM_PATH")
    pairs = [
        ("kMemcpyDefault", "hipMemcpyDefault"),
        ("sizeof(DeviceProp)", "sizeof(hipDeviceProp_t)"),
        ("offsetof(DeviceProp, gcn_arch_name)", "offsetof(hipDeviceProp_t, gcnArchName)"),
    ]
    check_against("hip", include, header, 2, "hipDeviceAttribute{}".format, pairs)
