#include "core/pool.hpp"

#include <sys/mman.h>

#include <bit>
#include <sycl/sycl.hpp>

#include "core/blocking.hpp"
#include "core/errors.hpp"

namespace sk {
namespace {

constexpr std::int64_t kAlignment = 256;
constexpr std::int64_t kPage = 4096;
constexpr std::int64_t kHugePage = 2 << 20;
// Below this, the pool does not mind holding more than twice what was ever in use at once.
constexpr std::int64_t kSmallPool = 256 << 20;

/// Sizes come in 32 steps per doubling, so that similar requests share blocks.
std::int64_t size_class(std::int64_t bytes) {
  const std::int64_t step = std::max<std::int64_t>(kAlignment, std::bit_floor<size_t>(bytes) / 32);
  return std::max((bytes + step - 1) / step, std::int64_t{1}) * step;
}

/// A page fault for each 4 KiB would cost more than the kernel that first writes the block.
void ask_for_huge_pages(void* data, std::int64_t bytes) {
  const auto first = (reinterpret_cast<std::uintptr_t>(data) + kPage - 1) / kPage * kPage;
  madvise(reinterpret_cast<void*>(first), bytes - kPage, MADV_HUGEPAGE);
}

}  // namespace

Pool::Pool(Stream& stream, Usm usm) : stream_(stream), usm_(usm), largest_(stream.device().memory) {
  // An Intel GPU has a limit far below its memory. The CPU device names one, and does not apply it.
  if (!stream.device().is_cpu) {
    largest_ = stream.queue().get_device().get_info<sycl::info::device::max_mem_alloc_size>();
  }
}

Pool::Block Pool::take(std::int64_t bytes) {
  stream_.collect();
  const std::int64_t memory = stream_.device().memory;
  if (bytes <= memory) {
    if (bytes > largest_) {
      throw MemoryError("cannot allocate ", bytes, " bytes on ", stream_.device_id(),
                        ", whose driver allows ", largest_, " in one piece; split the array");
    }
    const std::int64_t capacity = std::min(size_class(bytes), largest_);
    if (const Block block = reuse(capacity); block.data) return block;
    if (void* data = allocate(capacity)) return {data, capacity};
    release();
    if (void* data = allocate(capacity)) return {data, capacity};
  }
  throw MemoryError("cannot allocate ", bytes, " bytes on ", stream_.device_id(), ", which has ",
                    memory, " bytes; live arrays hold ", stats().used);
}

Pool::Block Pool::reuse(std::int64_t capacity) {
  const std::lock_guard lock(mutex_);
  const auto fit = cache_.lower_bound(capacity);
  if (fit == cache_.end() || fit->first > capacity + capacity / 16) return {nullptr, 0};
  const Block block{fit->second, fit->first};
  cache_.erase(fit);
  stats_.cached -= block.capacity;
  stats_.used += block.capacity;
  peak_used_ = std::max(peak_used_, stats_.used);
  return block;
}

/// Null if the driver refuses, or if the cache should be given back first.
void* Pool::allocate(std::int64_t capacity) {
  {
    const std::lock_guard lock(mutex_);
    const std::int64_t used = stats_.used + capacity;
    const std::int64_t budget = std::max(kSmallPool, 2 * std::max(peak_used_, used));
    // The CPU device grants more memory than the machine has, so the count is ours to keep.
    if (used + stats_.cached > std::min(budget, stream_.device().memory)) return nullptr;
  }
  constexpr sycl::usm::alloc kKinds[] = {sycl::usm::alloc::device, sycl::usm::alloc::shared,
                                         sycl::usm::alloc::host};
  const sycl::queue& queue = stream_.queue();
  void* data = nullptr;
  blocking([&] {
    data = sycl::aligned_alloc(kAlignment, capacity, queue, kKinds[static_cast<int>(usm_)]);
  });
  if (!data) return nullptr;
  if (stream_.device().is_cpu && capacity >= 2 * kHugePage) ask_for_huge_pages(data, capacity);

  const std::lock_guard lock(mutex_);
  stats_.used += capacity;
  peak_used_ = std::max(peak_used_, stats_.used);
  stats_.peak = std::max(stats_.peak, stats_.used + stats_.cached);
  return data;
}

void Pool::put_back(Block block) noexcept {
  const std::lock_guard lock(mutex_);
  cache_.emplace_hint(cache_.lower_bound(block.capacity), block.capacity, block.data);
  stats_.used -= block.capacity;
  stats_.cached += block.capacity;
}

void Pool::retire(Block block) noexcept {
  {
    const std::lock_guard lock(mutex_);
    stats_.used -= block.capacity;
    stats_.cached += block.capacity;
  }
  free_later(block);
}

void Pool::free_later(Block block) noexcept {
  stream_.after_queued_work([this, block] {
    blocking([&] { sycl::free(block.data, stream_.queue()); });
    const std::lock_guard lock(mutex_);
    stats_.cached -= block.capacity;
  });
}

void Pool::release() {
  std::unique_lock lock(mutex_);
  const auto blocks = std::exchange(cache_, {});
  lock.unlock();
  for (const auto [capacity, data] : blocks) free_later({data, capacity});
  stream_.wait();
}

PoolStats Pool::stats() const {
  const std::lock_guard lock(mutex_);
  return stats_;
}

}  // namespace sk
