#include "binding.hpp"

#include <dlfcn.h>

#include "errors.hpp"

DriverLibrary::DriverLibrary(const std::vector<const char*>& names) {
  std::string reasons;
  for (const char* name : names) {
    handle_ = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (handle_) return;
    reasons += (reasons.empty() ? "" : "; ") + std::string(dlerror());
  }
  throw Failure(std::string("no ") + vendor.api + " driver is installed (" + reasons + ")");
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
