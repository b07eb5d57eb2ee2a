// What the libraries "linalg", "linalg_cpu" and "linalg_tall" export. The host has checked every
// argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/dtype.hpp>

namespace sk::linalg {

/// Matrices in the device's memory, or none if `data` is null. Strides are in elements.
struct Stack {
  void* data = nullptr;
  Index rows = 0, columns = 0;
  Index stride = 0, row_stride = 0, column_stride = 0;

  constexpr Index offset(Index member, Index row, Index column) const {
    return member * stride + row * row_stride + column * column_stride;
  }
  constexpr Stack transposed() const {
    return {data, columns, rows, stride, column_stride, row_stride};
  }
};

/// With each, its operands and then its results. Those in brackets may be left out, and vectors
/// are matrices of one row.
enum class Task : std::uint8_t {
  solve,            // a, [b, or else the identity]; x
  substitute,       // an upper triangle, b; x
  substitute_unit,  // the same, with ones for its diagonal
  determinant,      // a; the determinant, or its sign and [the logarithm of its modulus]
  cholesky,         // a lower triangle; its factor
  qr,               // a; r, [q]
  reflectors,       // a; the h and tau of LAPACK's geqrf
  eigh,             // a lower triangle; w, [v]
  svd,              // a with no more columns than rows; s, [u, vh]
};

/// The elements that the work on one matrix takes: that matrix, a square one, and some vectors.
struct Room {
  int rows = 0, columns = 0, side = 0, vectors = 0, length = 0;

  /// Odd, so that the elements of a column lie in different banks.
  static constexpr int pitch(int columns) { return columns | 1; }
  constexpr Index size() const {
    return Index{rows} * pitch(columns) + Index{side} * pitch(side) + Index{vectors} * length;
  }
};

/// The matrices that a group takes at once on a CPU, one in each lane of its vectors.
inline constexpr int kCpuMatrices = 16;

struct SmallJob {
  Task task;
  Index count;
  Stack a, b, results[3];
  int* failure = nullptr;  // set to 1 where a matrix is singular, or the like

  Room room = {};
  Index strips = 1;             // of a solution's columns, each worked as a matrix of its own
  int matrices = 1, lanes = 1;  // in a group; for each matrix
  int spacing = 0;              // from one matrix's room to the next
  Index groups_at_once = 1 << 20;
  void* scratch = nullptr;  // their rooms, where local memory is too small

  constexpr Index groups() const { return ceil_div(count, matrices) * strips; }
};

/// The QR factors of each block of `height` rows. The factors lie below each other in `q` and `r`.
struct TallJob {
  Index count, blocks;
  int height;
  Stack a, q, r;
};

inline constexpr int kMaxTallColumns = 64;
/// A column's parts come in fours, whose sums are read in one access.
inline constexpr int kMaxTallParts = 32, kTallQuad = 4;
/// The elements that one work-item holds in registers, of each of two columns.
constexpr int tall_part_length(int element_size) { return element_size < 16 ? 32 : 16; }
constexpr int max_tall_height(int columns, int element_size) {
  const int parts = std::min(kGroupSize / ((columns + 1) / 2), kMaxTallParts);
  return parts / kTallQuad * kTallQuad * tall_part_length(element_size);
}

extern "C" {
void sk_small(sycl::queue&, const SmallJob&, DType);
void sk_small_cpu(sycl::queue&, const SmallJob&, DType);
void sk_tall(sycl::queue&, const TallJob&, DType);
}

}  // namespace sk::linalg
