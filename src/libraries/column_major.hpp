// A product in the terms of Fortran's BLAS, which every vendor's library takes.
#pragma once

#include <algorithm>
#include <optional>

#include "libraries/blas.hpp"

namespace sk::blas {

/// The distance between columns, if each is contiguous and follows the one before.
inline std::optional<std::int64_t> leading_dimension(const Matrix& x, std::int64_t rows,
                                                     std::int64_t columns) {
  if (rows > 1 && x.row_stride != 1) return std::nullopt;
  if (columns == 1) return rows;
  return x.column_stride >= rows ? std::optional(x.column_stride) : std::nullopt;
}

/// Whether a library can take these matrices where they lie.
inline bool is_dense(const Matrix& x, std::int64_t rows, std::int64_t columns) {
  return x.batch_stride >= 0 &&
         (leading_dimension(x, rows, columns) || leading_dimension(x.transposed(), columns, rows));
}

struct ColumnMajor : Gemm {
  bool transpose_a, transpose_b;
  std::int64_t lda, ldb, ldc;

  static std::optional<ColumnMajor> of(const Gemm& given) {
    if (!is_dense(given.a, given.m, given.k) || !is_dense(given.b, given.k, given.n) ||
        !is_dense(given.c, given.m, given.n)) {
      return std::nullopt;
    }
    // The result must be column-major. If it is a contiguous vector, it becomes a column.
    const bool fits = leading_dimension(given.c, given.m, given.n).has_value();
    const bool fits_transposed =
        leading_dimension(given.c.transposed(), given.n, given.m).has_value();
    const Gemm p = fits && (!fits_transposed || given.n == 1) ? given : given.transposed();
    // A vector can be read either way. Along the depth is the way that int8 kernels need.
    const auto a_by_depth = leading_dimension(p.a.transposed(), p.k, p.m);
    const auto b_by_depth = leading_dimension(p.b, p.k, p.n);
    return ColumnMajor{p,
                       a_by_depth.has_value(),
                       !b_by_depth,
                       a_by_depth ? *a_by_depth : *leading_dimension(p.a, p.m, p.k),
                       b_by_depth ? *b_by_depth : *leading_dimension(p.b.transposed(), p.n, p.k),
                       *leading_dimension(p.c, p.m, p.n)};
  }

  bool fits_int32() const { return std::max({m, n, k, batch, lda, ldb, ldc}) <= INT32_MAX; }
};

/// What a library sums in, and takes alpha and beta in.
constexpr DType compute_type(const Gemm& product) {
  return product.result_type == DType::float16 ? DType::float32 : product.result_type;
}

}  // namespace sk::blas
