// The complex functors. They scale their steps, so that only a result out of range overflows. The
// inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions", and take their
// values at infinities and NaNs from SYCL's complex library.
#pragma once

#include <limits>
#include <numbers>
#include <sycl_kernels/detail/sycl.hpp>
#include <sycl_kernels/detail/types.hpp>

#define SYCL_EXT_ONEAPI_COMPLEX
#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

namespace sk::fn {

namespace library = sycl::ext::oneapi::experimental;

template <Real T>
library::complex<T> to_library(Complex<T> z) {
  return {z.re, z.im};
}
template <Real T>
Complex<T> from_library(library::complex<T> z) {
  return {z.real(), z.imag()};
}
template <ComplexNumber Z>
Z times_i(Z z) {
  return {-z.im, z.re};
}
template <ComplexNumber Z>
Z over_i(Z z) {
  return {z.im, -z.re};
}

template <Real T>
Complex<T> scaled(Complex<T> z, T factor) {
  return {z.re * factor, z.im * factor};
}
template <Real T>
T larger_part(Complex<T> z) {
  const T x = sycl::fabs(z.re), y = sycl::fabs(z.im);
  return x > y ? x : y;
}

/// Whether the modulus, or a sum of the parts, could overflow.
template <Real T>
bool is_huge(Complex<T> z) {
  return larger_part(z) > std::numeric_limits<T>::max() / 4;
}
/// A power of two that brings `z` clear of overflow and of the subnormals. It is mostly 1.
template <Real T>
T safe_scale(Complex<T> z) {
  return is_huge(z) ? T(0.25) : larger_part(z) < T(0x1p-60) ? T(0x1p60) : T(1);
}

/// NVIDIA's function may round the largest number up to infinity, even beside a negligible one.
template <Real T>
T hypot(T a, T b) {
  const T x = sycl::fabs(a), y = sycl::fabs(b);
  return y < x * T(0x1p-30) ? x : x < y * T(0x1p-30) ? y : sycl::hypot(x, y);
}

bool isfinite(ComplexNumber auto z) { return sycl::isfinite(z.re) && sycl::isfinite(z.im); }
bool isinf(ComplexNumber auto z) { return sycl::isinf(z.re) || sycl::isinf(z.im); }
bool isnan(ComplexNumber auto z) { return sycl::isnan(z.re) || sycl::isnan(z.im); }
auto abs(ComplexNumber auto z) { return hypot(z.re, z.im); }

template <ComplexNumber Z>
bool equal(Z a, Z b) {
  return (a.re == b.re) & (a.im == b.im);
}
template <ComplexNumber Z>
Z conj(Z z) {
  return {z.re, -z.im};
}
template <ComplexNumber Z>
Z negative(Z z) {
  return {-z.re, -z.im};
}
template <ComplexNumber Z>
Z round(Z z) {
  return {sycl::rint(z.re), sycl::rint(z.im)};
}
template <Real T>
Complex<T> sign(Complex<T> z) {
  z = scaled(z, safe_scale(z));
  const T size = abs(z);
  if (size == 0) return {0, 0};
  const bool along_an_axis = sycl::isinf(size) && (sycl::isfinite(z.re) || sycl::isfinite(z.im));
  const auto share = [=](T part) {
    return along_an_axis && sycl::isinf(part) ? sycl::copysign(T(1), part) : part / size;
  };
  return {share(z.re), share(z.im)};
}
template <ComplexNumber Z>
Z add(Z a, Z b) {
  return {a.re + b.re, a.im + b.im};
}
template <ComplexNumber Z>
Z subtract(Z a, Z b) {
  return {a.re - b.re, a.im - b.im};
}
/// As in NumPy, a term may overflow just before the result would. To prevent it costs a third more.
template <ComplexNumber Z>
Z multiply(Z a, Z b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// Smith's method, which does not square the divisor.
template <Real T>
Complex<T> divide(Complex<T> a, Complex<T> b) {
  const bool turns = sycl::fabs(b.re) < sycl::fabs(b.im), by_zero = (b.re == 0) & (b.im == 0);
  const T a_scale = safe_scale(a), b_scale = safe_scale(b);
  a = scaled<T>({turns ? a.im : a.re, turns ? -a.re : a.im}, a_scale);
  b = scaled<T>({turns ? b.im : b.re, turns ? -b.re : b.im}, b_scale);
  const T ratio = b.im / b.re, size = by_zero ? 0 : b.re + b.im * ratio;
  const T re = by_zero ? a.re : a.re + a.im * ratio, im = by_zero ? a.im : a.im - a.re * ratio;
  return scaled<T>({re / size, im / size}, b_scale / a_scale);
}
/// Its parts have the signs of the conjugate's, the zeros too.
template <Real T>
Complex<T> reciprocal(Complex<T> z) {
  const Complex<T> inverse = divide(Complex<T>{1, 0}, z);
  return {sycl::copysign(inverse.re, z.re), sycl::copysign(inverse.im, -z.im)};
}

template <Real T>
Complex<T> sqrt(Complex<T> z) {
  if (sycl::isinf(z.im)) return {sycl::fabs(z.im), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  // Scaling by a power of 4 keeps the sum below clear of overflow and of the subnormals.
  const T root = larger_part(z) > 1 ? T(0.5) : T(1 << 30);
  const T x = sycl::fabs(z.re) * root * root, y = z.im * root * root;
  const T large = sycl::sqrt((x + sycl::hypot(x, y)) / 2) / root;
  const T small = sycl::fabs(z.im) / (2 * large);
  return z.re >= 0 ? Complex<T>{large, sycl::copysign(small, z.im)}
                   : Complex<T>{small, sycl::copysign(large, z.im)};
}

/// exp(x + iy) as exp(rest) * turn, where exp(rest) is finite if either part of the product is.
template <Real T>
struct Spiral {
  T rest;
  Complex<T> turn;

  Spiral(T x, T y) : rest(x), turn{sycl::cos(y), sycl::sin(y)} {
    // Two steps make up for the smallest sine. They leave sinh and cosh equal to exp / 2.
    constexpr bool kSingle = sizeof(T) == 4;
    constexpr T kLimit = kSingle ? 88 : 709, kStep = kSingle ? 64 : 512;
    constexpr T kExpOfStep = kSingle ? 0x1.425982cf597cdp92 : 0x1.9476504ba852ep738;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      turn = scaled(turn, rest > kLimit ? kExpOfStep : T(1));
      rest -= rest > kLimit ? kStep : T(0);
    }
  }

  /// The turn, with a factor for each part. On the real axis it stays there, whatever the factor.
  Complex<T> stretched(T re, T im) const {
    if (turn.im == 0 && !sycl::isfinite(im)) im = im < 0 ? -1 : 1;
    return {re * turn.re, im * turn.im};
  }
};

template <Real T>
Complex<T> exp(Complex<T> z) {
  if (sycl::isinf(z.re) && !sycl::isfinite(z.im)) {
    return z.re < 0 ? Complex<T>{0, sycl::copysign(T(0), z.im)} : Complex<T>{z.re, z.im - z.im};
  }
  const Spiral<T> spiral(z.re, z.im);
  const T size = sycl::exp(spiral.rest);
  return spiral.stretched(size, size);
}
template <Real T>
Complex<T> expm1(Complex<T> z) {
  if (z.im == 0) return {sycl::expm1(z.re) + 0, z.im};
  if (!(sycl::fabs(z.re) < 1)) return subtract(exp(z), Complex<T>{1, 0});
  const T half_sine = sycl::sin(z.im / 2);
  return {sycl::expm1(z.re) * sycl::cos(z.im) - 2 * half_sine * half_sine,
          sycl::exp(z.re) * sycl::sin(z.im)};
}
template <Real T>
Complex<T> log(Complex<T> z) {
  const T large = larger_part(z);
  const T angle = sycl::atan2(z.im, z.re);
  if (large > T(0.7) && large < T(1.5) && isfinite(z)) {
    const T small = sycl::fmin(sycl::fabs(z.re), sycl::fabs(z.im));
    return {sycl::log1p((large - 1) * (large + 1) + small * small) / 2, angle};
  }
  const T scale = safe_scale(z), log2_of_scale = scale < 1 ? -2 : scale > 1 ? 60 : 0;
  const T size = sycl::log(sycl::hypot(z.re * scale, z.im * scale));
  return {size - log2_of_scale * std::numbers::ln2_v<T>, angle};
}
template <Real T>
Complex<T> log1p(Complex<T> z) {
  if (!(abs(z) < T(0.5))) return log(Complex<T>{1 + z.re, z.im});
  return {sycl::log1p(z.re * (2 + z.re) + z.im * z.im) / 2, sycl::atan2(z.im, 1 + z.re)};
}
template <Real T>
Complex<T> log2(Complex<T> z) {
  return scaled(log(z), std::numbers::log2e_v<T>);
}
template <Real T>
Complex<T> log10(Complex<T> z) {
  return scaled(log(z), std::numbers::log10e_v<T>);
}

template <class T>
T power_by_squaring(T base, std::uint64_t exponent, auto multiply) {
  T result = convert<T>(1);
  for (; exponent > 0; exponent /= 2, base = multiply(base, base)) {
    if (exponent % 2) result = multiply(result, base);
  }
  return result;
}

template <Real T>
Complex<T> whole_power(Complex<T> z, int exponent) {
  const auto times = [](Complex<T> x, Complex<T> y) { return multiply(x, y); };
  const Complex<T> power = power_by_squaring(z, exponent < 0 ? -exponent : exponent, times);
  if (exponent >= 0) return power;
  // Dividing last is more accurate, unless the power has left the range.
  const bool in_range = isfinite(power) && larger_part(power) >= std::numeric_limits<T>::min();
  const Complex<T> inverse = divide(Complex<T>{1, 0}, in_range ? power : z);
  return in_range ? inverse : power_by_squaring(inverse, -exponent, times);
}

template <Real T>
Complex<T> pow(Complex<T> a, Complex<T> b) {
  if (b.im == 0) {
    if (b.re == 2) return multiply(a, a);
    if (b.re == 1) return a;
    // Small whole powers are multiplied out, as in NumPy, so that 1j ** 4 is exactly 1.
    if (b.re == sycl::rint(b.re) && sycl::fabs(b.re) < 100) return whole_power(a, int(b.re));
  }
  if (a.re == 0 && a.im == 0 && b.re > 0) return {0, 0};
  return exp(multiply(b, log(a)));
}

template <Real T>
Complex<T> sinh(Complex<T> z) {
  if (!sycl::isfinite(z.im) && (z.re == 0 || sycl::isinf(z.re))) return {z.re, z.im - z.im};
  const Spiral<T> spiral(sycl::fabs(z.re), z.im);
  return spiral.stretched(sycl::copysign(sycl::sinh(spiral.rest), z.re), sycl::cosh(spiral.rest));
}
template <Real T>
Complex<T> cosh(Complex<T> z) {
  if (!sycl::isfinite(z.im) && z.re == 0) return {z.im - z.im, z.re};
  if (!sycl::isfinite(z.im) && sycl::isinf(z.re)) return {sycl::fabs(z.re), z.im - z.im};
  const Spiral<T> spiral(sycl::fabs(z.re), z.im);
  return spiral.stretched(sycl::cosh(spiral.rest), sycl::copysign(sycl::sinh(spiral.rest), z.re));
}
template <Real T>
Complex<T> tanh(Complex<T> z) {
  if (sycl::isinf(z.re)) return {sycl::copysign(T(1), z.re), sycl::copysign(T(0), z.im)};
  if (z.im == 0) return {sycl::tanh(z.re), z.im};
  if (z.re == 0) return {z.re, sycl::tan(z.im)};
  const T x = sycl::tanh(z.re), y = sycl::tan(z.im), secant = 1 / sycl::cosh(z.re);
  const T scale = 1 + (x * y) * (x * y);
  return {x * (1 + y * y) / scale, y / scale * secant * secant};
}
auto sin(ComplexNumber auto z) { return over_i(sinh(times_i(z))); }
auto cos(ComplexNumber auto z) { return cosh(times_i(z)); }
auto tan(ComplexNumber auto z) { return over_i(tanh(times_i(z))); }

/// asinh(a.re * b.im - b.re * a.im), where the argument is at most the modulus of a * b.
template <Real T>
T asinh_of_cross(Complex<T> a, Complex<T> b, bool may_overflow) {
  if (may_overflow) a = scaled(a, T(0.25));
  const T result = sycl::asinh(a.re * b.im - b.re * a.im);
  return may_overflow ? result + sycl::copysign(2 * std::numbers::ln2_v<T>, result) : result;
}

template <ComplexNumber Z>
Z acos(Z z) {
  if (!isfinite(z)) return from_library(library::acos(to_library(z)));
  const Z a = sqrt(Z{1 - z.re, -z.im}), b = sqrt(Z{1 + z.re, z.im});
  return {2 * sycl::atan2(a.re, b.re), asinh_of_cross(b, a, is_huge(z))};
}
template <ComplexNumber Z>
Z acosh(Z z) {
  const Z angle = acos(z);
  return {sycl::fabs(angle.im), sycl::copysign(angle.re, z.im)};
}
template <ComplexNumber Z>
Z asinh(Z z) {
  if (!isfinite(z)) return from_library(library::asinh(to_library(z)));
  const Z a = sqrt(Z{1 + z.im, -z.re}), b = sqrt(Z{1 - z.im, z.re});
  const auto scale = is_huge(z) ? safe_scale(z) : 1;
  const auto angle = sycl::atan2(z.im * scale, a.re * scale * b.re - a.im * scale * b.im);
  return {asinh_of_cross(a, b, is_huge(z)), angle};
}
template <Real T>
Complex<T> atanh(Complex<T> z) {
  if (!isfinite(z)) return from_library(library::atanh(to_library(z)));
  if (is_huge(z)) {
    return {sycl::copysign(reciprocal(z).re, z.re),
            sycl::copysign(std::numbers::pi_v<T> / 2, z.im)};
  }
  const T x = sycl::fabs(z.re), y = z.im, gap = sycl::hypot(1 - x, y);
  const T real = gap < T(0.5) ? (sycl::log(sycl::hypot(1 + x, y)) - sycl::log(gap)) / 2
                              : sycl::log1p(4 * (x / gap) / gap) / 4;
  const T scale = sycl::fmax(gap, T(1));
  const T angle = sycl::atan2(y / scale * 2, (1 - x) / scale * (1 + x) - y / scale * y) / 2;
  return {sycl::copysign(real, z.re), angle};
}
auto asin(ComplexNumber auto z) { return over_i(asinh(times_i(z))); }
auto atan(ComplexNumber auto z) { return over_i(atanh(times_i(z))); }

}  // namespace sk::fn
