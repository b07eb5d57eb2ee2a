// Ordering our work with that of other libraries, and of the host, on memory that they share.
#pragma once

#include <cstdint>
#include <memory>

#include "core/array.hpp"

namespace sk {

/// NumPy and dpnp touch memory without following our queue, and events cannot make them: dpnp reads
/// scalars without asking for any. So while a buffer has a link, our work on it, and no other work,
/// first waits for the library's queue and ends before the call that asked for it returns.
class Link {
 public:
  /// `theirs` is null for a library that computes on the host. The buffer may own the link.
  Link(const Array& x, const sycl::queue* theirs);
  Link(const Link&) = delete;
  ~Link();

 private:
  Stream& stream_;
  std::weak_ptr<Buffer> buffer_;
  std::shared_ptr<const sycl::queue> theirs_;
};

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
