// Matrix products of arrays: NumPy's matmul, with the alpha and beta of BLAS.
#pragma once

#include "ops/scalar.hpp"

namespace sk {

/// alpha * (a @ b) + beta * out, as if all three were read whole first. `out` is not read if beta
/// is zero, nor a and b if alpha is.
Array gemm(const Array& a, const Array& b, const Scalar& alpha, const Scalar& beta,
           const std::optional<Array>& out);

}  // namespace sk
