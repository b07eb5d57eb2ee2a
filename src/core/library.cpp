#include "core/library.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/errors.hpp"

namespace sk {
namespace {

std::string path_of(const std::string& library) {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&has_library), &self);
  const std::string path = self.dli_fname;
  return path.substr(0, path.rfind('/') + 1) + "libsk_" + library + ".so";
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

bool has_library(const std::string& library) { return access(path_of(library).c_str(), F_OK) == 0; }

void* library_symbol(const std::string& library, const char* symbol) {
  void* const handle = dlopen(path_of(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address) throw DeviceError("cannot load the ", library, " library: ", dlerror());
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
