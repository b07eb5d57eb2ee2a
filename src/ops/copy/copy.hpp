// Filling and generating arrays. The copies themselves are declared in ops.hpp.
#pragma once

#include "ops/ops.hpp"
#include "ops/scalar.hpp"

namespace sk {

void fill(const Array& target, const Scalar& value);
/// `start + step * i` for i below `count`.
Array ramp(Device& device, std::int64_t count, const Scalar& start, const Scalar& step, DType dtype,
           Usm usm);

/// Whether writing `target` element by element could change `source` before it is read.
bool would_clobber(const Array& target, const Array& source);

}  // namespace sk
