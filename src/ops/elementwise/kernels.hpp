// What the libraries "arithmetic", "comparison" and "transcendental" export, each for the functions
// of some families. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/function_table.hpp>
#include <sycl_kernels/detail/layout.hpp>

namespace sk {

/// The commonest mixtures of types have kernels that convert as they load. Others take a pass.
constexpr bool converts_on_load(Family family, DType from, DType to) {
  using enum DType;
  const bool is_common = from == bool_ || from == uint8 || from == int32 || from == int64;
  if (family != Family::arithmetic && family != Family::comparison) return false;
  if (to == float32) return from == bool_ || from == uint8 || from == to;
  return (to == int64 && is_common) ||
         (to == float64 && (is_common || from == float32 || from == to));
}

extern "C" {
/// `sources`, unless null, has the types of two operands that `converts_on_load`.
void sk_apply(sycl::queue&, const DeviceInfo&, const Plan&, Function, DType, const DType* sources);
}

}  // namespace sk
