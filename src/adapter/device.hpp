// A GPU. It lives as long as the process.
#pragma once

#include <mutex>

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
