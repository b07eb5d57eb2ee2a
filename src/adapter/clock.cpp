#include "clock.hpp"

#include <chrono>
#include <cmath>

#include "errors.hpp"

namespace {

constexpr std::size_t kMostIdleEvents = 1024;

}  // namespace

std::shared_ptr<Marker> MarkerPool::record(NativeStream stream, bool timed) {
  struct Pooled : Marker {
    explicit Pooled(MarkerPool& pool, bool timed)
        : Marker{pool.take(timed), timed, {}}, pool(pool) {}
    ~Pooled() { pool.put_back(*this); }
    MarkerPool& pool;
  };
  auto marker = std::make_shared<Pooled>(*this, timed);
  check(driver.event_record(marker->native, stream), "recording an event");
  return marker;
}

NativeEvent MarkerPool::take(bool timed) {
  NativeEvent event = nullptr;
  if (const std::lock_guard lock(mutex_); !idle_[timed].empty()) {
    event = idle_[timed].back();
    idle_[timed].pop_back();
    return event;
  } else {
    idle_[timed].reserve(kMostIdleEvents);  // so that put_back cannot fail
  }
  check(driver.event_create(&event, timed ? 0 : kEventDisableTiming), "creating an event");
  return event;
}

// An event may be recorded again while still pending: streams that follow it keep the old point.
void MarkerPool::put_back(const Marker& marker) noexcept {
  const std::lock_guard lock(mutex_);
  if (idle_[marker.timed].size() < kMostIdleEvents) {
    idle_[marker.timed].push_back(marker.native);
  } else {
    driver.event_destroy(marker.native);
  }
}

void MarkerPool::clear() noexcept {
  const std::lock_guard lock(mutex_);
  for (auto& events : idle_) {
    for (NativeEvent event : events) driver.event_destroy(event);
    events.clear();
  }
}

std::uint64_t Clock::now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::uint64_t Clock::time_of(const std::shared_ptr<Marker>& marker) {
  const std::lock_guard lock(mutex_);
  if (!marker->time) {
    if (!reference_) reference_ = meet_host();
    float milliseconds = 0;  // negative if the marker came first
    check(driver.event_milliseconds(&milliseconds, reference_->native, marker->native),
          "timing an event");
    marker->time = *reference_->time + std::llround(1e6 * milliseconds);
    reference_ = marker;
  }
  return *marker->time;
}

/// A marker on a stream of its own passes at once, which ties the device's clock to the host's.
std::shared_ptr<Marker> Clock::meet_host() {
  NativeStream stream = nullptr;
  check(driver.stream_create(&stream, kStreamNonBlocking, 0), "creating a stream");
  const std::unique_ptr<NativeStream_, decltype(driver.stream_destroy)> owner(
      stream, driver.stream_destroy);
  auto marker = markers_.record(stream, true);
  check(driver.event_wait(marker->native), "timing an event");
  marker->time = now();
  return marker;
}
