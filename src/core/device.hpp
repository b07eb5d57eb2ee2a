// A device in use: its stream, its memory pools and its staging memory.
#pragma once

#include <cstdint>
#include <string>
#include <sycl_kernels/device_info.hpp>
#include <sycl_kernels/dtype.hpp>
#include <vector>

#include "core/pool.hpp"
#include "core/staging.hpp"
#include "core/stream.hpp"

namespace sk {

class Device {
 public:
  /// Devices live until the process ends, as their streams do.
  static Device& open(const sycl::queue& in_order_queue, std::string id,
                      std::vector<std::string> code);

  const std::string& id() const { return stream_.device_id(); }
  const DeviceInfo& info() const { return stream_.device(); }
  /// The folders of lib/ whose kernels it runs, best first.
  const std::vector<std::string>& code() const { return code_; }

  /// Where all of the device's computing is queued.
  Stream& stream() { return stream_; }
  Pool& pool(Usm usm);
  Staging& staging() { return staging_; }

  /// Throws TypeError if the device cannot compute in `type`.
  void require(DType type, const char* operation) const;

  /// The embedder's object for this device.
  void* owner = nullptr;

 private:
  Device(Stream& stream, std::vector<std::string> code);

  Stream& stream_;
  const std::vector<std::string> code_;
  Pool pools_[3];
  Staging staging_;
};

/// The version string of the `sycl::device` at this address. Asking opens no context.
std::string device_version(std::uintptr_t address);

/// Waits for every open device.
void wait_for_all_devices();

}  // namespace sk
