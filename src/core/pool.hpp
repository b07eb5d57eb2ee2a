// Memory is reused in queue order: a freed block may go to the next caller at once, because
// whatever that caller queues runs after whatever still uses the block.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "core/device.hpp"

namespace sk {

/// The memory behind one or more arrays.
class Buffer {
 public:
  /// From the device's pool.
  Buffer(Device& device, std::int64_t bytes, Usm usm);
  /// Another library's memory. `release` runs once our work on it has ended.
  Buffer(Device& device, void* data, Usm usm, std::function<void()> release);
  Buffer(const Buffer&) = delete;
  ~Buffer();

  /// Another library has seen the pointer, so the block goes back to the driver, never to reuse.
  void mark_exported() { exported_ = true; }
  bool is_shared_with_others() const { return exported_ || release_; }

  Device& device;
  const Usm usm;
  void* data = nullptr;

 private:
  Pool* pool_ = nullptr;
  std::int64_t capacity_ = 0;
  bool exported_ = false;
  std::function<void()> release_;
};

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

  Pool(Device& device, Usm usm) : device_(device), usm_(usm) {}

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

  Device& device_;
  const Usm usm_;
  mutable std::mutex mutex_;
  std::multimap<std::int64_t, void*> cache_;
  PoolStats stats_;
  std::int64_t peak_used_ = 0;
};

}  // namespace sk
