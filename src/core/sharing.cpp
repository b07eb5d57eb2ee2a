#include "core/sharing.hpp"

#include <sycl/sycl.hpp>

namespace sk {

Link::Link(const Array& x, const sycl::queue* theirs)
    : stream_(x.device().stream()),
      buffer_(x.buffer),
      theirs_(theirs ? std::make_shared<sycl::queue>(*theirs) : nullptr) {
  if (theirs_) stream_.add_peer(*theirs_);
  ++x.buffer->links;
}

Link::~Link() {
  if (const std::shared_ptr<Buffer> buffer = buffer_.lock()) --buffer->links;
  if (theirs_) stream_.remove_peer(*theirs_);
}

bool is_usm(std::uintptr_t context, std::uintptr_t pointer) {
  return sycl::get_pointer_type(reinterpret_cast<const void*>(pointer),
                                *reinterpret_cast<const sycl::context*>(context)) !=
         sycl::usm::alloc::unknown;
}

}  // namespace sk
