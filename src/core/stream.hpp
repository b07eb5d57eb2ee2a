// An in-order queue: the one way by which work reaches a device, and the ways to wait for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <sycl_kernels/device_info.hpp>

#include "core/function_ref.hpp"

namespace sk {

/// A point in a queue. The default one has already passed.
class Event {
 public:
  Event() = default;
  explicit Event(const sycl::event& event);
  bool done() const;
  /// Null for the default event.
  sycl::event* native() const { return event_.get(); }

 private:
  std::shared_ptr<sycl::event> event_;
};

/// What a stream must know of the arrays that a piece of work reads or writes. `uses` makes one.
struct Uses {
  /// Some are linked to a library that does not follow the stream. See core/sharing.hpp.
  bool linked = false;

  Uses operator|(Uses other) const { return {linked || other.linked}; }
};

/// Never destroyed: the SYCL runtime may be gone before any destructor runs. Whatever reaches the
/// driver throws DeviceError after a fork or a fatal fault.
class Stream {
 public:
  /// For work of unknown length, which a wait must let Ctrl-C interrupt.
  static constexpr std::int64_t kLongWork = std::int64_t{1} << 40;

  Stream(const sycl::queue& in_order_queue, std::string device_id, const DeviceInfo& device);
  ~Stream() = delete;

  /// Has `enqueue` put work on the queue, which will take about as long as moving `bytes`. Work on
  /// linked memory follows the other library's, and has ended when this returns.
  void submit(Uses uses, std::int64_t bytes, FunctionRef<void(sycl::queue&)> enqueue);
  /// Runs `work` in the calling thread, in its turn and as `blocking` does.
  void run_on_host(Uses uses, FunctionRef<void()> work);

  /// An event after everything queued so far.
  Event mark();
  /// Makes later work follow `event`, which may be any stream's. `bytes` is as in `submit`.
  void follow(const Event& event, std::int64_t bytes = kLongWork);

  /// Blocks until the work queued so far has ended, and raises its faults. Then the host, or
  /// another stream, may touch what `uses` describes.
  void wait(Uses uses = {});
  void wait(const Event& event);
  /// Whether a wait has seen all the work end. This asks no driver.
  bool is_known_idle() const;
  std::uint64_t submissions() const;

  /// Calls `release` once the work queued so far has ended, from a later wait or allocation.
  void after_queued_work(std::function<void()> release) noexcept;
  /// Runs the releases that are due.
  void collect();

  /// Another library's queue, for which work on linked memory waits. Each addition needs a removal.
  void add_peer(const sycl::queue& queue);
  void remove_peer(const sycl::queue& queue);

  /// For allocation and queries.
  const sycl::queue& queue() const;
  const std::string& device_id() const { return device_id_; }
  const DeviceInfo& device() const { return device_; }
  void require_alive() const;

 private:
  struct State;
  void limit_backlog();
  void wait_for_peers();
  void wait_raising(FunctionRef<void()> wait);
  [[noreturn]] void raise(const std::exception& fault);

  const std::string device_id_;
  const DeviceInfo device_;
  State* const state_;
};

/// Whether this process was forked from one that had a stream.
bool is_forked();

/// A reading of a device's clock, taken in queue order.
class Stamp {
 public:
  explicit Stamp(Stream& stream);
  /// Waits for the device to get that far.
  std::int64_t nanoseconds() const;

 private:
  Stream& stream_;
  Event tag_;
  std::int64_t host_time_ = 0;
};

}  // namespace sk
