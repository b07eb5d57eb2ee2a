// Sums of products in explicit 64-byte vectors, which the CPU device compiles for its processor.
#pragma once

#include "libraries/generic/problem.hpp"

namespace sk::blas::generic {

template <class T, int Size>
using Vector = T __attribute__((ext_vector_type(Size)));

/// A vector holds a complex number as two neighbouring lanes.
template <class T>
struct LaneOf {
  using type = T;
};
template <class T>
struct LaneOf<Complex<T>> {
  using type = T;
};
template <class T>
using Lane = LaneOf<T>::type;

template <class Sum>
inline constexpr int kWidth = 64 / sizeof(Sum);
template <class Sum>
inline constexpr int kLanes = 64 / sizeof(Lane<Sum>);
template <class Sum>
using Row = Vector<Lane<Sum>, kLanes<Sum>>;

/// kWidth<Sum> contiguous elements of type T, at any alignment.
template <class Sum, class T>
struct [[gnu::packed, gnu::aligned(sizeof(Lane<T>))]] Stored {
  Vector<Lane<T>, kLanes<Sum>> lanes;
};

template <class Sum, class In>
SK_INLINE Row<Sum> load(const In* first) {
  return __builtin_convertvector(reinterpret_cast<const Stored<Sum, In>*>(first)->lanes, Row<Sum>);
}

template <class Sum, class Out>
SK_INLINE void store(Out* first, Row<Sum> row) {
  if constexpr (std::is_same_v<Out, bool>) {
    store<Sum>(reinterpret_cast<std::uint8_t*>(first), __builtin_elementwise_min(row, Row<Sum>(1)));
  } else {
    auto& stored = *reinterpret_cast<Stored<Sum, Out>*>(first);
    stored.lanes = __builtin_convertvector(row, decltype(stored.lanes));
  }
}

/// The sum of a row's kWidth elements.
template <class Sum>
SK_INLINE Sum add_lanes(auto row) {
  if constexpr (sizeof row > 2 * sizeof(Lane<Sum>)) {
    return add_lanes<Sum>(row.lo + row.hi);
  } else if constexpr (ComplexNumber<Sum>) {
    return {row.x, row.y};
  } else {
    return row.x + row.y;
  }
}

/// kWidth running sums.
template <class Sum>
class Sums {
 public:
  /// How many of these, with their operands, fit in the sixteen registers of AVX2.
  static constexpr int kResident = 6;

  SK_INLINE void add(Row<Sum> a, Row<Sum> b) {
    if constexpr (Real<Sum>) {
      sums_ = __builtin_elementwise_fma(a, b, sums_);
    } else {
      sums_ += a * b;
    }
  }
  SK_INLINE void add_scaled(Sum a, Row<Sum> b) { add(Row<Sum>(a), b); }
  SK_INLINE Row<Sum> total() const { return sums_; }

 private:
  Row<Sum> sums_ = 0;
};

/// Keeps the products with a's real and imaginary parts apart, so that b needs no shuffle.
template <class T>
class Sums<Complex<T>> {
 public:
  static constexpr int kResident = 3;

  SK_INLINE void add(Row<T> a, Row<T> b) {
    Row<T> real = a, imaginary = a;
    real.odd = a.even;
    imaginary.even = a.odd;
    by_real_.add(real, b);
    by_imaginary_.add(imaginary, b);
  }
  SK_INLINE void add_scaled(Complex<T> a, Row<T> b) {
    by_real_.add_scaled(a.re, b);
    by_imaginary_.add_scaled(a.im, b);
  }
  SK_INLINE Row<T> total() const {
    Row<T> total = by_real_.total();
    total.even -= by_imaginary_.total().odd;
    total.odd += by_imaginary_.total().even;
    return total;
  }

 private:
  Sums<T> by_real_, by_imaginary_;
};

/// Modulo 2^64, a * b = low(a) * low(b) + 2^32 * (high(a) * low(b) + low(a) * high(b)), and the
/// bracket needs only 32 bits. That is two vector multiplications, where AVX2 would spend three.
template <>
class Sums<std::uint64_t> {
  using Words = Row<std::uint64_t>;
  using Halves = Row<std::uint32_t>;
  static constexpr std::uint64_t kLow = 0xffffffff;

 public:
  static constexpr int kResident = 2;

  SK_INLINE void add(Words a, Words b) {
    low_ += (a & kLow) * (b & kLow);
    cross_ += __builtin_bit_cast(Halves, a) * __builtin_bit_cast(Halves, b).s1032547698badcfe;
  }
  SK_INLINE void add_scaled(std::uint64_t a, Words b) { add(Words(a), b); }
  SK_INLINE Words total() const {
    const Words cross = __builtin_bit_cast(Words, cross_);
    return low_ + (cross << 32) + (cross & ~kLow);
  }

 private:
  Words low_ = 0;
  Halves cross_ = 0;
};

}  // namespace sk::blas::generic
