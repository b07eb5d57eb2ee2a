#include "integer/matmul.hpp"
#include "integer/route.hpp"
#include "libraries/gemm.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

using exact::Route;

/// Whether the product repays laying both operands out anew.
bool is_worthwhile(const Array& c, std::int64_t k, Route route) {
  if (exact::is_route_forced()) return true;
  const std::int64_t m = c.shape[0], n = c.shape[1], side = std::min({m, n, k});
  // A CPU multiplies wider words no faster as limbs than whole.
  if (c.device().info().is_cpu) {
    return size_of(c.dtype) <= 2 && side >= 384 && route != Route::library;
  }
  const bool is_wide = size_of(c.dtype) == 8;
  // What the direct kernel does in the time of our three launches.
  if (1.0 * m * n * k < (is_wide ? 1 << 25 : 1 << 27)) return false;
  // Padding to whole tiles must not multiply the memory that very deep operands take.
  if (side < (k > 1 << 20 ? 32 : 8) || k < (is_wide ? 32 : 64)) return false;
  return route == Route::hopper || blas::has_int8_library(c.device());
}

exact::Operand rows_of(const Array& matrix, int axis) {
  return {.data = matrix.data,
          .word_size = size_of(matrix.dtype),
          .rows = matrix.shape[axis],
          .words = matrix.shape[1 - axis],
          .row_stride = matrix.strides[axis],
          .word_stride = matrix.strides[1 - axis]};
}

}  // namespace

bool try_limb_matmul(const Array& a, const Array& b, const Array& c) {
  const std::int64_t k = a.shape[1], n = b.shape[1];
  if (!is_integer(c.dtype) || c.size() == 0 || k == 0 || n > exact::kMaxColumns) return false;
  Device& device = c.device();
  const Route route = exact::choose_route(device);
  if (!is_worthwhile(c, k, route)) return false;

  // Partial sums are added atomically, which takes words of 32 bits in the device's own memory.
  const DType sum_type = size_of(c.dtype) == 8 ? DType::uint64 : DType::uint32;
  const bool is_direct = size_of(c.dtype) >= 4 && c.usm() == Usm::device;
  const Array sums = is_direct ? c : empty(device, c.shape, sum_type);
  const auto right = exact::prepare(device, route, rows_of(b, 1), 0, uses(b));
  exact::multiply(rows_of(a, 0), *right,
                  {.data = sums.data, .word_size = size_of(sum_type), .columns = int(n)},
                  uses(a, sums));
  if (!is_direct) assign(c, sums);
  return true;
}

}  // namespace sk
