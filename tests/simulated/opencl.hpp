// For a preloaded library that changes what every OpenCL device says of itself.
#pragma once

#include <dlfcn.h>

#include <cstddef>

/// Changes the driver's answer to the query `name`, in place. Each such library defines it.
static void alter(unsigned name, void* value, std::size_t size);

extern "C" int clGetDeviceInfo(void* device, unsigned name, std::size_t size, void* value,
                               std::size_t* size_needed) {
  static const auto real = reinterpret_cast<decltype(&clGetDeviceInfo)>(
      dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD), "clGetDeviceInfo"));
  const int status = real(device, name, size, value, size_needed);
  if (status == 0 && value) alter(name, value, size);
  return status;
}
