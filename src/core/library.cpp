#include "core/library.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace sk {
namespace {

std::string path_of(const std::string& library) {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&has_library), &self);
  const std::string path = self.dli_fname;
  return path.substr(0, path.rfind('/') + 1) + "libsk_" + library + ".so";
}

}  // namespace

bool has_library(const std::string& library) { return access(path_of(library).c_str(), F_OK) == 0; }

void* library_symbol(const std::string& library, const char* symbol) {
  void* const handle = dlopen(path_of(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address) throw DeviceError("cannot load the ", library, " library: ", dlerror());
  return address;
}

}  // namespace sk
