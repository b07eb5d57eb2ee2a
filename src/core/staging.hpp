// The pinned host memory through which a GPU's transfers pass.
#pragma once

#include <array>
#include <mutex>

#include "core/array.hpp"

namespace sk {

class Staging {
 public:
  static constexpr std::int64_t kSlotBytes = 2 << 20;
  static constexpr int kWorkers = 8;
  /// Takes each piece of a download: its offset, its bytes and their count.
  using Sink = std::function<void(std::int64_t, const char*, std::int64_t)>;

  explicit Staging(Device& device) : device_(device) {}

  void upload_small(const char* host, char* target, std::int64_t bytes);
  void upload_large(const char* host, char* target, std::int64_t bytes, const Event& after);
  void download_large(const char* source, std::int64_t bytes, const Sink& sink);

  /// Host memory for a second copy of the one-element `result` of the submission under way.
  /// Reading it there saves a transfer, which is a third of the cost of `float(sum(x))`.
  void* echo_of(const Array& result);
  /// False if anything has been submitted since.
  bool read_echo(const Array& source, void* host);

 private:
  struct Slot {
    char* data = nullptr;
    Event last_use;
  };
  char* claim(Slot& slot);

  Device& device_;
  std::mutex small_mutex_, large_mutex_;
  std::array<Slot, 2> small_;
  int small_turn_ = 0;
  std::int64_t small_used_ = 0;
  std::array<Slot, 2 * kWorkers> large_;
  Slot echo_;
  const void* echoed_ = nullptr;
  std::uint64_t echoed_at_ = 0;
};

}  // namespace sk
