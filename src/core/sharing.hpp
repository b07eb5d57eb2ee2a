// Ordering our work with NumPy's and dpnp's, on memory that they share.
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

}  // namespace sk
