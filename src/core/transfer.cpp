#include "core/transfer.hpp"

#include <cstring>
#include <future>
#include <set>
#include <sycl/sycl.hpp>

#include "core/blocking.hpp"
#include "core/staging.hpp"

namespace sk {
namespace {

namespace eventless = sycl::ext::oneapi::experimental;

// Up to here a transfer is one copy on the compute queue, and one thread does the host's part.
constexpr std::int64_t kSmallTransfer = 1 << 20;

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
void in_shares(std::int64_t bytes, const std::function<void(const Share&)>& move) {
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

/// The CPU device's memory is host memory.
void copy_on_cpu(Device& device, void* target, const void* source, std::int64_t bytes) {
  device.wait();
  if (bytes <= kSmallTransfer) {
    std::memcpy(target, source, bytes);
    return;
  }
  blocking([&] {
    in_shares(bytes, [&](const Share& share) {
      for (std::int64_t at = share.first; at < bytes; at += share.stride) {
        std::memcpy(static_cast<char*>(target) + at, static_cast<const char*>(source) + at,
                    share.size_at(at));
      }
    });
  });
}

/// Enables the access on first use.
bool can_read_directly(Device& reader, Device& owner) {
  sycl::device from = reader.idle_queue().get_device(), to = owner.idle_queue().get_device();
  if (reader.idle_queue().get_context() != owner.idle_queue().get_context()) return false;
  if (from.get_backend() == sycl::backend::opencl || !from.ext_oneapi_can_access_peer(to)) {
    return false;
  }
  static std::mutex mutex;
  static std::set<std::pair<Device*, Device*>> enabled;
  const std::lock_guard lock(mutex);
  if (!enabled.contains({&reader, &owner})) from.ext_oneapi_enable_peer_access(to);
  enabled.insert({&reader, &owner});
  return true;
}

}  // namespace

char* Staging::claim(Slot& slot) {
  if (!slot.data) slot.data = sycl::malloc_host<char>(kSlotBytes, device_.idle_queue());
  if (!slot.data) throw MemoryError("cannot pin ", kSlotBytes, " bytes for ", device_.id());
  if (slot.last_use.native()) slot.last_use.native()->wait();
  slot.last_use = {};
  return slot.data;
}

void Staging::upload_small(const char* host, char* target, std::int64_t bytes) {
  sycl::queue& queue = device_.queue(bytes);
  blocking([&] {
    const std::lock_guard lock(small_mutex_);
    if (small_used_ + bytes > kSlotBytes) {
      small_[small_turn_].last_use = device_.mark();
      small_turn_ ^= 1;
      small_used_ = 0;
    }
    char* const pinned = claim(small_[small_turn_]) + small_used_;
    small_used_ += (bytes + 63) / 64 * 64;
    std::memcpy(pinned, host, bytes);
    eventless::memcpy(queue, target, pinned, bytes);
  });
}

void Staging::upload_large(const char* host, char* target, std::int64_t bytes, const Event& after) {
  // Past what the slots hold the host has to wait anyway, and here Ctrl-C can end that.
  if (bytes > kSlotBytes * std::ssize(large_)) device_.wait(after);
  sycl::queue& queue = device_.copy_queue();
  const auto send = [&](const Share& share) {
    for (std::int64_t at = share.first; at < bytes; at += share.stride) {
      Slot& slot = large_[share.slot_at(at)];
      std::memcpy(claim(slot), host + at, share.size_at(at));
      slot.last_use = Event(queue.memcpy(target + at, slot.data, share.size_at(at)));
    }
  };
  blocking([&] {
    const std::lock_guard lock(large_mutex_);
    if (after.native()) queue.ext_oneapi_submit_barrier({*after.native()});
    try {
      in_shares(bytes, send);
    } catch (...) {
      queue.wait();  // or the pieces under way could land in a block that has been reused
      throw;
    }
  });
  device_.queue(bytes).ext_oneapi_submit_barrier({queue.ext_oneapi_submit_barrier()});
}

void Staging::download_large(const char* source, std::int64_t bytes, const Sink& sink) {
  device_.wait();
  sycl::queue& queue = device_.copy_queue();
  const auto receive = [&](const Share& share) {
    const auto request = [&](std::int64_t at) {
      if (at >= bytes) return;
      Slot& slot = large_[share.slot_at(at)];
      slot.last_use = Event(queue.memcpy(claim(slot), source + at, share.size_at(at)));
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

void* Staging::echo_of(const Array& result) {
  char* const echo = claim(echo_);
  echoed_ = result.data;
  echoed_at_ = device_.submissions();
  return echo;
}

bool Staging::read_echo(const Array& source, void* host) {
  const auto is_current = [&] {
    return source.data == echoed_ && device_.submissions() == echoed_at_;
  };
  if (source.size() != 1 || source.buffer->is_shared_with_others() || !is_current()) return false;
  device_.wait();
  std::memcpy(host, echo_.data, source.nbytes());
  return is_current();  // another thread may have submitted during the wait
}

void upload(const void* host, const Array& target) {
  const bool is_staged = !target.device().info().is_cpu && target.nbytes() > kSmallTransfer;
  upload(host, target, is_staged ? target.device().mark() : Event());
}

void upload(const void* host, const Array& target, const Event& after) {
  Device& device = target.device();
  const std::int64_t bytes = target.nbytes();
  const auto* const source = static_cast<const char*>(host);
  if (bytes == 0) return;
  if (device.info().is_cpu) return copy_on_cpu(device, target.data, source, bytes);
  if (bytes <= kSmallTransfer) return device.staging().upload_small(source, target.data, bytes);
  device.staging().upload_large(source, target.data, bytes, after);
}

void download(const Array& source, void* host) {
  Device& device = source.device();
  const std::int64_t bytes = source.nbytes();
  if (bytes == 0) return;
  if (device.info().is_cpu) return copy_on_cpu(device, host, source.data, bytes);
  if (device.staging().read_echo(source, host)) return;
  if (bytes > kSmallTransfer) {
    return device.staging().download_large(
        source.data, bytes, [&](auto at, auto* piece, auto size) {
          std::memcpy(static_cast<char*>(host) + at, piece, size);
        });
  }
  const Buffer pinned(device, bytes, Usm::host);
  eventless::memcpy(device.queue(bytes), pinned.data, source.data, bytes);
  device.wait();
  std::memcpy(host, pinned.data, bytes);
}

void copy_between_devices(const Array& source, const Array& target) {
  Device &from = source.device(), &to = target.device();
  const std::int64_t bytes = source.nbytes();
  if (bytes == 0) return;
  if (from.info().is_cpu) {
    from.wait();
    upload(source.data, target);
  } else if (to.info().is_cpu) {
    to.wait();
    download(source, target.data);
  } else if (&from == &to || can_read_directly(to, from)) {
    to.follow(from.mark());
    eventless::memcpy(to.queue(bytes), target.data, source.data, bytes);
    from.follow(to.mark());  // the source's block may be reused as soon as we return
  } else {
    to.wait();
    sycl::queue& queue = to.copy_queue();
    from.staging().download_large(source.data, bytes, [&](auto at, auto* piece, auto size) {
      queue.memcpy(target.data + at, piece, size).wait();
    });
    to.queue(0);  // counts the write, which outdates an echo
  }
}

}  // namespace sk
