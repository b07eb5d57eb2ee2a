// The table of a BLAS back end.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <sycl_kernels/dtype.hpp>
#include <utility>

#include "core/stream.hpp"
#include "libraries/table.hpp"

namespace sk::blas {

/// A batch of matrices. Strides are in elements; zero and negative ones occur.
struct Matrix {
  void* data;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int64_t batch_stride = 0;

  Matrix transposed() const { return {data, column_stride, row_stride, batch_stride}; }
};

/// A number in both forms, since a double cannot hold every 64-bit integer.
struct Coefficient {
  std::complex<double> inexact;
  std::uint64_t wrapped;

  bool operator==(const Coefficient&) const = default;
};
inline constexpr Coefficient kZero{0.0, 0};
inline constexpr Coefficient kOne{1.0, 1};

/// c = alpha * a * b + beta * c, for `batch` matrices a (m, k), b (k, n) and c (m, n).
/// Only k may be zero. c overlaps neither operand, and is not read if beta is zero.
struct Gemm {
  DType operand_type;
  DType result_type;  // the operands' type, int32 for int8, or float32 for float16
  std::int64_t m, n, k;
  std::int64_t batch = 1;
  Matrix a, b, c;
  Coefficient alpha = kOne;
  Coefficient beta = kZero;
  Uses uses = {};

  /// The same product, as c' = b' * a'.
  Gemm transposed() const {
    Gemm other = *this;
    std::swap(other.m, other.n);
    other.a = b.transposed();
    other.b = a.transposed();
    other.c = c.transposed();
    return other;
  }
  /// Multiply-adds, as a double because they can pass 2^63.
  double work() const { return 1.0 * m * n * k * batch; }
  /// For `Stream::submit`: as many bytes as would take about as long to move, or longer.
  std::int64_t cost() const { return std::min(work() * size_of(result_type), 0x1p40); }
};

struct Backend : Table {
  static constexpr const char* kDomain = "blas";

  /// Our own kernels, which take any type, size and stride.
  bool is_generic;
  bool (*supports)(Device& device, DType operand_type, DType result_type);
  /// Runs a product of supported types, in order with the device's queue.
  /// Returns false, having done nothing, for sizes or strides that the library cannot take.
  bool (*gemm)(Device& device, const Gemm& product);
};

}  // namespace sk::blas
