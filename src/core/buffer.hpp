// The memory behind one or more arrays.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "core/device.hpp"

namespace sk {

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
  /// How many `Link`s it has.
  std::atomic<int> links = 0;

 private:
  Pool* pool_ = nullptr;
  std::int64_t capacity_ = 0;
  bool exported_ = false;
  std::function<void()> release_;
};

}  // namespace sk
