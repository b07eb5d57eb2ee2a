// What the library "copy" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/dtype.hpp>

namespace sk {

/// `start + step * i`, in wrapping 64-bit integers or in floats.
struct Ramp {
  std::uint64_t integer_start, integer_step;
  double start, step;
};

extern "C" {
void sk_copy(sycl::queue&, const DeviceInfo&, const Plan&, int size);
void sk_convert(sycl::queue&, const DeviceInfo&, const Plan&, DType from, DType to);
/// For a source that is contiguous along the rows, and a target contiguous along the inner axis.
void sk_transpose(sycl::queue&, const Plan&, int size);
/// Integers, float32 or float64.
void sk_ramp(sycl::queue&, const DeviceInfo&, const Plan&, const Ramp&, DType);
}

}  // namespace sk
