// Ordering our work with the CUDA and HIP streams of other libraries.
#pragma once

#include <cstdint>

#include "core/device.hpp"

namespace sk {

/// CUDA's or HIP's number for the `sycl::device` at this address. Asking opens no context.
int native_ordinal(std::uintptr_t address);
/// The stream under the compute queue.
std::uintptr_t native_stream(Device& device);

/// Makes later work on `stream` follow the work queued on `device` so far. Neither waits.
void lead_stream(Device& device, std::uintptr_t stream);
/// The reverse.
void follow_stream(Device& device, std::uintptr_t stream);

}  // namespace sk
