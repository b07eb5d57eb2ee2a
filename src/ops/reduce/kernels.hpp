// What the library "reduce" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/dtype.hpp>

namespace sk {

enum class Reduction : std::uint8_t {
  sum,
  prod,
  squared_deviation,  // the sum of (first - second)^2
  any,
  all,
  max,
  min,
  argmax,
  argmin,
  best_position,  // the later passes of argmax and argmin, over keys and positions
};

/// The type of a sum of `type`.
constexpr DType accumulator_of(DType type) {
  if (kind_of(type) == Kind::unsigned_integer) return DType::uint64;
  if (!is_inexact(type)) return DType::int64;
  return type == DType::float16 ? DType::float32 : type;
}

constexpr int reduce_width(int element_size) { return chunk_width(element_size, 4); }

extern "C" {
void sk_reduce(sycl::queue&, const DeviceInfo&, const Plan&, const Fold&, Reduction, DType);
}

}  // namespace sk
