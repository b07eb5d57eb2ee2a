// The array operations that the other layers build on. All are asynchronous.
#pragma once

#include <optional>

#include "core/array.hpp"

namespace sk {

/// Broadcasts and converts `source` into `target`, as if it were read whole first.
void assign(const Array& target, const Array& source);
/// A new C-contiguous array.
Array copy(const Array& x, DType dtype);
/// `x` itself if it has that type.
Array cast(const Array& x, DType dtype);
/// `x` itself if it is C-contiguous.
Array contiguous(const Array& x);
/// A view if the strides allow it. `shape` has the size of `x`.
Array reshape(const Array& x, const Dims& shape);
Array to_device(const Array& x, Device& device, Usm usm = Usm::device);

/// NumPy's matmul, for every type.
Array matmul(const Array& a, const Array& b, const std::optional<Array>& out = std::nullopt);

}  // namespace sk
