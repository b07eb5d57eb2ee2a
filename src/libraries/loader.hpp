// Loads the back ends of any domain, and asks the embedder which one a device has.
#pragma once

#include <string>

#include "libraries/table.hpp"

namespace sk::libraries {

/// Loads libsk_<domain>_<folder>.so and binds it to the vendor's `library`. Throws DeviceError.
const Table& load(const std::string& domain, const std::string& folder, const std::string& library);

/// Both give a table that is attached to the device.
struct Policy {
  /// The one that the user asked for in this thread or task, or null.
  const Table* (*requested)(const char* domain, Device& device);
  const Table& (*preferred)(const char* domain, Device& device);
};
void set_policy(Policy policy);
const Policy& policy();

template <class Backend>
const Backend* requested(Device& device) {
  return static_cast<const Backend*>(policy().requested(Backend::kDomain, device));
}

template <class Backend>
const Backend& preferred(Device& device) {
  return static_cast<const Backend&>(policy().preferred(Backend::kDomain, device));
}

/// Our own kernels for the domain.
template <class Backend>
const Backend& generic(bool for_cpu) {
  if (for_cpu) {
    static const Table& table = load(Backend::kDomain, "generic_cpu", "");
    return static_cast<const Backend&>(table);
  }
  static const Table& table = load(Backend::kDomain, "generic_gpu", "");
  return static_cast<const Backend&>(table);
}

}  // namespace sk::libraries
