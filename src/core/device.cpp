#include "core/device.hpp"

#include <pthread.h>

#include <atomic>
#include <sycl/sycl.hpp>

#include "core/errors.hpp"
#include "core/pool.hpp"
#include "core/staging.hpp"
#include "core/waiter.hpp"

namespace sk {
namespace {

// Less work than this ends before Ctrl-C could matter, so it gets the cheapest wait.
constexpr std::uint64_t kShortWork = 256 << 20;
// OpenCL queues grow without limit, so the host stays at most twice this many launches ahead.
constexpr std::uint64_t kLaunchWindow = 1024;

std::atomic<bool> forked = false;
std::mutex devices_mutex;
std::vector<Device*>& open_devices() {
  static auto& devices = *new std::vector<Device*>;
  return devices;
}

DeviceInfo describe(const sycl::device& device) {
  namespace info = sycl::info::device;
  DeviceInfo result{};
  const sycl::backend backend = device.get_backend();
  result.vendor = backend == sycl::backend::ext_oneapi_cuda  ? Vendor::nvidia
                  : backend == sycl::backend::ext_oneapi_hip ? Vendor::amd
                                                             : Vendor::intel;
  result.is_cpu = device.is_cpu();
  result.has_float64 = device.has(sycl::aspect::fp64);
  result.compute_units = device.get_info<info::max_compute_units>();
  result.max_group_size = device.get_info<info::max_work_group_size>();
  result.local_memory = device.get_info<info::local_mem_size>();
  result.memory = device.get_info<info::global_mem_size>();
  if (result.vendor == Vendor::nvidia) {
    const std::string version = device.get_info<info::backend_version>();
    result.cuda_arch = 10 * std::stoi(version) + std::stoi(version.substr(version.find('.') + 1));
  }
  return result;
}

}  // namespace

bool is_device_fault(const std::exception& error) {
  return dynamic_cast<const DeviceError*>(&error) || dynamic_cast<const sycl::exception*>(&error);
}

Event::Event(const sycl::event& event) : event_(std::make_shared<sycl::event>(event)) {}

bool Event::done() const {
  return !event_ || event_->get_info<sycl::info::event::command_execution_status>() ==
                        sycl::info::event_command_status::complete;
}

struct Device::State {
  State(Device& device, const sycl::queue& compute)
      : queue(compute),
        pools{{device, Usm::device}, {device, Usm::shared}, {device, Usm::host}},
        staging(device) {}

  struct Release {
    Event due;
    std::function<void()> run;
  };

  sycl::queue queue;
  std::optional<sycl::queue> copy_queue;
  Pool pools[3];
  Staging staging;
  Waiter waiter;
  std::atomic<std::uint64_t> submissions = 0, work_queued = 0, work_done = 0;
  std::atomic<bool> failed = false, has_releases = false;

  std::mutex mutex;  // of what follows, and of making `copy_queue`
  std::string failure;
  Event window_start;
  std::deque<Release> releases;
};

Device::Device(const sycl::queue& queue, std::string id)
    : id_(std::move(id)), info_(describe(queue.get_device())), state_(new State(*this, queue)) {}

Device& Device::open(const sycl::queue& in_order_queue, std::string id) {
  if (!in_order_queue.is_in_order()) throw ValueError("the queue of ", id, " must be in order");
  Device* const device = new Device(in_order_queue, std::move(id));
  const std::lock_guard lock(devices_mutex);
  if (open_devices().empty()) pthread_atfork(nullptr, nullptr, [] { forked = true; });
  open_devices().push_back(device);
  return *device;
}

void Device::require_alive() const {
  if (forked) {
    throw DeviceError("cannot use ", id_, " in a process forked after its parent used a device; ",
                      "start processes with multiprocessing.get_context(\"spawn\")");
  }
  if (state_->failed) {
    throw DeviceError("device ", id_, " is unusable until the process ends, after a fatal fault: ",
                      state_->failure);
  }
}

sycl::queue& Device::queue(std::int64_t work) {
  require_alive();
  if (info_.vendor == Vendor::intel && submissions() % kLaunchWindow == kLaunchWindow - 1) {
    Event earlier = mark();
    {
      const std::lock_guard lock(state_->mutex);
      std::swap(earlier, state_->window_start);
    }
    wait(earlier);
  }
  ++state_->submissions;
  state_->work_queued += work;
  return state_->queue;
}

sycl::queue& Device::copy_queue() {
  require_alive();
  const std::lock_guard lock(state_->mutex);
  if (!state_->copy_queue) {
    state_->copy_queue.emplace(state_->queue.get_context(), state_->queue.get_device(),
                               sycl::property::queue::in_order());
  }
  return *state_->copy_queue;
}

const sycl::queue& Device::idle_queue() const {
  require_alive();
  return state_->queue;
}

std::uint64_t Device::submissions() const { return state_->submissions; }

Event Device::mark() {
  require_alive();
  return Event(state_->queue.ext_oneapi_submit_barrier());
}

void Device::follow(const Event& event) {
  if (event.native()) queue().ext_oneapi_submit_barrier({*event.native()});
}

void Device::raising_faults(const std::function<void()>& wait) {
  require_alive();
  try {
    blocking(wait);
  } catch (const sycl::exception& fault) {
    // A fault that a second wait reports too has destroyed the driver's context.
    try {
      blocking([this] { state_->queue.wait(); });
    } catch (const sycl::exception&) {
      const std::lock_guard lock(state_->mutex);
      if (!state_->failed) state_->failure = fault.what();
      state_->failed = true;
    }
    throw DeviceError("work on ", id_, " failed: ", fault.what());
  }
  collect();
}

void Device::wait() {
  const std::uint64_t queued = state_->work_queued;
  if (queued - state_->work_done < kShortWork || !can_be_interrupted()) {
    raising_faults([this] {
      // A GPU's driver answers a query a microsecond sooner than it ends a wait.
      for (int tries = info_.vendor == Vendor::intel ? 0 : 32; tries > 0; --tries) {
        if (state_->queue.ext_oneapi_empty()) return;
      }
      state_->queue.wait();
    });
  } else if (info_.is_cpu) {
    raising_faults([this] { state_->waiter.run([this] { state_->queue.wait(); }); });
  } else {
    raising_faults([this] { poll_until([end = mark()] { return end.done(); }); });
  }
  state_->work_done = queued;
}

void Device::wait(const Event& event) {
  raising_faults([&] {
    if (event.done()) return;
    if (!can_be_interrupted()) return event.native()->wait();
    if (info_.is_cpu) return state_->waiter.run([event] { event.native()->wait(); });
    poll_until([&] { return event.done(); });
  });
}

void Device::after_queued_work(std::function<void()> release) noexcept {
  if (forked || state_->failed) return;  // nothing can be freed through such a context
  try {
    Event due = mark();
    const std::lock_guard lock(state_->mutex);
    state_->releases.push_back({std::move(due), std::move(release)});
    state_->has_releases = true;
  } catch (const std::exception&) {
    // With no event to go by, the release is safe only once the queue has drained.
    try {
      blocking([this] { state_->queue.wait(); });
      release();
    } catch (const std::exception&) {
      // The next wait reports the fault.
    }
  }
}

void Device::collect() {
  while (state_->has_releases && !forked) {
    std::unique_lock lock(state_->mutex);
    if (state_->releases.empty() || !state_->releases.front().due.done()) return;
    const State::Release release = std::move(state_->releases.front());
    state_->releases.pop_front();
    state_->has_releases = !state_->releases.empty();
    lock.unlock();
    release.run();
  }
}

void Device::require(DType type, const char* operation) const {
  if (needs_float64(type) && !info_.has_float64) {
    throw TypeError(operation, ": ", id_, " has no double precision, which ", name_of(type),
                    " needs; use ", type == DType::float64 ? "float32" : "complex64");
  }
}

Pool& Device::pool(Usm usm) {
  require_alive();
  return state_->pools[static_cast<int>(usm)];
}

Staging& Device::staging() { return state_->staging; }

Stamp::Stamp(Device& device) : device_(device) {
  sycl::queue& queue = device.queue(0);
  if (queue.get_device().has(sycl::aspect::ext_oneapi_queue_profiling_tag)) {
    tag_ = Event(sycl::ext::oneapi::experimental::submit_profiling_tag(queue));
    return;
  }
  device.wait();
  host_time_ =
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::int64_t Stamp::nanoseconds() const {
  if (!tag_.native()) return host_time_;
  device_.wait(tag_);
  return tag_.native()->get_profiling_info<sycl::info::event_profiling::command_end>();
}

std::string device_version(std::uintptr_t address) {
  return reinterpret_cast<const sycl::device*>(address)->get_info<sycl::info::device::version>();
}

void wait_for_all_devices() {
  if (forked) return;
  std::unique_lock lock(devices_mutex);
  const std::vector<Device*> devices = open_devices();
  lock.unlock();
  std::exception_ptr first_fault;
  for (Device* device : devices) {
    try {
      device->wait();
    } catch (const DeviceError&) {
      if (!first_fault) first_fault = std::current_exception();
    }
  }
  if (first_fault) std::rethrow_exception(first_fault);
}

}  // namespace sk
