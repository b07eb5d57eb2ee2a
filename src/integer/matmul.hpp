// Large integer matrix products, exact and wrapping, on a device's fastest integer units.
#pragma once

#include "core/array.hpp"

namespace sk {

/// c = a @ b for strided matrices of one integer type. `c` is C-contiguous and overlaps neither.
/// Returns false, having done nothing, where the direct kernel is the better choice.
bool try_limb_matmul(const Array& a, const Array& b, const Array& c);

}  // namespace sk
