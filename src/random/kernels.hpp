// What the library "random" exports. The host has checked every argument, and every array is
// contiguous and not empty.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/dtype.hpp>

#include "random/state.hpp"

namespace sk::random {

/// The counters that are reserved for a draw, and where it goes. `out` has room for all they give.
struct Draw {
  State state;
  Index counters;
  void* out;
  DType dtype;
};

/// What `Draw::out` is a multiple of.
inline constexpr int kAlignment = 32;

/// These take a word of the result's size for each element.
enum class Standard : std::uint8_t { uniform, normal, exponential };

/// These have parameters of their own for each element, and take a counter for each.
enum class Distribution : std::uint8_t { gamma, beta, student, poisson, binomial, integer };

/// An array with a value for each element or, if that is null, the bytes of one for all.
struct Parameter {
  const void* data = nullptr;
  std::uint64_t value = 0;
};

extern "C" {
/// `offset + scale * x`, as float32 or float64.
void sk_standard(sycl::queue&, const DeviceInfo&, const Draw&, Standard, double offset,
                 double scale);
/// From `low` to `low + reach`, wrapping round. Each takes a word of `word_size` bytes, 4 or 8.
void sk_integers(sycl::queue&, const DeviceInfo&, const Draw&, std::uint64_t low,
                 std::uint64_t reach, int word_size);
/// Computes in `real`, which is the type of the real parameters.
void sk_distribution(sycl::queue&, const DeviceInfo&, const Draw&, Distribution, DType real,
                     Parameter first, Parameter second);
/// Shuffles the int64 elements of `out` wherever the sorted `keys` are equal, in rows of `length`.
void sk_shuffle_ties(sycl::queue&, const DeviceInfo&, const Draw&, const void* keys, int key_size,
                     Index length);
}

}  // namespace sk::random
