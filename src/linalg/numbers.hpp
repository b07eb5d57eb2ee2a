// Arithmetic that reads the same for real and complex elements, and Householder's reflector.
#pragma once

#include <limits>
#include <sycl_kernels/detail/complex.hpp>
#include <sycl_kernels/detail/cursor.hpp>

#include "linalg/kernels.hpp"

// Unlike an elementwise function, a factorisation has no exact result to match.
#pragma clang fp contract(fast)

namespace sk::linalg {

template <Real R>
SK_INLINE Complex<R> operator+(Complex<R> a, Complex<R> b) {
  return {a.re + b.re, a.im + b.im};
}
template <Real R>
SK_INLINE Complex<R> operator-(Complex<R> a, Complex<R> b) {
  return {a.re - b.re, a.im - b.im};
}
template <Real R>
SK_INLINE Complex<R> operator-(Complex<R> a) {
  return fn::negative(a);
}
template <Real R>
SK_INLINE Complex<R> operator*(Complex<R> a, Complex<R> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <Real R>
SK_INLINE Complex<R> operator*(Complex<R> a, R b) {
  return {a.re * b, a.im * b};
}
template <Real R>
SK_INLINE Complex<R> operator/(Complex<R> a, R b) {
  return {a.re / b, a.im / b};
}
template <Real R>
SK_INLINE Complex<R> operator/(Complex<R> a, Complex<R> b) {
  return fn::divide(a, b);
}

SK_INLINE auto real(Real auto x) { return x; }
SK_INLINE auto real(ComplexNumber auto z) { return z.re; }
SK_INLINE auto imag(Real auto x) { return decltype(x){}; }
SK_INLINE auto imag(ComplexNumber auto z) { return z.im; }
SK_INLINE auto conj(Real auto x) { return x; }
SK_INLINE auto conj(ComplexNumber auto z) { return fn::conj(z); }
SK_INLINE auto square(Real auto x) { return x * x; }
SK_INLINE auto square(ComplexNumber auto z) { return z.re * z.re + z.im * z.im; }
/// Within a factor of 2 of the modulus, and never overflows.
SK_INLINE auto magnitude(Real auto x) { return sycl::fabs(x); }
SK_INLINE auto magnitude(ComplexNumber auto z) {
  return sycl::fabs(z.re) / 2 + sycl::fabs(z.im) / 2;
}
SK_INLINE bool is_zero(auto x) { return real(x) == 0 && imag(x) == 0; }

/// A NaN wins.
template <Real R>
SK_INLINE R larger(R a, R b) {
  return b > a || b != b ? b : a;
}

template <class T>
using RealOf = decltype(real(T{}));

template <class T>
inline constexpr T kOne = 1;
template <class R>
inline constexpr Complex<R> kOne<Complex<R>>{1, 0};

template <Real R>
inline constexpr R kEpsilon = std::numeric_limits<R>::epsilon() / 2;
/// A sum of squares below this has lost digits to underflow.
template <Real R>
inline constexpr R kTinySquare = std::numeric_limits<R>::min() / kEpsilon<R>;

/// The power of two that makes `largest` as large as sums of squares allow. Whatever is then too
/// small to square is far too small to matter.
template <Real R>
SK_INLINE R scale_for(R largest) {
  constexpr int kLimit = std::numeric_limits<R>::max_exponent;
  if (largest == 0 || !sycl::isfinite(largest)) return 1;
  return sycl::ldexp(R{1}, std::min(kLimit / 2 - 16 - sycl::ilogb(largest), kLimit - 2));
}

/// H = I - tau v v', where v = (1, scale * x), and H' takes (alpha, x) to (beta, 0). The signs
/// are LAPACK's. x stays as it is, so that no work-item has to wait for it to be scaled.
template <class T>
struct Reflector {
  T tau, scale;
  RealOf<T> beta;

  static SK_INLINE Reflector of(T alpha, RealOf<T> x_squared) {
    constexpr auto kTiny = kTinySquare<RealOf<T>>;
    if (x_squared + square(imag(alpha)) < kTiny) return {{}, {}, real(alpha)};
    const auto beta = -sycl::copysign(sycl::sqrt(square(alpha) + x_squared), real(alpha));
    const T first = alpha - convert<T>(beta);
    return {-first / beta, conj(first) / square(first), beta};
  }

  SK_INLINE Reflector adjoint() const { return {conj(tau), scale, beta}; }
  /// H (head, y) = (head, y) - weight * v, given x' y.
  SK_INLINE T weight(T head, T x_dot_y) const { return tau * (head + conj(scale) * x_dot_y); }
};

template <class T>
SK_INLINE T& element(const Stack& x, Index member, Index row, Index column) {
  return global<T>(x.data)[x.offset(member, row, column)];
}

/// Calls `body.operator()<T>()` for one of the four types of LAPACK.
template <class Body>
void dispatch_inexact(DType type, Body&& body) {
  dispatch_dtype(type, [&]<DType kType>() {
    using T = Element<kType>;
    if constexpr (Real<T> || ComplexNumber<T>) body.template operator()<T>();
  });
}

}  // namespace sk::linalg
