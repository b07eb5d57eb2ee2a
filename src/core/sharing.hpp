// Ordering our work with that of other libraries, and of the host, on memory that they share.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/device.hpp"

namespace sk {

/// Stands for memory that the CPU device shares with host code, such as a NumPy array's.
class HostView {
 public:
  HostView() { ++count_; }
  HostView(const HostView&) = delete;
  ~HostView() { --count_; }
  static bool any() { return count_.load(std::memory_order_relaxed) > 0; }

 private:
  static std::atomic<int> count_;
};

/// Call after a submission. Host code follows no queue, so while it shares memory with the CPU
/// device, work there ends before the call that asked for it returns.
inline void settle(Device& device) {
  if (HostView::any() && device.info().is_cpu) device.wait();
}

/// CUDA's or HIP's number for the `sycl::device` at this address. Asking opens no context.
int native_ordinal(std::uintptr_t address);
/// The stream under the compute queue.
std::uintptr_t native_stream(Device& device);

/// Makes later work on `stream` follow the work queued on `device` so far. Neither waits.
void lead_stream(Device& device, std::uintptr_t stream);
/// The reverse.
void follow_stream(Device& device, std::uintptr_t stream);

}  // namespace sk
