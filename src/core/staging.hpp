// The pinned host memory through which a GPU's transfers pass.
#pragma once

#include <array>
#include <mutex>

#include "core/stream.hpp"

namespace sk {

class Staging {
 public:
  static constexpr std::int64_t kSlotBytes = 2 << 20;
  static constexpr int kWorkers = 8;
  /// Takes each piece of a download: its offset, its bytes and their count.
  using Sink = FunctionRef<void(std::int64_t, const char*, std::int64_t)>;

  explicit Staging(Stream& compute) : compute_(compute) {}

  /// A stream of their own for large transfers, so that they overlap computing.
  Stream& transfers();

  void upload_small(const char* host, char* target, std::int64_t bytes);
  void upload_large(const char* host, char* target, std::int64_t bytes, const Event& after);
  /// The work that writes `source` must have ended.
  void download_large(const char* source, std::int64_t bytes, Sink sink);

  /// Host memory for a second copy of the one element that the submission under way writes to
  /// `result`. Reading it there saves a transfer, which is a third of the cost of `float(sum(x))`.
  void* echo_of(const void* result);
  /// False if anything has been submitted since.
  bool read_echo(const void* source, void* host, int bytes);

 private:
  struct Slot {
    char* data = nullptr;
    Event last_use;
  };
  char* claim(Slot& slot);
  Event transfer(void* target, const void* source, std::int64_t bytes);

  Stream& compute_;
  Stream* transfers_ = nullptr;
  std::once_flag has_transfers_;
  std::mutex small_mutex_, large_mutex_;
  std::array<Slot, 2> small_;
  int small_turn_ = 0;
  std::int64_t small_used_ = 0;
  std::array<Slot, 2 * kWorkers> large_;
  Slot echo_;
  const void* echoed_ = nullptr;
  std::uint64_t echoed_at_ = 0;
};

/// Copies host memory with several threads.
void copy_in_shares(void* target, const void* source, std::int64_t bytes);

}  // namespace sk
