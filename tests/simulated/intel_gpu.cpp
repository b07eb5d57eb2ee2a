// Preloaded, this makes every OpenCL device a GPU whose allocations have a limit, as Intel's have.
#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

namespace {
constexpr unsigned kType = 0x1000, kLargestAllocation = 0x1010;
constexpr std::uint64_t kGpu = 4;
}  // namespace

extern "C" int clGetDeviceInfo(void* device, unsigned name, std::size_t size, void* value,
                               std::size_t* size_needed) {
  static const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(
      dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD), "clGetDeviceInfo"));
  const int status = real(device, name, size, value, size_needed);
  if (status != 0 || !value) return status;
  if (name == kType) *static_cast<std::uint64_t*>(value) = kGpu;
  if (name == kLargestAllocation) *static_cast<std::uint64_t*>(value) = 100'000'000;
  return status;
}
