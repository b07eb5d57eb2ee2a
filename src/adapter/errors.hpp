// Inside the adapter a failure is an exception. Each entry point turns it into a result code.
#pragma once

#include <stdexcept>
#include <string>

#include "driver.hpp"

struct Failure : std::runtime_error {
  /// SYCL quotes the message in its own exception.
  explicit Failure(const std::string& message, Status status = Status::invalid_value)
      : std::runtime_error(message), status(status) {}
  /// For a result that SYCL acts on, which must therefore reach it as it is.
  explicit Failure(ur_result_t result) : std::runtime_error(""), result(result) {}

  ur_result_t result = UR_RESULT_ERROR_ADAPTER_SPECIFIC;
  Status status = Status::success;
};

/// Throws with the driver's own name and text for `status`.
[[noreturn]] void fail(Status status, const char* doing);

inline void check(Status status, const char* doing) {
  if (status != Status::success) [[unlikely]]
    fail(status, doing);
}

/// Takes the status of a wait or a query. Nothing is left running once the driver has closed.
inline bool has_finished(Status status) {
  if (status == Status::not_ready) return false;
  if (status != Status::deinitialized) check(status, "running queued work");
  return true;
}
