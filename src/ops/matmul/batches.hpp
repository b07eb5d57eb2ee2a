// Turns stacks of matrices, with any number of batch axes, into as few BLAS calls as it can.
#pragma once

#include "core/array.hpp"
#include "libraries/blas.hpp"

namespace sk {

class Batches {
 public:
  /// For a (..., m, k) and b (..., k, n), whose batch axes broadcast to those of c (..., m, n).
  Batches(const Array& a, const Array& b, const Array& c);

  /// The first call. The others differ only in their addresses.
  blas::Gemm product;

  std::int64_t calls() const { return extents_.product(); }
  blas::Gemm call(std::int64_t index) const;

 private:
  void append_axis(std::int64_t extent, std::int64_t a, std::int64_t b, std::int64_t c);
  void erase_axis(int axis);
  bool fold_into_matrices(int axis);

  // The batch axes that are left to a loop, and each array's strides along them.
  Dims extents_, a_strides_, b_strides_, c_strides_;
};

/// The last two axes of `x`.
blas::Matrix matrix_of(const Array& x);

}  // namespace sk
