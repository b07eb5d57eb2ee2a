// The one platform and its devices. They live as long as the process.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "clock.hpp"
#include "entry.hpp"

struct ur_device_handle_t_ : Handle {
  explicit ur_device_handle_t_(int ordinal);

  /// The primary context, which other libraries share. The first call retains it.
  NativeContext context() {
    NativeContext context = context_.load(std::memory_order_acquire);
    return context ? context : open();
  }
  bool is_open() const { return context_ != nullptr; }
  void close();

  const int ordinal;
  int native = 0;
  std::string name;
  std::string pci_address;
  std::array<std::uint8_t, 16> uuid{};
  std::size_t memory = 0;
  Properties properties;
  MarkerPool markers;
  Clock clock{markers};

 private:
  NativeContext open();

  std::mutex mutex_;
  std::atomic<NativeContext> context_ = nullptr;
};

struct ur_platform_handle_t_ : Handle {
  /// The first call loads the driver. If that fails there are no devices, and `problem` says why.
  const std::vector<std::unique_ptr<Device>>& devices();
  const char* problem() const { return problem_.c_str(); }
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
  bool disabled_ = false;
};

Platform& platform();

/// Makes a device current. PyTorch and CuPy take their device from the same setting, so it is put
/// back afterwards.
class Scope {
 public:
  explicit Scope(Device& device) {
    const NativeContext context = device.context();
    if (driver.context_current(&previous_) == Status::success && previous_ == context) return;
    const Status status = driver.context_select(context);
    if (status != Status::deinitialized) check(status, "selecting a device");
    // To those libraries no context means device 0, so that one can stay.
    restore_ = previous_ != nullptr || device.ordinal != 0;
  }
  Scope(const Scope&) = delete;
  ~Scope() {
    if (restore_) driver.context_select(previous_);
  }

 private:
  NativeContext previous_ = nullptr;
  bool restore_ = false;
};

/// For destructors. SYCL's own cannot pass an error on, and a lasting fault shows at the next wait.
template <class Release>
void release_on(Device& device, Release release) noexcept {
  try {
    const Scope scope(device);
    release();
  } catch (const std::exception&) {
    release();  // Handles name their device, so most drivers need no current one to free them.
  }
}
