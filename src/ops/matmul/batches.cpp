#include "ops/matmul/batches.hpp"

namespace sk {
namespace {

/// The stride of `x` along an axis of `c`, to which it broadcasts.
std::int64_t stride_along(const Array& x, const Array& c, int axis) {
  const int own = axis - (c.ndim() - x.ndim());
  return own < 0 || x.shape[own] == 1 ? 0 : x.strides[own];
}

/// Matrices a that share one b and lie row after row are one tall matrix.
bool stack_rows(blas::Gemm& p, std::int64_t extent, std::int64_t a_stride, std::int64_t c_stride) {
  if (p.m == 1) {
    p.a.row_stride = a_stride;
    p.c.row_stride = c_stride;
  } else if (a_stride != p.m * p.a.row_stride || c_stride != p.m * p.c.row_stride) {
    return false;
  }
  p.m *= extent;
  return true;
}

void advance(blas::Matrix& x, std::int64_t elements, DType type) {
  x.data = static_cast<char*>(x.data) + elements * size_of(type);
}

}  // namespace

blas::Matrix matrix_of(const Array& x) {
  return {x.data, x.strides[x.ndim() - 2], x.strides.back()};
}

Batches::Batches(const Array& a, const Array& b, const Array& c)
    : product{.operand_type = a.dtype,
              .result_type = c.dtype,
              .m = c.shape[c.ndim() - 2],
              .n = c.shape.back(),
              .k = a.shape.back(),
              .a = matrix_of(a),
              .b = matrix_of(b),
              .c = matrix_of(c),
              .uses = uses(a, b, c)} {
  for (int axis = 0; axis < c.ndim() - 2; ++axis) {
    append_axis(c.shape[axis], stride_along(a, c, axis), stride_along(b, c, axis), c.strides[axis]);
  }
  for (int axis = extents_.size() - 1; axis >= 0; --axis) {
    if (fold_into_matrices(axis)) erase_axis(axis);
  }
  if (extents_.empty()) return;

  const int longest = std::max_element(extents_.begin(), extents_.end()) - extents_.begin();
  product.batch = extents_[longest];
  product.a.batch_stride = a_strides_[longest];
  product.b.batch_stride = b_strides_[longest];
  product.c.batch_stride = c_strides_[longest];
  erase_axis(longest);
}

blas::Gemm Batches::call(std::int64_t index) const {
  blas::Gemm moved = product;
  for (int axis = extents_.size() - 1; axis >= 0; index /= extents_[axis--]) {
    const std::int64_t position = index % extents_[axis];
    advance(moved.a, position * a_strides_[axis], product.operand_type);
    advance(moved.b, position * b_strides_[axis], product.operand_type);
    advance(moved.c, position * c_strides_[axis], product.result_type);
  }
  return moved;
}

void Batches::append_axis(std::int64_t extent, std::int64_t a, std::int64_t b, std::int64_t c) {
  if (extent == 1) return;
  if (!extents_.empty() && a_strides_.back() == extent * a && b_strides_.back() == extent * b &&
      c_strides_.back() == extent * c) {
    extent *= extents_.back();
    erase_axis(extents_.size() - 1);
  }
  extents_.push_back(extent);
  a_strides_.push_back(a);
  b_strides_.push_back(b);
  c_strides_.push_back(c);
}

void Batches::erase_axis(int axis) {
  for (Dims* values : {&extents_, &a_strides_, &b_strides_, &c_strides_}) values->erase(axis);
}

bool Batches::fold_into_matrices(int axis) {
  const std::int64_t extent = extents_[axis], a = a_strides_[axis], b = b_strides_[axis];
  if (b == 0 && stack_rows(product, extent, a, c_strides_[axis])) return true;
  blas::Gemm transposed = product.transposed();
  if (a != 0 || !stack_rows(transposed, extent, b, c_strides_[axis])) return false;
  product = transposed.transposed();
  return true;
}

}  // namespace sk
