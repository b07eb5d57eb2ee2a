// Random draws into arrays. All are asynchronous.
#pragma once

#include <atomic>

#include "core/array.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "random/kernels.hpp"

namespace sk::random {

/// A sequence of counters, which belongs to no device. Each draw reserves a run of them in one
/// atomic step, so threads may share it. An element's value follows from its index in C order.
class Source {
 public:
  explicit Source(const State& state)
      : key_(state.key), stream_(state.stream), position_(state.position) {}
  State state() const { return {key_, stream_, position_}; }

  /// `offset + scale * x`, as float32 or float64.
  Array standard(Device& device, const Dims& shape, DType dtype, Standard kind, double offset,
                 double scale);
  /// The same `x`, into an array with any strides.
  void standard_into(const Array& out, Standard kind);
  /// From `low` to `low + reach`, which are the bits of values that the type holds.
  Array integers(Device& device, const Dims& shape, DType dtype, std::uint64_t low,
                 std::uint64_t reach);
  /// The parameters broadcast to `shape`, and are in their distribution's domain. They are:
  /// gamma's shape; beta's a and b; Student's degrees of freedom; Poisson's mean; a binomial's p
  /// and n; an integer's largest value. Counts are int64, and integers uint64.
  Array distribution(Device& device, const Dims& shape, DType dtype, Distribution distribution,
                     std::span<const Input> parameters);
  /// An int64 array, each of whose rows along the last axis is a permutation of its indices.
  Array permutations(Device& device, const Dims& shape);

 private:
  /// A draw into `out`, with a counter for each `width` elements or part of that.
  Draw reserve(const Array& out, int width);

  const std::uint64_t key_, stream_;
  std::atomic<std::uint64_t> position_;
};

}  // namespace sk::random
