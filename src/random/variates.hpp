// The variates that take one word each.
#pragma once

#include "random/elementary.hpp"
#include "random/philox.hpp"

namespace sk::random {

/// In [0, 1), from the word's top 24 or 53 bits. The conversions are exact, so it is never 1.
SK_INLINE float uniform(std::uint32_t word) { return int(word >> 8) * 0x1p-24f; }
SK_INLINE double uniform(std::uint64_t word) {
  // By halves, since few CPUs convert vectors of 64-bit integers.
  return sycl::fma(double(std::uint32_t(word >> 32)), 0x1p-32,
                   int(std::uint32_t(word) >> 11) * 0x1p-53);
}

/// In (0, 1], from all the word's bits. Its steps near 0 are finer, and so a logarithm's tail long.
SK_INLINE float positive_uniform(std::uint32_t word) {
  return sycl::fma(float(word), 0x1p-32f, 0x1p-33f);
}
SK_INLINE double positive_uniform(std::uint64_t word) {
  return sycl::fma(double(std::uint32_t(word >> 32)), 0x1p-32,
                   sycl::fma(double(std::uint32_t(word)), 0x1p-64, 0x1p-65));
}

/// In [-1, 1].
SK_INLINE float signed_uniform(std::uint32_t word) { return int(word) * 0x1p-31f; }
SK_INLINE double signed_uniform(std::uint64_t word) {
  return sycl::fma(double(int(word >> 32)), 0x1p-31, std::uint32_t(word) * 0x1p-63);
}

template <class Word>
SK_INLINE auto exponential(Word word) {
  return 0 - logarithm(positive_uniform(word));  // which is never -0
}

/// Two independent normals, by Box and Muller's transform. The angle spans half the circle, and its
/// lowest bit picks the half.
template <class Word, Real T>
SK_INLINE Pack<T, 2> normal_pair(Word for_radius, Word for_angle, T mean, T deviation) {
  const T length = normal_radius(positive_uniform(for_radius));
  const Word sign = for_angle << (8 * sizeof(Word) - 1);
  const T radius = deviation * __builtin_bit_cast(T, __builtin_bit_cast(Word, length) ^ sign);
  const Pack<T, 2> unit = on_half_circle(signed_uniform(for_angle));
  return {sycl::fma(radius, unit.at[0], mean), sycl::fma(radius, unit.at[1], mean)};
}

/// Lemire's method: the high half of `word * (reach + 1)` is uniform from 0 to `reach`, once the
/// words whose low half is below `threshold(reach)` are rejected.
template <class Word>
struct Scaled {
  Word high, low;

  SK_INLINE Scaled(Word word, Word reach) {
    // `reach + 1` itself overflows for the full range.
    if constexpr (sizeof(Word) == 4) {
      const std::uint64_t product = std::uint64_t{word} * reach + word;
      high = product >> 32;
      low = product;
    } else {
      low = word * reach + word;
      high = sycl::mul_hi(word, reach) + (low < word);
    }
  }
  SK_INLINE static Word threshold(Word reach) { return ~reach ? ~reach % (reach + 1) : 0; }
};

/// An integer from 0 to `reach`.
SK_INLINE std::uint64_t up_to(std::uint64_t reach, Counter& counter) {
  while (true) {
    const Scaled scaled(counter.next_page<std::uint64_t>().at[0], reach);
    // The threshold is at most `reach`, so its division is seldom needed.
    if (scaled.low >= reach || scaled.low >= scaled.threshold(reach)) return scaled.high;
  }
}

}  // namespace sk::random
