// The elementwise functions. To add one, write its functor in functions.hpp and its row here.
#pragma once

#include <sycl_kernels/dtype.hpp>

// ROW(name, arity, family, the kinds that it takes, its result, doc)
#define SK_FUNCTIONS(ROW)                                                                     \
  ROW(abs, 1, basic, kAny, magnitude, "The absolute value.")                                  \
  ROW(bitwise_invert, 1, basic, kBits, same, "Each bit flipped.")                             \
  ROW(ceil, 1, basic, kOrdered, same, "Rounded up.")                                          \
  ROW(conj, 1, basic, kAny, same, "The complex conjugate.")                                   \
  ROW(floor, 1, basic, kOrdered, same, "Rounded down.")                                       \
  ROW(negative, 1, basic, kNumber, same, "-x.")                                               \
  ROW(positive, 1, basic, kNumber, same, "+x.")                                               \
  ROW(reciprocal, 1, basic, kInexact, same, "1 / x.")                                         \
  ROW(round, 1, basic, kAny, same, "Rounded to the nearest integer, ties to even.")           \
  ROW(sign, 1, basic, kNumber, same, "x / abs(x), and 0 at 0.")                               \
  ROW(sqrt, 1, basic, kInexact, same, "The square root.")                                     \
  ROW(square, 1, basic, kNumber, same, "x * x.")                                              \
  ROW(trunc, 1, basic, kOrdered, same, "Rounded towards zero.")                               \
  ROW(isfinite, 1, predicate, kAny, boolean, "Whether x is neither infinite nor NaN.")        \
  ROW(isinf, 1, predicate, kAny, boolean, "Whether x is infinite.")                           \
  ROW(isnan, 1, predicate, kAny, boolean, "Whether x is NaN.")                                \
  ROW(logical_not, 1, predicate, kAny, boolean, "Whether x is zero.")                         \
  ROW(signbit, 1, predicate, kReal, boolean, "Whether the sign bit is set.")                  \
  ROW(exp, 1, exponential, kInexact, same, "e to the power x.")                               \
  ROW(expm1, 1, exponential, kInexact, same, "exp(x) - 1, accurate near 0.")                  \
  ROW(log, 1, exponential, kInexact, same, "The natural logarithm.")                          \
  ROW(log10, 1, exponential, kInexact, same, "The logarithm to base 10.")                     \
  ROW(log1p, 1, exponential, kInexact, same, "log(1 + x), accurate near 0.")                  \
  ROW(log2, 1, exponential, kInexact, same, "The logarithm to base 2.")                       \
  ROW(cos, 1, circular, kInexact, same, "The cosine.")                                        \
  ROW(sin, 1, circular, kInexact, same, "The sine.")                                          \
  ROW(tan, 1, circular, kInexact, same, "The tangent.")                                       \
  ROW(acos, 1, inverse_circular, kInexact, same, "The inverse cosine.")                       \
  ROW(asin, 1, inverse_circular, kInexact, same, "The inverse sine.")                         \
  ROW(atan, 1, inverse_circular, kInexact, same, "The inverse tangent.")                      \
  ROW(cosh, 1, hyperbolic, kInexact, same, "The hyperbolic cosine.")                          \
  ROW(sinh, 1, hyperbolic, kInexact, same, "The hyperbolic sine.")                            \
  ROW(tanh, 1, hyperbolic, kInexact, same, "The hyperbolic tangent.")                         \
  ROW(acosh, 1, inverse_hyperbolic, kInexact, same, "The inverse hyperbolic cosine.")         \
  ROW(asinh, 1, inverse_hyperbolic, kInexact, same, "The inverse hyperbolic sine.")           \
  ROW(atanh, 1, inverse_hyperbolic, kInexact, same, "The inverse hyperbolic tangent.")        \
  ROW(add, 2, arithmetic, kAny, same, "x1 + x2.")                                             \
  ROW(bitwise_and, 2, arithmetic, kBits, same, "x1 & x2.")                                    \
  ROW(bitwise_left_shift, 2, arithmetic, kInteger, same, "x1 << x2.")                         \
  ROW(bitwise_or, 2, arithmetic, kBits, same, "x1 | x2.")                                     \
  ROW(bitwise_right_shift, 2, arithmetic, kInteger, same, "x1 >> x2.")                        \
  ROW(bitwise_xor, 2, arithmetic, kBits, same, "x1 ^ x2.")                                    \
  ROW(copysign, 2, arithmetic, kReal, same, "The size of x1 with the sign of x2.")            \
  ROW(divide, 2, arithmetic, kInexact, same, "x1 / x2.")                                      \
  ROW(maximum, 2, arithmetic, kOrdered, same, "The larger, or NaN if either is.")             \
  ROW(minimum, 2, arithmetic, kOrdered, same, "The smaller, or NaN if either is.")            \
  ROW(multiply, 2, arithmetic, kAny, same, "x1 * x2.")                                        \
  ROW(nextafter, 2, arithmetic, kReal, same, "The next value after x1 towards x2.")           \
  ROW(subtract, 2, arithmetic, kNumber, same, "x1 - x2.")                                     \
  ROW(floor_divide, 2, division, kInteger | kReal, same, "x1 // x2. An integer over 0 is 0.") \
  ROW(pow, 2, division, kNumber, same, "x1 ** x2.")                                           \
  ROW(remainder, 2, division, kInteger | kReal, same, "x1 % x2, with the sign of x2.")        \
  ROW(atan2, 2, polar, kReal, same, "The angle of the point (x2, x1).")                       \
  ROW(hypot, 2, polar, kReal, same, "The length of the vector (x1, x2).")                     \
  ROW(logaddexp, 2, polar, kReal, same, "log(exp(x1) + exp(x2)), without overflow.")          \
  ROW(equal, 2, comparison, kAny, boolean, "x1 == x2.")                                       \
  ROW(greater, 2, comparison, kOrdered, boolean, "x1 > x2.")                                  \
  ROW(greater_equal, 2, comparison, kOrdered, boolean, "x1 >= x2.")                           \
  ROW(less, 2, comparison, kOrdered, boolean, "x1 < x2.")                                     \
  ROW(less_equal, 2, comparison, kOrdered, boolean, "x1 <= x2.")                              \
  ROW(logical_and, 2, comparison, kAny, boolean, "Whether both are nonzero.")                 \
  ROW(logical_or, 2, comparison, kAny, boolean, "Whether either is nonzero.")                 \
  ROW(logical_xor, 2, comparison, kAny, boolean, "Whether just one is nonzero.")              \
  ROW(not_equal, 2, comparison, kAny, boolean, "x1 != x2.")                                   \
  ROW(clamp, 3, bounds, kOrdered, same, "x1 held between x2 and x3.")                         \
  ROW(where, 3, selection, kAny, same, "x2 where x1 is true, and x3 elsewhere.")

namespace sk {

/// The functions of a family share one kernel per type and choose by a uniform branch, which keeps
/// the kernels few. Those from `exponential` on are too long to unroll far.
enum class Family : std::uint8_t {
  basic,
  predicate,
  arithmetic,
  comparison,
  bounds,
  selection,  // the first operand is a condition
  exponential,
  circular,
  inverse_circular,
  hyperbolic,
  inverse_hyperbolic,
  division,
  polar,
};

enum class Result : std::uint8_t { same, boolean, magnitude };

constexpr unsigned bit(Kind kind) { return 1u << static_cast<int>(kind); }
inline constexpr unsigned kInteger = bit(Kind::signed_integer) | bit(Kind::unsigned_integer);
inline constexpr unsigned kBits = bit(Kind::boolean) | kInteger;
inline constexpr unsigned kReal = bit(Kind::real);
inline constexpr unsigned kOrdered = kBits | kReal;
inline constexpr unsigned kInexact = kReal | bit(Kind::complex);
inline constexpr unsigned kNumber = kInteger | kInexact;
inline constexpr unsigned kAny = kBits | kInexact;

enum class Function : std::uint8_t {
#define SK_ROW(name, ...) name,
  SK_FUNCTIONS(SK_ROW)
#undef SK_ROW
};

struct FunctionInfo {
  const char* name;
  int arity;
  Family family;
  unsigned kinds;
  Result result;
  const char* doc;

  constexpr bool takes(DType type) const { return kinds & bit(kind_of(type)); }
  constexpr Result result_kind(DType type) const {
    return result == Result::magnitude && kind_of(type) != Kind::complex ? Result::same : result;
  }
  constexpr DType result_for(DType type) const {
    if (result_kind(type) == Result::same) return type;
    if (result == Result::boolean) return DType::bool_;
    return type == DType::complex64 ? DType::float32 : DType::float64;
  }
};

inline constexpr FunctionInfo kFunctions[] = {
#define SK_ROW(name, arity, family, kinds, result, doc) \
  {#name, arity, Family::family, kinds, Result::result, doc},
    SK_FUNCTIONS(SK_ROW)
#undef SK_ROW
};
inline constexpr int kFunctionCount = sizeof kFunctions / sizeof *kFunctions;

constexpr const FunctionInfo& info_of(Function function) {
  return kFunctions[static_cast<int>(function)];
}

}  // namespace sk
