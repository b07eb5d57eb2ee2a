// What the generic kernels for CPUs and for GPUs share: types, arithmetic and storing a result.
#pragma once

#include <sycl/sycl.hpp>
#include <sycl_kernels/detail/types.hpp>

#include "core/array.hpp"
#include "libraries/blas.hpp"

namespace sk::blas::generic {

using Int = std::int64_t;

constexpr Int divide_up(Int a, Int b) { return (a + b - 1) / b; }

template <class T>
SK_INLINE T multiply_add(T a, T b, T c) {
  if constexpr (ComplexNumber<T>) {
    return {sycl::fma(a.re, b.re, sycl::fma(-a.im, b.im, c.re)),
            sycl::fma(a.re, b.im, sycl::fma(a.im, b.re, c.im))};
  } else if constexpr (Real<T>) {
    return sycl::fma(a, b, c);
  } else {
    return a * b + c;
  }
}

template <class T>
SK_INLINE T add(T a, T b) {
  if constexpr (ComplexNumber<T>) {
    return {a.re + b.re, a.im + b.im};
  } else {
    return a + b;
  }
}

template <class T>
struct Strided {
  T* data;
  Int row_stride, column_stride, batch_stride;

  Strided(const Matrix& x)
      : data(static_cast<T*>(x.data)),
        row_stride(x.row_stride),
        column_stride(x.column_stride),
        batch_stride(x.batch_stride) {}

  SK_INLINE T* at(Int member, Int row, Int column) const {
    return data + member * batch_stride + row * row_stride + column * column_stride;
  }
};

/// A product as its kernel sees it: operands of type In, added up in Sum, stored as Out.
template <class In_, class Sum_, class Out = In_>
struct Problem {
  using In = In_;
  using Sum = Sum_;

  Strided<const In> a, b;
  Strided<Out> c;
  Int m, n, k, batch;
  Sum alpha, beta;
  bool has_alpha, has_beta;
  /// A deep product with few results is cut along its depth. Each slice leaves its sums in
  /// `partial`, and a second launch adds them up.
  Int slices = 1;
  Sum* partial = nullptr;

  explicit Problem(const Gemm& p)
      : a(p.a),
        b(p.b),
        c(p.c),
        m(p.m),
        n(p.n),
        k(p.k),
        batch(p.batch),
        alpha(value_of(p.alpha)),
        beta(value_of(p.beta)),
        has_alpha(p.alpha != kOne),
        has_beta(p.beta != kZero) {}

  SK_INLINE Int results() const { return batch * m * n; }

  /// The caller keeps the array until both launches are queued.
  [[nodiscard]] Array cut(Device& device, Int count) {
    if (count <= 1) return {};
    Array scratch = empty(device, {count, results(), sizeof(Sum)}, DType::uint8);
    slices = count;
    partial = scratch.as<Sum>();
    return scratch;
  }

  SK_INLINE Sum& partial_sum(Int slice, Int member, Int i, Int j) const {
    return partial[((slice * batch + member) * m + i) * n + j];
  }

  SK_INLINE void store_slice(Int slice, Int member, Int i, Int j, Sum sum) const {
    if (partial) {
      partial_sum(slice, member, i, j) = sum;
    } else {
      store(member, i, j, sum);
    }
  }

  SK_INLINE void store(Int member, Int i, Int j, Sum sum) const {
    Out& result = *c.at(member, i, j);
    // A complex 1 times an infinity would be NaN.
    if (has_alpha) sum = multiply_add(alpha, sum, Sum{});
    if (has_beta) {
      sum = multiply_add(beta, convert<Sum>(reinterpret_cast<InMemory<Out>&>(result)), sum);
    }
    result = convert<Out>(sum);
  }

 private:
  static Sum value_of(const Coefficient& x) {
    if constexpr (Integer<Sum>) {
      return static_cast<Sum>(x.wrapped);
    } else {
      return convert<Sum>(Complex<double>{x.inexact.real(), x.inexact.imag()});
    }
  }
};

/// Calls `body` with the product as a Problem. Wrapping sums have the same bits signed or not.
void with_problem(const Gemm& p, auto body) {
  using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t;
  if (p.operand_type == DType::int8 && p.result_type == DType::int32) {
    return body(Problem<std::int8_t, uint32_t, uint32_t>(p));
  }
  switch (p.operand_type) {
    // Unlike an integer's, a float's sum of ones never wraps to zero.
    case DType::bool_:
      return body(Problem<uint8_t, float, bool>(p));
    case DType::int8:
    case DType::uint8:
      return body(Problem<uint8_t, uint32_t>(p));
    case DType::int16:
    case DType::uint16:
      return body(Problem<uint16_t, uint32_t>(p));
    case DType::int32:
    case DType::uint32:
      return body(Problem<uint32_t, uint32_t>(p));
    case DType::int64:
    case DType::uint64:
      return body(Problem<uint64_t, uint64_t>(p));
    case DType::float16:
      return body(Problem<Half, float>(p));
    case DType::float32:
      return body(Problem<float, float>(p));
    case DType::float64:
      return body(Problem<double, double>(p));
    case DType::complex64:
      return body(Problem<Complex<float>, Complex<float>>(p));
    case DType::complex128:
      return body(Problem<Complex<double>, Complex<double>>(p));
  }
}

/// The table of a back end whose `multiply` takes every product.
template <void (*multiply)(Device&, const Gemm&)>
inline constexpr Backend kTable{{},
                                /*is_generic=*/true,
                                [](Device&, DType operands, DType result) {
                                  return operands == result || operands == DType::int8;
                                },
                                [](Device& device, const Gemm& product) {
                                  multiply(device, product);
                                  return true;
                                }};

}  // namespace sk::blas::generic
