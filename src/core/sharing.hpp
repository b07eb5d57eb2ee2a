// Ordering our work with that of other libraries, and of the host, on memory that they share.
#pragma once

#include <cstdint>

#include "core/device.hpp"

namespace sk {

/// NumPy and dpnp read memory without following our queue. So while they share some, one of these
/// is kept, and work on the device ends before the call that asked for it returns.
class Lockstep {
 public:
  explicit Lockstep(Device& device);
  Lockstep(const Lockstep&) = delete;
  ~Lockstep();

 private:
  Device& device_;
};

/// Call after a submission: waits if the device is in lockstep, and is otherwise free.
void settle(Device& device);

/// Whether the `sycl::context` at the first address knows the second as USM.
bool is_usm(std::uintptr_t context, std::uintptr_t pointer);

/// CUDA's or HIP's number for the `sycl::device` at this address. Asking opens no context.
int native_ordinal(std::uintptr_t address);
/// The stream under the compute queue.
std::uintptr_t native_stream(Device& device);

/// Makes later work on `stream` follow the work queued on `device` so far. Neither waits.
void lead_stream(Device& device, std::uintptr_t stream);
/// The reverse.
void follow_stream(Device& device, std::uintptr_t stream);

}  // namespace sk
