// The complex functors. SYCL's complex library supplies the special values; where its formula for
// finite arguments cancels, one from Kahan's "Branch Cuts for Complex Elementary Functions" stands.
#pragma once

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
template <ComplexNumber Z>
Z sign(Z z) {
  const auto size = abs(z);
  return size == 0 ? Z{0, 0} : Z{z.re / size, z.im / size};
}
template <ComplexNumber Z>
Z add(Z a, Z b) {
  return {a.re + b.re, a.im + b.im};
}
template <ComplexNumber Z>
Z subtract(Z a, Z b) {
  return {a.re - b.re, a.im - b.im};
}
template <ComplexNumber Z>
Z multiply(Z a, Z b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// Smith's method, which does not square the divisor.
template <ComplexNumber Z>
Z divide(Z a, Z b) {
  if (sycl::fabs(b.re) < sycl::fabs(b.im)) {
    a = over_i(a);
    b = over_i(b);
  }
  if (b.re == 0 && b.im == 0) return {a.re / sycl::fabs(b.re), a.im / sycl::fabs(b.re)};
  const auto ratio = b.im / b.re, scale = b.re + b.im * ratio;
  return {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
}

template <Real T>
Complex<T> sqrt(Complex<T> z) {
  if (sycl::isinf(z.im)) return {sycl::fabs(z.im), z.im};
  if (z.re == 0 && z.im == 0) return {0, z.im};
  // Scaling by a power of 4 keeps the sum below clear of overflow and of the subnormals.
  const T root = sycl::fmax(sycl::fabs(z.re), sycl::fabs(z.im)) > 1 ? T(0.5) : T(1 << 30);
  const T x = sycl::fabs(z.re) * root * root, y = z.im * root * root;
  const T large = sycl::sqrt((x + sycl::hypot(x, y)) / 2) / root;
  const T small = sycl::fabs(z.im) / (2 * large);
  return z.re >= 0 ? Complex<T>{large, sycl::copysign(small, z.im)}
                   : Complex<T>{small, sycl::copysign(large, z.im)};
}

template <Real T>
Complex<T> exp(Complex<T> z) {
  return z.im == 0 ? Complex<T>{sycl::exp(z.re), z.im} : from_library(library::exp(to_library(z)));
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
  const T large = sycl::fmax(sycl::fabs(z.re), sycl::fabs(z.im));
  const T angle = sycl::atan2(z.im, z.re);
  if (large > T(0.7) && large < T(1.5) && isfinite(z)) {
    const T small = sycl::fmin(sycl::fabs(z.re), sycl::fabs(z.im));
    return {sycl::log1p((large - 1) * (large + 1) + small * small) / 2, angle};
  }
  const T scale = large > 4 ? 2 : 1;  // the modulus itself may overflow
  const T size = sycl::log(sycl::hypot(z.re / scale, z.im / scale));
  return {size + (scale - 1) * std::numbers::ln2_v<T>, angle};
}
template <Real T>
Complex<T> log1p(Complex<T> z) {
  if (!(abs(z) < T(0.5))) return log(Complex<T>{1 + z.re, z.im});
  return {sycl::log1p(z.re * (2 + z.re) + z.im * z.im) / 2, sycl::atan2(z.im, 1 + z.re)};
}
template <Real T>
Complex<T> log2(Complex<T> z) {
  z = log(z);
  return {z.re * std::numbers::log2e_v<T>, z.im * std::numbers::log2e_v<T>};
}
template <Real T>
Complex<T> log10(Complex<T> z) {
  z = log(z);
  return {z.re * std::numbers::log10e_v<T>, z.im * std::numbers::log10e_v<T>};
}

template <class T>
T power_by_squaring(T base, std::uint64_t exponent, auto multiply) {
  T result = convert<T>(1);
  for (; exponent > 0; exponent /= 2, base = multiply(base, base)) {
    if (exponent % 2) result = multiply(result, base);
  }
  return result;
}

template <ComplexNumber Z>
Z pow(Z a, Z b) {
  // Small whole powers are multiplied out, as in NumPy, so that 1j ** 2 is exactly -1.
  if (b.im == 0 && b.re == sycl::rint(b.re) && sycl::fabs(b.re) < 100) {
    const int count = sycl::fabs(b.re);
    const Z power = power_by_squaring(a, count, [](Z x, Z y) { return multiply(x, y); });
    return b.re < 0 ? divide(Z{1, 0}, power) : power;
  }
  if (a.re == 0 && a.im == 0 && b.re > 0) return {0, 0};
  return exp(multiply(b, log(a)));
}

auto sinh(ComplexNumber auto z) { return from_library(library::sinh(to_library(z))); }
auto cosh(ComplexNumber auto z) { return from_library(library::cosh(to_library(z))); }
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

template <ComplexNumber Z>
Z acos(Z z) {
  if (!isfinite(z)) return from_library(library::acos(to_library(z)));
  const Z a = sqrt(Z{1 - z.re, -z.im}), b = sqrt(Z{1 + z.re, z.im});
  return {2 * sycl::atan2(a.re, b.re), sycl::asinh(b.re * a.im - b.im * a.re)};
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
  return {sycl::asinh(a.re * b.im - b.re * a.im), sycl::atan2(z.im, a.re * b.re - a.im * b.im)};
}
template <Real T>
Complex<T> atanh(Complex<T> z) {
  if (!isfinite(z)) return from_library(library::atanh(to_library(z)));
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
