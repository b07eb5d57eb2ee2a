#include "core/staging.hpp"

#include <cstring>
#include <future>
#include <sycl/sycl.hpp>

#include "core/blocking.hpp"
#include "core/errors.hpp"

namespace sk {
namespace {

/// The pieces of a transfer that one thread moves: every `stride`-th, through two slots in turn.
struct Share {
  std::int64_t first, stride, bytes;
  int worker;
  std::int64_t size_at(std::int64_t offset) const {
    return std::min(Staging::kSlotBytes, bytes - offset);
  }
  int slot_at(std::int64_t offset) const { return 2 * worker + offset / stride % 2; }
};

/// One thread cannot copy between pageable and pinned memory as fast as the bus.
void in_shares(std::int64_t bytes, FunctionRef<void(const Share&)> move) {
  const int cores = std::thread::hardware_concurrency();
  const int workers = std::clamp<std::int64_t>(bytes / Staging::kSlotBytes, 1,
                                               std::clamp(cores, 1, Staging::kWorkers));
  const auto share = [&](int worker) {
    return Share{worker * Staging::kSlotBytes, workers * Staging::kSlotBytes, bytes, worker};
  };
  std::vector<std::future<void>> others;
  for (int worker = 1; worker < workers; ++worker) {
    others.push_back(std::async(std::launch::async, move, share(worker)));
  }
  move(share(0));
  for (auto& other : others) other.get();
}

}  // namespace

void copy_in_shares(void* target, const void* source, std::int64_t bytes) {
  in_shares(bytes, [&](const Share& share) {
    for (std::int64_t at = share.first; at < bytes; at += share.stride) {
      std::memcpy(static_cast<char*>(target) + at, static_cast<const char*>(source) + at,
                  share.size_at(at));
    }
  });
}

Stream& Staging::transfers() {
  const sycl::queue& compute = compute_.queue();
  std::call_once(has_transfers_, [&] {
    const sycl::queue queue(compute.get_context(), compute.get_device(),
                            sycl::property::queue::in_order());
    transfers_ = new Stream(queue, compute_.device_id(), compute_.device());
  });
  return *transfers_;
}

Event Staging::transfer(void* target, const void* source, std::int64_t bytes) {
  Event done;
  transfers().submit(
      {}, bytes, [&](sycl::queue& queue) { done = Event(queue.memcpy(target, source, bytes)); });
  return done;
}

char* Staging::claim(Slot& slot) {
  if (!slot.data) slot.data = sycl::malloc_host<char>(kSlotBytes, compute_.queue());
  if (!slot.data) throw MemoryError("cannot pin ", kSlotBytes, " bytes for ", compute_.device_id());
  if (slot.last_use.native()) slot.last_use.native()->wait();
  slot.last_use = {};
  return slot.data;
}

void Staging::upload_small(const char* host, char* target, std::int64_t bytes) {
  compute_.submit({}, bytes, [&](sycl::queue& queue) {
    blocking([&] {
      const std::lock_guard lock(small_mutex_);
      if (small_used_ + bytes > kSlotBytes) {
        small_[small_turn_].last_use = compute_.mark();
        small_turn_ ^= 1;
        small_used_ = 0;
      }
      char* const pinned = claim(small_[small_turn_]) + small_used_;
      small_used_ += (bytes + 63) / 64 * 64;
      std::memcpy(pinned, host, bytes);
      sycl::ext::oneapi::experimental::memcpy(queue, target, pinned, bytes);
    });
  });
}

void Staging::upload_large(const char* host, char* target, std::int64_t bytes, const Event& after) {
  // Past what the slots hold the host has to wait anyway, and here Ctrl-C can end that.
  if (bytes > kSlotBytes * std::ssize(large_)) compute_.wait(after);
  const auto send = [&](const Share& share) {
    for (std::int64_t at = share.first; at < bytes; at += share.stride) {
      Slot& slot = large_[share.slot_at(at)];
      std::memcpy(claim(slot), host + at, share.size_at(at));
      slot.last_use = transfer(target + at, slot.data, share.size_at(at));
    }
  };
  std::exception_ptr error;
  blocking([&] {
    const std::lock_guard lock(large_mutex_);
    transfers().follow(after);
    try {
      in_shares(bytes, send);
    } catch (...) {
      error = std::current_exception();
    }
  });
  // After an error too, or the pieces under way could land in a block that has been reused.
  compute_.follow(transfers().mark(), bytes);
  if (error) std::rethrow_exception(error);
}

void Staging::download_large(const char* source, std::int64_t bytes, Sink sink) {
  const auto receive = [&](const Share& share) {
    const auto request = [&](std::int64_t at) {
      if (at >= bytes) return;
      Slot& slot = large_[share.slot_at(at)];
      slot.last_use = transfer(claim(slot), source + at, share.size_at(at));
    };
    request(share.first);
    for (std::int64_t at = share.first; at < bytes; at += share.stride) {
      request(at + share.stride);
      sink(at, claim(large_[share.slot_at(at)]), share.size_at(at));
    }
  };
  blocking([&] {
    const std::lock_guard lock(large_mutex_);
    in_shares(bytes, receive);
  });
}

void* Staging::echo_of(const void* result) {
  char* const echo = claim(echo_);
  echoed_ = result;
  echoed_at_ = compute_.submissions();
  return echo;
}

bool Staging::read_echo(const void* source, void* host, int bytes) {
  const auto is_current = [&] { return source == echoed_ && compute_.submissions() == echoed_at_; };
  if (!is_current()) return false;
  compute_.wait();
  std::memcpy(host, echo_.data, bytes);
  return is_current();  // another thread may have submitted during the wait
}

}  // namespace sk
