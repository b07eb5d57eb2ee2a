// What cuda.cpp and hip.cpp use to fill in driver.hpp.
#pragma once

#include <vector>

#include "driver.hpp"

/// The driver's shared library. It is never closed: its threads outlive us.
class DriverLibrary {
 public:
  /// Opens the first of `names` that loads.
  explicit DriverLibrary(const std::vector<std::string>& names);

  template <class... Arguments>
  void bind(DriverCall<Arguments...>& call, const char* name) const {
    call.function = reinterpret_cast<decltype(call.function)>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  void* handle_ = nullptr;
};

int device_attribute(int attribute, int device);
