// Preloaded, this hides double precision from every OpenCL device, as on Intel's Arc GPUs. The SYCL
// runtime then refuses any kernel that uses it.
#include <cstring>

#include "opencl.hpp"

namespace {
constexpr unsigned kExtensions = 0x1030, kDoubleConfiguration = 0x1032;
}

static void alter(unsigned name, void* value, std::size_t size) {
  if (name == kDoubleConfiguration) std::memset(value, 0, size);
  if (name == kExtensions) {
    constexpr char kName[] = "cl_khr_fp64";
    char* const found = std::strstr(static_cast<char*>(value), kName);
    if (found) std::memset(found, ' ', sizeof kName - 1);
  }
}
