// The functions that turn bits into variates. Unlike the devices' own, these skip the special
// cases that cannot arise, and round alike everywhere: they use only IEEE 754's exact operations.
// Each polynomial interpolates its function at the Chebyshev nodes of the interval that is named.
#pragma once

#include <limits>
#include <numbers>
#include <sycl_kernels/detail/sycl.hpp>
#include <sycl_kernels/detail/types.hpp>

namespace sk::random {

/// The unsigned integer of a real's size.
template <Real T>
using WordOf = Bits<sizeof(T)>;

/// The coefficients start with the constant one.
template <Real T, class... Higher>
SK_INLINE T polynomial(T x, T lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return sycl::fma(polynomial(x, higher...), x, lowest);
  }
}

// On NVIDIA these two refine the hardware's estimate until it is rounded correctly, as `/` and
// `sqrt` do, but have no branch for operands out of the ordinary.

/// x / y, for a y near 1.
SK_INLINE double quotient(double x, double y) {
#ifdef __NVPTX__
  double inverse = __nvvm_rcp_approx_ftz_d(y);
  const double error = sycl::fma(-y, inverse, 1.0);
  inverse = sycl::fma(sycl::fma(error, error, error), inverse, inverse);
  const double estimate = x * inverse;
  return sycl::fma(sycl::fma(-y, estimate, x), inverse, estimate);
#else
  return x / y;
#endif
}

inline constexpr float kLeastSquare = 0x1p-100f;

/// The square root of a finite number that is at least kLeastSquare.
template <Real T>
SK_INLINE T root(T x) {
#ifdef __NVPTX__
  double inverse;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(x));
  const double error = sycl::fma(-x, inverse * inverse, 1.0);
  inverse = sycl::fma(sycl::fma(error, 0.375, 0.5), inverse * error, inverse);
  const double estimate = x * inverse;
  return sycl::fma(sycl::fma(-estimate, estimate, x), inverse / 2, estimate);
#else
  return sycl::sqrt(x);
#endif
}

inline constexpr float kAtanhReach = 0.1716f;

/// atanh(s) - s, for |s| up to kAtanhReach. The polynomial is in s².
template <Real T>
SK_INLINE T atanh_remainder(T s) {
  const T z = s * s;
  if constexpr (sizeof(T) == 4) {
    return s * z * polynomial(z, 0.333333426f, 0.199943659f, 0.147910795f);
  } else {
    return s * z *
           polynomial(z, 0.3333333333333335, 0.19999999999949095, 0.14285714313285103,
                      0.11111105518908294, 0.09091448091741543, 0.07665743617932867,
                      0.07309671726756307);
  }
}

/// The natural logarithm of a positive number that is finite and not subnormal.
template <Real T>
SK_INLINE T logarithm(T x) {
  using Word = WordOf<T>;
  constexpr Word kExponentUnit = Word{1} << (std::numeric_limits<T>::digits - 1);
  constexpr int kBelowTopWord = 8 * sizeof(T) - 32;
  constexpr Word kRootOfHalf = __builtin_bit_cast(Word, std::numbers::sqrt2_v<T> / 2);
  // x is a power of 2 times 1 + f, which lies between the roots of 1/2 and of 2.
  const Word bits = __builtin_bit_cast(Word, x), exponent = (bits - kRootOfHalf) & -kExponentUnit;
  const T f = __builtin_bit_cast(T, bits - exponent) - 1;
  T rest;
  if constexpr (sizeof(T) == 4) {
    rest = f * polynomial(f, 1.0f, -0.499999971f, 0.333336706f, -0.250011477f, 0.199720497f,
                          -0.165884885f, 0.148347868f, -0.14159647f, 0.0878726546f);
  } else {
    const T s = quotient(f, 2 + f);
    rest = 2 * (s + atanh_remainder(s));
  }
  return sycl::fma(T(int(exponent >> kBelowTopWord)),
                   std::numbers::ln2_v<T> / (kExponentUnit >> kBelowTopWord), rest);
}

/// The cosine and sine of `t` right angles, for |t| up to 1. The polynomials are in t².
template <Real T>
SK_INLINE Pack<T, 2> on_half_circle(T t) {
  const T z = t * t;
  if constexpr (sizeof(T) == 4) {
    return {polynomial(z, 0.999999953f, -1.2336982f, 0.253650674f, -0.0208105152f, 8.58134467e-4f),
            t * polynomial(z, 1.57079632f, -0.64596376f, 0.0796899183f, -0.00467414384f,
                           1.51671704e-4f)};
  } else {
    return {polynomial(z, 1.0, -1.233700550136169, 0.25366950790103104, -0.02086348076317886,
                       9.192602739434877e-4, -2.5202039782228713e-5, 4.7108307433635577e-7,
                       -6.382235924529259e-9, 6.3317327178079e-11),
            t * polynomial(z, 1.5707963267948963, -0.6459640975062232, 0.07969262624568337,
                           -0.004681754131447062, 1.604411695631063e-4, -3.5988107063136794e-6,
                           5.688318064017795e-8, -6.449471237809134e-10)};
  }
}

/// The root of -2 log(u), for a u in (0, 1].
template <Real T>
SK_INLINE T normal_radius(T u) {
  return root(sycl::fma(T(-2), logarithm(u), T(kLeastSquare)));
}

#ifdef __NVPTX__
// The exception to rounding alike: with polynomials, float normals would take 1.6 times as long.
// These instructions are off by about as much as the rounding of their operands to floats.

SK_INLINE Pack<float, 2> on_half_circle(float t) {
  const float angle = t * (std::numbers::pi_v<float> / 2);
  return {__nvvm_cos_approx_ftz_f(angle), __nvvm_sin_approx_ftz_f(angle)};
}

SK_INLINE float normal_radius(float u) {
  const float halvings = sycl::fabs(__nvvm_lg2_approx_ftz_f(u));
  return __nvvm_sqrt_approx_ftz_f(halvings * (2 * std::numbers::ln2_v<float>));
}
#endif

/// x log(x / mean) - excess, where `excess` is x - mean, known more exactly than either. The two
/// terms cancel for a large mean, which would ruin the tests of rejection.
template <Real T>
SK_INLINE T deviance(T x, T mean, T excess) {
  const T s = excess / (x + mean);
  if (sycl::fabs(s) < kAtanhReach) return excess * s + 2 * x * atanh_remainder(s);
  return x * logarithm(x / mean) - excess;
}

}  // namespace sk::random
