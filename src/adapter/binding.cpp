#include "binding.hpp"

#include <dlfcn.h>

#include "errors.hpp"

DriverLibrary::DriverLibrary(const std::vector<std::string>& names) {
  std::string absent, broken;
  for (const std::string& name : names) {
    handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_) return;
    const std::string reason = dlerror();
    std::string& first = reason.starts_with(name + ": cannot open") ? absent : broken;
    if (first.empty()) first = reason;
  }
  throw Failure(std::string("no ") + vendor.api + " driver is installed (" +
                (broken.empty() ? absent : broken) + ")");
}

void* DriverLibrary::symbol(const char* name) const {
  if (void* address = dlsym(handle_, name)) return address;
  throw Failure(std::string("the ") + vendor.api + " driver is too old: it lacks " + name);
}

int device_attribute(int attribute, int device) {
  int value = 0;
  check(driver.device_attribute(&value, attribute, device), "reading a device's properties");
  return value;
}
