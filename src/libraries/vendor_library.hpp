// A vendor's shared library, bound at run time so that building needs neither it nor its headers.
#pragma once

#include <dlfcn.h>

#include "core/errors.hpp"

namespace sk {

/// It stays loaded until the process ends.
class VendorLibrary {
 public:
  explicit VendorLibrary(const char* path) : handle_(dlopen(path, RTLD_LAZY | RTLD_LOCAL)) {
    if (!handle_) throw DeviceError(dlerror());
  }

  bool has(const char* symbol) const { return dlsym(handle_, symbol); }

  template <class Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    if (!function) throw DeviceError(dlerror());
  }

 private:
  void* handle_;
};

}  // namespace sk
