// Each of these reaches Python as the exception of the same name.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace sk {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// The message is the constructor's arguments, streamed one after another.
struct Error : std::runtime_error {
  template <class... Parts>
  explicit Error(const char* first, const Parts&... rest)
      : std::runtime_error(concat(first, rest...)) {}
};

struct TypeError : Error {
  using Error::Error;
};
struct ValueError : Error {
  using Error::Error;
};
struct IndexError : Error {
  using Error::Error;
};
struct AxisError : IndexError {
  using IndexError::IndexError;
};
struct OverflowError : Error {
  using Error::Error;
};
struct MemoryError : Error {
  using Error::Error;
};
struct BufferError : Error {
  using Error::Error;
};
struct DeviceError : Error {
  using Error::Error;
};

/// A DeviceError, or an exception of the SYCL runtime.
bool is_device_fault(const std::exception& error);

}  // namespace sk
