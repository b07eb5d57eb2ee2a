#include "core/buffer.hpp"

namespace sk {

Buffer::Buffer(Device& device, std::int64_t bytes, Usm usm)
    : device(device), usm(usm), pool_(&device.pool(usm)) {
  const Pool::Block block = pool_->take(bytes);
  data = block.data;
  capacity_ = block.capacity;
}

Buffer::Buffer(Device& device, void* data, Usm usm, std::function<void()> release)
    : device(device), usm(usm), data(data), release_(std::move(release)) {}

Buffer::~Buffer() {
  if (!pool_) {
    device.stream().after_queued_work(std::move(release_));
  } else if (exported_) {
    pool_->retire({data, capacity_});
  } else {
    pool_->put_back({data, capacity_});
  }
}

}  // namespace sk
