// The driver's events, pooled, and the times at which they passed.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "driver.hpp"

/// A point in a stream.
struct Marker {
  NativeEvent native = nullptr;
  bool timed = false;
  std::optional<std::uint64_t> time;  // guarded by the device's clock
};

/// Needs its device to be current, except to take a marker back.
class MarkerPool {
 public:
  /// The driver's event returns to the pool with the last reference.
  std::shared_ptr<Marker> record(NativeStream stream, bool timed);
  void clear() noexcept;

 private:
  NativeEvent take(bool timed);
  void put_back(const Marker& marker) noexcept;

  std::mutex mutex_;
  std::array<std::vector<NativeEvent>, 2> idle_;  // untimed and timed
};

/// The driver gives only the interval between two events, as a float. Measuring from a fixed origin
/// would lose microseconds within a minute, so each marker is measured from the last one read.
class Clock {
 public:
  explicit Clock(MarkerPool& markers) : markers_(markers) {}

  /// The host's steady clock, in nanoseconds.
  static std::uint64_t now();
  /// When a timed marker passed, on that clock. It must have passed, and its device be current.
  std::uint64_t time_of(const std::shared_ptr<Marker>& marker);
  void reset() noexcept { reference_.reset(); }

 private:
  std::shared_ptr<Marker> meet_host();

  MarkerPool& markers_;
  std::mutex mutex_;
  std::shared_ptr<Marker> reference_;
};
