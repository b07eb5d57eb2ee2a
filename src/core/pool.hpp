// Memory is reused in queue order: a freed block may go to the next caller at once, because
// whatever that caller queues runs after whatever still uses the block.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "core/stream.hpp"

namespace sk {

enum class Usm : std::uint8_t { device, shared, host };

struct PoolStats {
  std::int64_t used = 0;    // bytes behind live arrays
  std::int64_t cached = 0;  // bytes kept for reuse
  std::int64_t peak = 0;    // the most that used + cached has been
};

class Pool {
 public:
  struct Block {
    void* data;
    std::int64_t capacity;
  };

  Pool(Stream& stream, Usm usm);

  /// Throws MemoryError if giving back the cache does not make room.
  Block take(std::int64_t bytes);
  void put_back(Block block) noexcept;
  /// Frees a block once the queued work has ended.
  void retire(Block block) noexcept;
  /// Waits for the device and gives the cache back to the driver.
  void release();
  PoolStats stats() const;

 private:
  Block reuse(std::int64_t capacity);
  void* allocate(std::int64_t capacity);
  void free_later(Block block) noexcept;

  Stream& stream_;
  const Usm usm_;
  std::int64_t largest_;  // the most bytes in one block
  mutable std::mutex mutex_;
  std::multimap<std::int64_t, void*> cache_;
  PoolStats stats_;
  std::int64_t peak_used_ = 0;
};

}  // namespace sk
