#include "ops/matmul/gemm.hpp"

#include "integer/matmul.hpp"
#include "libraries/column_major.hpp"
#include "libraries/gemm.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/matmul/batches.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

using blas::Coefficient;
using blas::kOne;
using blas::kZero;

// Copying this much takes about as long as one more call.
constexpr double kBytesPerCall = 64 << 10;
constexpr double kMostExpandedBytes = 256 << 20;

Dims batch_shape(const Array& x) {
  return {x.shape.begin(), x.shape.end() - std::min(x.ndim(), 2)};
}

Dims result_shape(const Array& a, const Array& b, const char* operation) {
  const auto refuse = [&](const auto&... reason) {
    return ValueError(operation, ": cannot multiply shapes ", a.shape, " and ", b.shape, ": ",
                      reason...);
  };
  if (a.ndim() == 0 || b.ndim() == 0) throw refuse("each needs at least one axis; use * to scale");
  const std::int64_t rows = b.shape[std::max(b.ndim() - 2, 0)];
  if (a.shape.back() != rows)
    throw refuse("the inner sizes, ", a.shape.back(), " and ", rows, ", differ");
  Dims shape;
  try {
    shape = broadcast_shapes(batch_shape(a), batch_shape(b), operation);
  } catch (const ValueError&) {
    throw refuse("their batch axes do not broadcast");
  }
  if (a.ndim() > 1) shape.push_back(a.shape[a.ndim() - 2]);
  if (b.ndim() > 1) shape.push_back(b.shape.back());
  return shape;
}

/// Gives back the axes that a vector lacks: the row axis of a, the column axis of b, or c's.
Array as_matrices(Array x, bool lacks_rows, bool lacks_columns) {
  const auto append_axis = [&] {
    x.shape.push_back(1);
    x.strides.push_back(1);
  };
  if (lacks_columns) append_axis();
  if (lacks_rows) {
    append_axis();
    std::swap(x.shape[x.ndim() - 2], x.shape[x.ndim() - 1]);
    std::swap(x.strides[x.ndim() - 2], x.strides[x.ndim() - 1]);
  }
  return x;
}

/// A contiguous copy with a matrix of its own for each of c's.
Array expand(const Array& x, const Array& c) {
  Dims shape = c.shape;
  std::copy(x.shape.end() - 2, x.shape.end(), shape.end() - 2);
  return contiguous(broadcast_to(x, shape, "matmul"));
}

bool is_worth_expanding(const Batches& batches) {
  const blas::Gemm& p = batches.product;
  const double bytes = 1.0 * p.batch * (p.m + p.n) * p.k * size_of(p.operand_type);
  return batches.calls() > 4 && bytes < kBytesPerCall &&
         bytes * batches.calls() < kMostExpandedBytes;
}

Array view_of(const Array& x, const blas::Matrix& matrix, std::int64_t member, const Dims& shape) {
  const std::int64_t offset = (static_cast<char*>(matrix.data) - x.data) / size_of(x.dtype);
  return view(x, shape, {matrix.row_stride, matrix.column_stride},
              offset + member * matrix.batch_stride);
}

/// Takes matrices off the end of the batch for as long as the limb products want them.
void peel_limb_products(const Array& a, const Array& b, const Array& c, blas::Gemm& p) {
  for (; p.batch > 0; --p.batch) {
    const std::int64_t last = p.batch - 1;
    const Array result = view_of(c, p.c, last, {p.m, p.n});
    if (!result.is_contiguous() || !try_limb_matmul(view_of(a, p.a, last, {p.m, p.k}),
                                                    view_of(b, p.b, last, {p.k, p.n}), result)) {
      return;
    }
  }
}

/// For stacks of matrices of one type. c has it too, or is float32 for float16.
void multiply(const Array& a, const Array& b, const Array& c, Coefficient alpha, Coefficient beta) {
  Device& device = c.device();
  Batches batches(a, b, c);
  blas::Gemm& p = batches.product;
  if (alpha == kZero) p.k = 0;
  if (p.k > 0 && is_worth_expanding(batches) && c.is_contiguous()) {
    return multiply(expand(a, c), expand(b, c), c, alpha, beta);
  }
  p.alpha = p.k == 0 ? kOne : alpha;
  p.beta = beta;

  const blas::Backend& backend = blas::choose(device, p);
  if (!backend.is_generic && is_inexact(a.dtype)) {
    const bool dense_a = blas::is_dense(p.a, p.m, p.k), dense_b = blas::is_dense(p.b, p.k, p.n);
    if (!dense_a && !a.is_contiguous()) return multiply(contiguous(a), b, c, alpha, beta);
    if (!dense_b && !b.is_contiguous()) return multiply(a, contiguous(b), c, alpha, beta);
    if (c.dtype == DType::float16 && dense_a && dense_b &&
        backend.supports(device, a.dtype, DType::float32)) {
      const Array wide =
          beta == kZero ? empty(device, c.shape, DType::float32) : copy(c, DType::float32);
      multiply(a, b, wide, alpha, beta);
      return assign(c, wide);
    }
  }

  const bool may_use_limbs = is_integer(c.dtype) && p.k > 0 && alpha == kOne && beta == kZero;
  for (std::int64_t index = 0; index < batches.calls(); ++index) {
    blas::Gemm call = batches.call(index);
    if (may_use_limbs) peel_limb_products(a, b, c, call);
    if (call.batch > 0) blas::gemm(device, call, backend);
  }
}

bool can_write_directly(const Array& out, const Array& a, const Array& b) {
  if (out.dtype != a.dtype || may_overlap(out, a) || may_overlap(out, b)) return false;
  return out.is_contiguous() || (out.ndim() == 2 && a.ndim() == 2 && b.ndim() == 2 &&
                                 blas::is_dense(matrix_of(out), out.shape[0], out.shape[1]));
}

Array product(const char* operation, const Array& a, const Array& b, DType dtype, Coefficient alpha,
              Coefficient beta, const std::optional<Array>& out) {
  require_same_device(a, b, operation);
  Device& device = a.device();
  device.require(dtype, operation);
  const Dims shape = result_shape(a, b, operation);
  if (out) {
    require_same_device(a, *out, operation);
    check_out(*out, shape, dtype, operation);
  }

  const Array left = cast(a, dtype), right = cast(b, dtype);
  const bool direct = out && can_write_directly(*out, left, right);
  const Array c = direct          ? *out
                  : beta == kZero ? empty(device, shape, dtype, a.usm())
                                  : copy(*out, dtype);
  if (c.size() > 0) {
    const bool lacks_rows = a.ndim() == 1, lacks_columns = b.ndim() == 1;
    multiply(as_matrices(left, lacks_rows, false), as_matrices(right, false, lacks_columns),
             as_matrices(c, lacks_rows, lacks_columns), alpha, beta);
  }
  if (out && !direct) assign(*out, c);
  return out ? *out : c;
}

Coefficient coefficient(const Scalar& x, DType dtype, const char* name) {
  const Coefficient value{
      x.value, is_inexact(x.dtype) ? 0 : static_cast<std::uint64_t>(x.integer.value_or(0))};
  if (x.value == 0.0) return kZero;
  if (x.value == 1.0) return kOne;
  const auto refuse = [&](const char* rule) {
    return TypeError("gemm: ", name, " must be ", rule, " for a product of type ", dtype,
                     ", not a ", x.dtype, "; convert an operand with astype");
  };
  if (dtype == DType::bool_) throw refuse("0 or 1");
  if (is_integer(dtype) && is_inexact(x.dtype)) throw refuse("an integer");
  if (kind_of(dtype) == Kind::real && x.value.imag() != 0) throw refuse("real");
  if (is_integer(dtype) && !x.fits(dtype))
    throw OverflowError("gemm: ", name, " is out of range for ", dtype);
  return value;
}

}  // namespace

Array matmul(const Array& a, const Array& b, const std::optional<Array>& out) {
  return product("matmul", a, b, promote(a.dtype, b.dtype), kOne, kZero, out);
}

Array gemm(const Array& a, const Array& b, const Scalar& alpha, const Scalar& beta,
           const std::optional<Array>& out) {
  DType dtype = promote(a.dtype, b.dtype);
  if (beta.value != 0.0) {
    if (!out) throw ValueError("gemm: beta scales out, so give out or leave beta at 0");
    dtype = promote(dtype, out->dtype);
  }
  return product("gemm", a, b, dtype, coefficient(alpha, dtype, "alpha"),
                 coefficient(beta, dtype, "beta"), out);
}

}  // namespace sk
