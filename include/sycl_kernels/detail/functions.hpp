// The functors of function_table.hpp, for built-in and fused kernels alike. None sees a Half
// unless it names that type: `evaluate` computes in float and rounds once.
#pragma once

#include <sycl_kernels/detail/complex.hpp>
#include <sycl_kernels/detail/function_table.hpp>

namespace sk::fn {

using sycl::acos, sycl::asin, sycl::atan, sycl::cos, sycl::sin, sycl::tan;
using sycl::acosh, sycl::asinh, sycl::atanh, sycl::cosh, sycl::sinh, sycl::tanh;
using sycl::atan2, sycl::copysign, sycl::signbit, sycl::sqrt;
using sycl::exp, sycl::expm1, sycl::log, sycl::log10, sycl::log1p, sycl::log2;

template <class T>
concept Ordered = Integer<T> || Real<T>;

/// Integer arithmetic is done in an unsigned type no narrower than int, where it wraps.
template <Ordered T>
auto wrapping(T x) {
  if constexpr (Real<T>) {
    return x;
  } else {
    return static_cast<std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>>(x);
  }
}

bool isfinite(Integer auto) { return true; }
bool isinf(Integer auto) { return false; }
bool isnan(Integer auto) { return false; }
bool isfinite(Real auto x) { return __builtin_isfinite(x); }
bool isinf(Real auto x) { return __builtin_isinf(x); }
bool isnan(Real auto x) { return x != x; }

bool equal(Ordered auto a, Ordered auto b) { return a == b; }
bool not_equal(auto a, auto b) { return !equal(a, b); }
bool greater(auto a, auto b) { return a > b; }
bool greater_equal(auto a, auto b) { return a >= b; }
bool less(auto a, auto b) { return a < b; }
bool less_equal(auto a, auto b) { return a <= b; }
bool logical_not(auto x) { return !convert<bool>(x); }
bool logical_and(auto a, auto b) { return convert<bool>(a) && convert<bool>(b); }
bool logical_or(auto a, auto b) { return convert<bool>(a) || convert<bool>(b); }
bool logical_xor(auto a, auto b) { return convert<bool>(a) != convert<bool>(b); }

auto add(Ordered auto a, Ordered auto b) -> decltype(a) { return wrapping(a) + wrapping(b); }
auto subtract(Ordered auto a, Ordered auto b) -> decltype(a) { return wrapping(a) - wrapping(b); }
auto multiply(Ordered auto a, Ordered auto b) -> decltype(a) { return wrapping(a) * wrapping(b); }
auto divide(Real auto a, Real auto b) { return a / b; }
auto negative(Ordered auto x) -> decltype(x) { return -wrapping(x); }
auto positive(auto x) { return x; }
auto conj(Ordered auto x) { return x; }
auto square(auto x) { return multiply(x, x); }
auto reciprocal(Real auto x) { return 1 / x; }
auto abs(Integer auto x) { return x > 0 ? x : negative(x); }
auto abs(Real auto x) { return sycl::fabs(x); }
auto sign(Ordered auto x) -> decltype(x) { return isnan(x) ? x : (x > 0) - (x < 0); }

auto ceil(Integer auto x) { return x; }
auto floor(Integer auto x) { return x; }
auto round(Integer auto x) { return x; }
auto trunc(Integer auto x) { return x; }
auto ceil(Real auto x) { return sycl::ceil(x); }
auto floor(Real auto x) { return sycl::floor(x); }
auto round(Real auto x) { return sycl::rint(x); }
auto trunc(Real auto x) { return sycl::trunc(x); }

auto maximum(auto a, auto b) { return a > b || isnan(a) ? a : b; }
auto minimum(auto a, auto b) { return a < b || isnan(a) ? a : b; }
auto clamp(auto x, auto low, auto high) { return minimum(maximum(x, low), high); }
auto where(bool condition, auto a, auto b) { return condition ? a : b; }

inline bool bitwise_invert(bool x) { return !x; }
auto bitwise_invert(auto x) -> decltype(x) { return ~x; }
auto bitwise_and(auto a, auto b) -> decltype(a) { return a & b; }
auto bitwise_or(auto a, auto b) -> decltype(a) { return a | b; }
auto bitwise_xor(auto a, auto b) -> decltype(a) { return a ^ b; }
template <Integer T>
T bitwise_left_shift(T a, T b) {
  return wrapping(b) < 8 * sizeof(T) ? wrapping(a) << b : 0;
}
template <Integer T>
T bitwise_right_shift(T a, T b) {
  return wrapping(b) < 8 * sizeof(T) ? a >> b : a < 0 ? -1 : 0;
}

/// Whether a CPU would trap on dividing by `b`, for some dividend.
template <Integer T>
bool is_trapping_divisor(T b) {
  return b == 0 || (std::is_signed_v<T> && b == T(-1));
}
template <Integer T>
T floor_divide(T a, T b) {
  if (is_trapping_divisor(b)) return multiply(a, b);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
template <Integer T>
T remainder(T a, T b) {
  return b == 0 ? 0 : subtract(a, multiply(floor_divide(a, b), b));
}
template <Real T>
T remainder(T a, T b) {
  const T rest = sycl::fmod(a, b);
  if (rest == 0) return sycl::copysign(T(0), b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}
/// Agrees with `remainder`, which floor(a / b) does not where the quotient rounds up.
template <Real T>
T floor_divide(T a, T b) {
  if (b == 0 || isinf(a) || isinf(b)) return a / b;
  const T rest = sycl::fmod(a, b);
  const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
  if (quotient == 0) return sycl::copysign(T(0), a / b);
  const T whole = sycl::floor(quotient);
  return quotient - whole > T(0.5) ? whole + 1 : whole;
}

/// The library's function is not correctly rounded, which the simple powers must be.
template <Real T>
T pow(T a, T b) {
  const T general = sycl::pow(a, b);  // first, as a CPU's vector call is slower under a mask
  if (b != 2 && b != T(0.5) && b != -1 && b != 1) [[likely]]
    return general;
  const T root = sycl::fabs(isinf(a) ? a : sycl::sqrt(a));  // +0 at -0, and +inf at -inf
  return b == 2 ? a * a : b == T(0.5) ? root : b == -1 ? 1 / a : a;
}
/// A negative power is the exact result truncated.
template <Integer T>
T pow(T a, T b) {
  if (b < 0) return a == 1 || a == T(-1) ? (b % 2 ? a : 1) : 0;
  return power_by_squaring(a, b, [](T x, T y) { return multiply(x, y); });
}

template <Real T>
T logaddexp(T a, T b) {
  const T gap = a == b ? 0 : sycl::fabs(a - b);  // equal infinities have no gap
  return maximum(a, b) + sycl::log1p(sycl::exp(-gap));
}

template <class T>
T nextafter(T from, T to) {
  using Word = Bits<sizeof(T)>;
  using Wide = std::conditional_t<Real<T>, T, float>;
  const Wide a = from, b = to;
  if (a != a) return from;
  if (b != b || a == b) return to;
  const Word sign = Word(1) << (8 * sizeof(T) - 1), bits = __builtin_bit_cast(Word, from);
  const Word next = a == 0 ? (b < 0 ? sign : 0) + 1 : (a < b) == (a > 0) ? bits + 1 : bits - 1;
  return __builtin_bit_cast(T, next);
}

}  // namespace sk::fn

namespace sk {

template <Function function>
struct Functor;

#define SK_ROW(name, ...)                                                  \
  template <>                                                              \
  struct Functor<Function::name> {                                         \
    SK_INLINE static auto call(auto... x) { return ::sk::fn::name(x...); } \
  };
SK_FUNCTIONS(SK_ROW)
#undef SK_ROW

template <Function function, class... T>
SK_INLINE auto evaluate(T... x) {
  constexpr bool kMovesBits = function == Function::nextafter || function == Function::where;
  if constexpr ((std::is_same_v<T, Half> && ...) && !kMovesBits) {
    const auto result = Functor<function>::call(static_cast<float>(x)...);
    return static_cast<std::conditional_t<Real<decltype(+result)>, Half, bool>>(result);
  } else {
    return Functor<function>::call(x...);
  }
}

template <Function function, int Width, class... T>
SK_INLINE auto evaluate_each(const Pack<T, Width>&... packs) {
  return each([](T... x) SK_INLINE_LAMBDA { return evaluate<function>(x...); }, packs...);
}

/// A number as exponent may stand for a faster function, as it does in `apply` and in NumPy. So
/// `x ** 0.5` is `sqrt(x)` even at -0 and -inf, where an array of halves gives +0 and +inf.
template <Function function, int Width, class T>
  requires(function == Function::pow)
SK_INLINE auto evaluate_each(const Pack<T, Width>& bases, const Uniform<T, Width>& exponents) {
  const T exponent = exponents.at[0];
  const auto is = [=](float value) {
    return evaluate<Function::equal>(exponent, convert<T>(value));
  };
  if (is(2)) return evaluate_each<Function::square>(bases);
  if (is(1)) return bases;
  if constexpr (!Integer<T>) {
    if (is(0.5f)) return evaluate_each<Function::sqrt>(bases);
    if (is(-1)) return evaluate_each<Function::reciprocal>(bases);
  }
  return each([=](T base) SK_INLINE_LAMBDA { return evaluate<function>(base, exponent); }, bases);
}

}  // namespace sk
