// Loads the back ends of any domain, and asks the embedder which one a device has.
#pragma once

#include <string>

#include "core/device.hpp"
#include "core/library.hpp"
#include "libraries/table.hpp"

namespace sk::libraries {

/// Loads libsk_<domain>_<folder>.so and binds it to the vendor's `library`. Throws DeviceError.
const Table& load(const std::string& domain, const std::string& folder, const std::string& library);

/// The table of our own kernels for a domain, in the device's code. A CPU can run the GPUs' too.
const Table& load_generic(const std::string& domain, const Device& device, bool as_gpu = false);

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

/// The one that the user asked for, or else the best.
template <class Backend>
const Backend& chosen(Device& device) {
  const Backend* const asked = requested<Backend>(device);
  return asked ? *asked : preferred<Backend>(device);
}

/// The same as `load_generic`, but quick.
template <class Backend>
const Backend& generic(const Device& device) {
  static constinit PerDevice<const Table*> tables;
  const auto load = [&] { return &load_generic(Backend::kDomain, device); };
  return static_cast<const Backend&>(*tables.get(device, load));
}

}  // namespace sk::libraries
