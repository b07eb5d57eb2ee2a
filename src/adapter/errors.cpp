#include "errors.hpp"

void fail(Status status, const char* doing) {
  const char* name = "error";
  const char* text = "the process is exiting, or was forked after it used the GPU";
  if (!driver_closed && (driver.error_name(status, &name) != Status::success ||
                         driver.error_text(status, &text) != Status::success)) {
    name = "error";
    text = "unknown to the driver";
  }
  throw Failure(std::string(vendor.api) + " failed while " + doing + ": " + text + " (" + name +
                    ", " + std::to_string(static_cast<int>(status)) + ")",
                status);
}
