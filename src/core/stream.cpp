#include "core/stream.hpp"

#include <pthread.h>

#include <atomic>
#include <sycl/sycl.hpp>

#include "core/errors.hpp"
#include "core/waiter.hpp"

namespace sk {
namespace {

// Less work than this ends before Ctrl-C could matter, so it gets the cheapest wait.
constexpr std::uint64_t kShortWork = 256 << 20;
// OpenCL queues grow without limit, so the host stays at most twice this many launches ahead.
constexpr std::uint64_t kLaunchWindow = 1024;

std::atomic<bool> forked = false;

}  // namespace

bool is_forked() { return forked; }

Event::Event(const sycl::event& event) : event_(std::make_shared<sycl::event>(event)) {}

bool Event::done() const {
  return !event_ || event_->get_info<sycl::info::event::command_execution_status>() ==
                        sycl::info::event_command_status::complete;
}

struct Stream::State {
  explicit State(const sycl::queue& queue) : queue(queue) {}

  struct Release {
    Event due;
    std::function<void()> run;
  };
  struct Peer {
    sycl::queue queue;
    int links;
  };

  sycl::queue queue;
  Waiter waiter;
  // Counts of submissions. Another thread may wait while one has begun but is not yet queued.
  std::atomic<std::uint64_t> begun = 0, queued = 0, ended = 0;
  std::atomic<std::uint64_t> bytes_queued = 0, bytes_ended = 0;
  std::atomic<bool> failed = false, has_releases = false;

  std::mutex mutex;  // of what follows
  std::string failure;
  Event window_start;
  std::deque<Release> releases;
  std::vector<Peer> peers;
};

Stream::Stream(const sycl::queue& queue, std::string device_id, const DeviceInfo& device)
    : device_id_(std::move(device_id)), device_(device), state_(new State(queue)) {
  if (!queue.is_in_order()) throw ValueError("the queue of ", device_id_, " must be in order");
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

void Stream::require_alive() const {
  if (forked) {
    throw DeviceError("cannot use ", device_id_, " in a process forked after its parent used a ",
                      "device; start processes with multiprocessing.get_context(\"spawn\")");
  }
  if (state_->failed) {
    throw DeviceError("device ", device_id_, " is unusable until the process ends, after a fatal ",
                      "fault: ", state_->failure);
  }
}

const sycl::queue& Stream::queue() const {
  require_alive();
  return state_->queue;
}

void Stream::submit(Uses uses, std::int64_t bytes, FunctionRef<void(sycl::queue&)> enqueue) {
  require_alive();
  if (uses.linked) wait_for_peers();
  if (device_.runs_spirv() && submissions() % kLaunchWindow == kLaunchWindow - 1) limit_backlog();
  ++state_->begun;
  state_->bytes_queued += bytes;
  std::exception_ptr error;
  try {
    enqueue(state_->queue);
  } catch (...) {
    error = std::current_exception();  // Some of the work may be queued all the same.
  }
  ++state_->queued;
  if (uses.linked) wait();
  try {
    if (error) std::rethrow_exception(error);
  } catch (const sycl::exception& fault) {
    raise(fault);
  }
}

void Stream::run_on_host(Uses uses, FunctionRef<void()> work) {
  wait(uses);
  blocking(work);
}

void Stream::limit_backlog() {
  Event earlier = mark();
  {
    const std::lock_guard lock(state_->mutex);
    std::swap(earlier, state_->window_start);
  }
  wait(earlier);
}

std::uint64_t Stream::submissions() const { return state_->begun; }

bool Stream::is_known_idle() const { return state_->ended == state_->begun; }

Event Stream::mark() {
  require_alive();
  return Event(state_->queue.ext_oneapi_submit_barrier());
}

void Stream::follow(const Event& event, std::int64_t bytes) {
  if (!event.native()) return;
  submit({}, bytes, [&](auto& queue) { queue.ext_oneapi_submit_barrier({*event.native()}); });
}

void Stream::raise(const std::exception& fault) {
  // A fault that a later wait reports too has destroyed the driver's context.
  try {
    blocking([this] { state_->queue.wait(); });
  } catch (const sycl::exception&) {
    const std::lock_guard lock(state_->mutex);
    if (!state_->failed) state_->failure = fault.what();
    state_->failed = true;
  }
  throw DeviceError("work on ", device_id_, " failed: ", fault.what());
}

void Stream::wait_raising(FunctionRef<void()> wait) {
  require_alive();
  try {
    blocking(wait);
    collect();
  } catch (const sycl::exception& fault) {
    raise(fault);
  }
}

void Stream::wait(Uses uses) {
  if (uses.linked) wait_for_peers();
  const std::uint64_t queued = state_->queued, bytes = state_->bytes_queued;
  if (bytes - state_->bytes_ended < kShortWork || !can_be_interrupted()) {
    wait_raising([this] {
      // A GPU's driver answers a query a microsecond sooner than it ends a wait.
      for (int tries = device_.runs_spirv() ? 0 : 32; tries > 0; --tries) {
        if (state_->queue.ext_oneapi_empty()) return;
      }
      state_->queue.wait();
    });
  } else if (device_.is_cpu) {
    wait_raising([this] { state_->waiter.run([this] { state_->queue.wait(); }); });
  } else {
    wait_raising([this] { poll_until([end = mark()] { return end.done(); }); });
  }
  state_->ended = queued;
  state_->bytes_ended = bytes;
}

void Stream::wait(const Event& event) {
  wait_raising([&] {
    if (event.done()) return;
    if (!can_be_interrupted()) return event.native()->wait();
    if (device_.is_cpu) return state_->waiter.run([event] { event.native()->wait(); });
    poll_until([&] { return event.done(); });
  });
}

void Stream::wait_for_peers() {
  require_alive();
  std::unique_lock lock(state_->mutex);
  std::vector<State::Peer> peers = state_->peers;
  lock.unlock();
  for (State::Peer& peer : peers) wait_raising([&] { peer.queue.wait(); });
}

void Stream::add_peer(const sycl::queue& queue) {
  const std::lock_guard lock(state_->mutex);
  const auto known = std::ranges::find(state_->peers, queue, &State::Peer::queue);
  if (known == state_->peers.end()) return state_->peers.push_back({queue, 1});
  ++known->links;
}

void Stream::remove_peer(const sycl::queue& queue) {
  const std::lock_guard lock(state_->mutex);
  const auto known = std::ranges::find(state_->peers, queue, &State::Peer::queue);
  if (--known->links == 0) state_->peers.erase(known);
}

void Stream::after_queued_work(std::function<void()> release) noexcept {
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

void Stream::collect() {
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

Stamp::Stamp(Stream& stream) : stream_(stream) {
  if (stream.queue().get_device().has(sycl::aspect::ext_oneapi_queue_profiling_tag)) {
    stream.submit({}, 0, [this](sycl::queue& queue) {
      tag_ = Event(sycl::ext::oneapi::experimental::submit_profiling_tag(queue));
    });
    return;
  }
  stream.wait();
  host_time_ =
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::int64_t Stamp::nanoseconds() const {
  if (!tag_.native()) return host_time_;
  stream_.wait(tag_);
  return tag_.native()->get_profiling_info<sycl::info::event_profiling::command_end>();
}

}  // namespace sk
