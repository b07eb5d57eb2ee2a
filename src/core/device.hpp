// A device in use: its in-order compute queue, its memory pools and the ways to wait for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <sycl_kernels/device_info.hpp>
#include <sycl_kernels/dtype.hpp>

namespace sk {

class Pool;
class Staging;

enum class Usm : std::uint8_t { device, shared, host };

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

class Device {
 public:
  /// For work of unknown length, which a wait must let Ctrl-C interrupt.
  static constexpr std::int64_t kLongWork = std::int64_t{1} << 40;

  /// Devices live until the process ends: the SYCL runtime may be gone before any destructor runs.
  static Device& open(const sycl::queue& in_order_queue, std::string id);

  const std::string& id() const { return id_; }
  const DeviceInfo& info() const { return info_; }

  /// The compute queue. Ask once per submission, giving about the bytes that it will touch.
  /// Throws DeviceError after a fork or a fatal fault.
  sycl::queue& queue(std::int64_t work = kLongWork);
  /// A private in-order queue for transfers. The caller joins it to the compute queue by events.
  sycl::queue& copy_queue();
  /// For allocation and queries: nothing may be submitted to it.
  const sycl::queue& idle_queue() const;

  /// How often `queue` has been asked for.
  std::uint64_t submissions() const;

  /// An event after everything now on the compute queue.
  Event mark();
  /// Makes later work on the compute queue follow `event`, which may be any device's.
  void follow(const Event& event);
  /// Blocks until the work queued so far has ended, and raises its faults.
  void wait();
  void wait(const Event& event);

  /// Calls `release` once the work queued so far has ended, from a later wait or allocation.
  void after_queued_work(std::function<void()> release) noexcept;
  /// Runs the releases that are due.
  void collect();

  /// Throws TypeError if the device cannot compute in `type`.
  void require(DType type, const char* operation) const;

  Pool& pool(Usm usm);
  Staging& staging();

  /// The embedder's object for this device.
  void* owner = nullptr;

 private:
  struct State;
  Device(const sycl::queue& queue, std::string id);
  void require_alive() const;
  void raising_faults(const std::function<void()>& wait);

  std::string id_;
  DeviceInfo info_;
  State* state_;
};

/// A reading of a device's clock, taken in queue order.
class Stamp {
 public:
  explicit Stamp(Device& device);
  /// Waits for the device to get that far.
  std::int64_t nanoseconds() const;

 private:
  Device& device_;
  Event tag_;
  std::int64_t host_time_ = 0;
};

/// The version string of the `sycl::device` at this address. Asking opens no context.
std::string device_version(std::uintptr_t address);

/// Waits for every open device.
void wait_for_all_devices();

}  // namespace sk
