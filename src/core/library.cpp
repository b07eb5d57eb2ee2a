#include "core/library.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/device.hpp"
#include "core/errors.hpp"

namespace sk {
namespace {

std::string own_folder() {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&own_folder), &self);
  const std::string path = self.dli_fname;
  return path.substr(0, path.rfind('/') + 1);
}

/// dlopen takes a path that it has seen before for the same library, and descriptors are reused.
/// So each call spells the path differently.
std::string unseen_path(int descriptor) {
  static std::uint64_t count = 0;
  std::string path = "/proc/self/fd/";
  for (std::uint64_t bits = ++count; bits; bits >>= 1) path += bits & 1 ? "./" : ".//";
  return path + std::to_string(descriptor);
}

}  // namespace

std::string library_path(const std::string& library) {
  return concat(own_folder(), "libsk_", library, ".so");
}

std::string library_path(const std::string& library, const Device& device) {
  std::string path;
  for (const std::string& folder : device.code()) {
    path = concat(own_folder(), folder, "/libsk_", library, ".so");
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  throw DeviceError("cannot compute on ", device.id(), ": ", path,
                    " is missing; install sycl-kernels again");
}

void* library_symbol(const std::string& path, const char* symbol) {
  void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address) throw DeviceError("cannot load a part of sycl-kernels: ", dlerror());
  return address;
}

void* open_in_memory(std::string_view content, const char* what) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(
      fdopen(memfd_create("sycl-kernels", MFD_CLOEXEC), "wb"), fclose);
  if (!file || fwrite(content.data(), content.size(), 1, file.get()) != 1 || fflush(file.get())) {
    throw DeviceError("cannot load ", what, ": ", std::strerror(errno));
  }
  void* const handle = dlopen(unseen_path(fileno(file.get())).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) throw DeviceError("cannot load ", what, ": ", dlerror());
  return handle;
}

}  // namespace sk
