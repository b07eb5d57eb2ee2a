// Sends each matrix product to its device's BLAS library, or to the generic kernels.
#pragma once

#include "core/array.hpp"
#include "libraries/blas.hpp"

namespace sk::blas {

/// The back end for a product of this size, which may still lack its types.
const Backend& choose(Device& device, const Gemm& product);

/// On `backend` if it takes the product, and otherwise on the generic kernels.
void gemm(Device& device, const Gemm& product, const Backend& backend);

/// Whether `gemm_int8` has a vendor's library behind it, and so the device's matrix units.
bool has_int8_library(Device& device);

/// c (m, n) = a (m, k) * b (n, k)', or += with `accumulate`: int8 operands, int32 sums, exact
/// while no sum passes 2^31. Any strides are right. The libraries take operands whose rows are
/// contiguous and aligned to 4 bytes, and are fastest at 16.
void gemm_int8(const Array& a, const Array& b, const Array& c, bool accumulate = false);

}  // namespace sk::blas
