#include "core/errors.hpp"

#include <sycl/exception.hpp>

namespace sk {

bool is_device_fault(const std::exception& error) {
  return dynamic_cast<const DeviceError*>(&error) || dynamic_cast<const sycl::exception*>(&error);
}

}  // namespace sk
