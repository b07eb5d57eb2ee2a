// The one platform, which starts the driver and owns the devices.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "device.hpp"

struct ur_platform_handle_t_ : Handle {
  /// The first call loads the driver. If that fails there are no devices, and `problem` says why.
  const std::vector<std::unique_ptr<Device>>& devices();
  const char* problem() const { return problem_.c_str(); }
  bool has_started_driver() const { return started_; }
  const std::string& driver_version() const { return driver_version_; }

  void disable(const char* reason);
  bool is_disabled() const { return disabled_; }
  void close_devices();

 private:
  void discover();

  std::once_flag discovered_;
  std::vector<std::unique_ptr<Device>> devices_;
  std::string problem_;
  std::string driver_version_;
  std::atomic<bool> started_ = false;
  bool disabled_ = false;
};

Platform& platform();
