// Preloaded, this makes every OpenCL device a GPU whose allocations have a limit, as Intel's have.
#include <cstdint>

#include "opencl.hpp"

namespace {
constexpr unsigned kType = 0x1000, kLargestAllocation = 0x1010;
constexpr std::uint64_t kGpu = 4;
}  // namespace

static void alter(unsigned name, void* value, std::size_t) {
  if (name == kType) *static_cast<std::uint64_t*>(value) = kGpu;
  if (name == kLargestAllocation) *static_cast<std::uint64_t*>(value) = 100'000'000;
}
