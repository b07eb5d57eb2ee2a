// Vectors and matrices in a work-group's memory, and the two loops in which the time goes.
#pragma once

#include "linalg/numbers.hpp"

namespace sk::linalg {

template <class T>
struct Vector {
  T* data;
  int step;

  SK_INLINE T& operator[](int i) const { return data[i * step]; }
  SK_INLINE Vector from(int i) const { return {&(*this)[i], step}; }
};

template <class T>
struct Matrix {
  T* data;
  int row_step, column_step;

  SK_INLINE T& operator()(int i, int j) const { return data[i * row_step + j * column_step]; }
  SK_INLINE Vector<T> row(int i) const { return {&(*this)(i, 0), column_step}; }
  SK_INLINE Vector<T> column(int j) const { return {&(*this)(0, j), row_step}; }
  SK_INLINE Matrix from(int i, int j) const { return {&(*this)(i, j), row_step, column_step}; }
  SK_INLINE Matrix transposed() const { return {data, column_step, row_step}; }
};

template <class T>
SK_INLINE Matrix<T> as_row(Vector<T> x) {
  return {x.data, 0, x.step};
}

/// Reads as the conjugate of `x`.
template <class T>
struct Conjugated {
  Vector<T> x;

  SK_INLINE T operator[](int i) const { return conj(x[i]); }
};

/// Calls `body.operator()<count>(first)` on batches that make up a length. A lone matrix's time
/// goes in waiting for loads, so each batch issues all of its own first.
template <class T>
SK_INLINE void in_batches(int length, auto body) {
  int i = 0;
  const auto take = [&]<int kCount>() SK_INLINE_LAMBDA {
#pragma nounroll
    for (; i + kCount <= length; i += kCount) body.template operator()<kCount>(i);
  };
  constexpr bool kIsLong = kChunked && sizeof(T) == 4;
  if constexpr (kIsLong) take.template operator()<8>();
  take.template operator()<kIsLong ? 2 : 4>();
  take.template operator()<1>();
}

/// x' y.
template <class T>
SK_INLINE T dot(auto x, Vector<T> y, int length) {
  T sum{};
  in_batches<T>(length, [&]<int kCount>(int i) SK_INLINE_LAMBDA {
#pragma unroll
    for (int k = 0; k < kCount; ++k) sum = sum + conj(x[i + k]) * y[i + k];
  });
  return sum;
}

/// y -= factor * x.
template <class T>
SK_INLINE void subtract(Vector<T> y, T factor, auto x, int length) {
  in_batches<T>(length, [&]<int kCount>(int i) SK_INLINE_LAMBDA {
    T values[kCount];
#pragma unroll
    for (int k = 0; k < kCount; ++k) values[k] = y[i + k] - factor * x[i + k];
#pragma unroll
    for (int k = 0; k < kCount; ++k) y[i + k] = values[k];
  });
}

template <class T>
SK_INLINE void exchange(T& a, T& b) {
  const T first = a;
  a = b;
  b = first;
}

template <class T>
SK_INLINE RealOf<T> largest(Vector<T> x, int length) {
  RealOf<T> result = 0;
#pragma nounroll
  for (int i = 0; i < length; ++i) result = larger(result, magnitude(x[i]));
  return result;
}

template <class T>
SK_INLINE void multiply(Vector<T> x, RealOf<T> factor, int length) {
#pragma nounroll
  for (int i = 0; i < length; ++i) x[i] = x[i] * factor;
}

}  // namespace sk::linalg
