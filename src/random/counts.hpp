// The Poisson and binomial distributions: by inversion for a small mean, and otherwise by
// Hörmann's transformed rejection (PTRS and BTRS).
#pragma once

#include "random/variates.hpp"

namespace sk::random {

/// What Stirling's formula leaves of log(k!), for a whole k of at least 1, to within 2e-13. The
/// polynomial in 1/k² is exact at 1, 2, 3, 4, 6, 9 and 16, and in the limit.
template <Real T>
SK_INLINE T stirling_remainder(T k) {
  const T r = 1 / k;
  return r * polynomial(r * r, T(0.08333333333333333), T(-0.002777777767963905),
                        T(7.936467941582468e-4), T(-5.947848502785632e-4), T(8.216644880816121e-4),
                        T(-0.001513124364762695), T(0.0021883429960196836),
                        T(-0.0011898338332604545));
}

/// A probability, as `exp(-cost) / width`.
template <Real T>
struct Mass {
  T cost, width;

  /// Poisson's, of the whole number `k`, where `excess` is k - mean.
  SK_INLINE static Mass of(T k, T mean, T excess) {
    if (k == 0) return {mean, 1};
    return {deviance(k, mean, excess) + stirling_remainder(k),
            sycl::sqrt(2 * std::numbers::pi_v<T> * k)};
  }
  SK_INLINE Mass operator*(Mass other) const { return {cost + other.cost, width * other.width}; }
};

/// The successes in `trials` of probability `p`, at most 1/2. Poisson's is the limit where p is 0.
template <Real T>
struct Count {
  bool is_poisson;  // the same for a whole launch, so that a CPU skips the other branch
  std::uint64_t trials;
  T p, mean;

  SK_INLINE std::uint64_t draw(Counter& counter) const {
    return mean < 10 ? by_inversion(counter) : by_rejection(counter);
  }

 private:
  using Word = WordOf<T>;

  SK_INLINE std::uint64_t by_inversion(Counter& counter) const {
    const T of_none = sycl::exp(is_poisson ? -mean : T(trials) * sycl::log1p(-p));
    // Rounding can leave the sum of the probabilities short of the uniform. Then it starts again.
    const int last = std::min<std::uint64_t>(trials, 64);
    while (true) {
      T left = uniform(counter.next_page<Word>().at[0]), probability = of_none;
      for (int k = 0; k <= last; ++k) {
        if (left < probability) return k;
        left -= probability;
        probability *= (mean - k * p) / ((1 - p) * (k + 1));
      }
    }
  }

  /// Candidates are offsets from the whole part of the mean, since T may not hold their sum.
  SK_INLINE std::uint64_t by_rejection(Counter& counter) const {
    const T below = sycl::floor(mean), fraction = mean - below;
    const std::uint64_t whole = std::uint64_t(below);
    const T above = T(std::int64_t(trials - whole));
    const auto mass_at = [&](T offset) SK_INLINE_LAMBDA {
      const Mass<T> successes = Mass<T>::of(below + offset, mean, offset - fraction);
      if (is_poisson) return successes;
      // A binomial is a Poisson count of successes beside one of failures, given their sum.
      return successes * Mass<T>::of(above - offset, above - fraction, fraction - offset);
    };

    const T deviation = sycl::sqrt(mean * (1 - p));
    const T b = (is_poisson ? T(0.931) : T(1.15)) + T(2.53) * deviation;
    T a, centre, squeeze;
    Mass<T> hat;  // its height
    if (is_poisson) {
      a = T(-0.059) + T(0.02483) * b;
      centre = fraction + T(0.43);
      squeeze = T(0.9277) - T(3.6224) / (b - 2);
      hat = {0, 1 / (T(1.1239) + T(1.1328) / (b - T(3.4)))};
    } else {
      a = T(-0.0873) + T(0.0248) * b + T(0.01) * p;
      centre = fraction + T(0.5);
      squeeze = T(0.92) - T(4.2) / b;
      hat = mass_at(sycl::floor(fraction + p));  // the mode
      hat.width /= (T(2.83) + T(5.1) / b) * deviation;
    }

    T offset;
    Block<Word> words;
    for (bool is_accepted = false; !is_accepted;) {
      words = counter.next_page<Word>();
      const T u = uniform(words.at[0]) - T(0.5), v = positive_uniform(words.at[1]);
      const T margin = T(0.5) - sycl::fabs(u), spread = a / margin;
      offset = sycl::floor((2 * spread + b) * u + centre);
      is_accepted = margin >= T(0.07) && v <= squeeze;
      if (!is_accepted && offset >= -below && offset <= above) {
        const Mass<T> mass = mass_at(offset);
        const T share = v * mass.width / (hat.width * (spread / margin + b));
        is_accepted = logarithm(share) <= hat.cost - mass.cost;
      }
    }
    // A mean near 2^63 may have been rounded up to it.
    return std::min(whole + std::int64_t(offset) + jitter(deviation, words), trials);
  }

  /// A float's 24 bits would reach only some of the integers of a wide distribution. This spreads
  /// them over a thousandth of the deviation, which adds less to the variance than rounding does.
  SK_INLINE static std::int64_t jitter(T deviation, const Block<Word>& words) {
    if constexpr (sizeof(T) == 8) {
      return 0;
    } else {
      const std::uint32_t half = deviation * 0x1p-11f;
      return std::int64_t{Scaled(words.at[2], 2 * half).high} - half;
    }
  }
};

}  // namespace sk::random
