// Preloaded, this hides double precision from every OpenCL device, as on Intel's Arc GPUs. The SYCL
// runtime then refuses any kernel that uses it.
#include <dlfcn.h>

#include <cstring>

namespace {
constexpr unsigned kExtensions = 0x1030, kDoubleConfiguration = 0x1032;
}

extern "C" int clGetDeviceInfo(void* device, unsigned name, std::size_t size, void* value,
                               std::size_t* size_needed) {
  static const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(
      dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD), "clGetDeviceInfo"));
  const int status = real(device, name, size, value, size_needed);
  if (status != 0 || !value) return status;
  if (name == kDoubleConfiguration) std::memset(value, 0, size);
  if (name == kExtensions) {
    constexpr char kName[] = "cl_khr_fp64";
    char* const found = std::strstr(static_cast<char*>(value), kName);
    if (found) std::memset(found, ' ', sizeof kName - 1);
  }
  return status;
}
