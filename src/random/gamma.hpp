// The gamma distribution, and those that are made of it.
#pragma once

#include "random/variates.hpp"

namespace sk::random {

/// A gamma variate as `core * exp(-decay / shape)`. With a small shape the product underflows,
/// where a quotient or a root of it need not.
template <Real T>
struct Gamma {
  T core, decay = 0;
  T spare_normal;  // independent of the rest

  /// Marsaglia and Tsang's method. A shape below 1 takes a variate of one more, and lowers it.
  SK_INLINE Gamma(T shape, Counter& counter) {
    using Word = WordOf<T>;
    const T d = (shape < 1 ? shape + 1 : shape) - T(1) / 3, c = 1 / (3 * sycl::sqrt(d));
    while (true) {
      const Block<Word> first = counter.next_page<Word>();
      const Block<Word> last = sizeof(Word) == 4 ? first : counter.next_page<Word>();
      const Word for_test = last.at[kWordsInBlock<Word> - 2];
      const Word for_decay = last.at[kWordsInBlock<Word> - 1];
      const Pack<T, 2> normals = normal_pair(first.at[0], first.at[1], T(0), T(1));
      const T x = normals.at[0], t = c * x;
      const T cube = (1 + t) * (1 + t) * (1 + t), growth = t * (3 + t * (3 + t));
      // A NaN or infinite shape is not rejected, and so is the result.
      if (t <= -1 || exponential(for_test) < d * deviance(T(1), cube, -growth) - x * x / 2)
        continue;
      core = t > -T(0.125) && t != 0 ? sycl::fma(d, growth, d) : d * cube;
      if (shape < 1) decay = fine_exponential(for_decay);
      spare_normal = normals.at[1];
      return;
    }
  }

 private:
  /// One that keeps its precision near 0, which is all that a tiny shape leaves of it.
  SK_INLINE static T fine_exponential(WordOf<T> word) {
    const T complement = positive_uniform(~word), s = complement / (2 - complement);
    return s < kAtanhReach ? 2 * (s + atanh_remainder(s)) : exponential(word);
  }
};

template <Real T>
SK_INLINE T gamma_value(const Gamma<T>& x, T shape) {
  return shape < 1 ? x.core * sycl::exp(-x.decay / shape) : x.core;
}

/// x / (x + y), for variates of the shapes a and b.
template <Real T>
SK_INLINE T beta_value(const Gamma<T>& x, T a, const Gamma<T>& y, T b) {
  // Either decay over its shape could overflow, and the sum of the cores too.
  const T least = sycl::fmin(a, b);
  const T lead = (y.decay * (b > a ? a / b : 1) - x.decay * (a > b ? b / a : 1)) / least;
  const T lowered = sycl::exp(-sycl::fabs(lead));
  const T part = x.core / 2 * (lead < 0 ? lowered : 1),
          rest = y.core / 2 * (lead > 0 ? lowered : 1);
  return part / (part + rest);
}

/// Student's t, for a variate whose shape is half the degrees of freedom.
template <Real T>
SK_INLINE T student_value(const Gamma<T>& x, T shape) {
  if (sycl::isinf(shape)) return x.spare_normal;
  return x.spare_normal * sycl::sqrt(shape) / sycl::sqrt(x.core) * sycl::exp(x.decay / shape / 2);
}

}  // namespace sk::random
