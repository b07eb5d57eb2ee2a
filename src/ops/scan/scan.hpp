// Running totals, and what is made from them.
#pragma once

#include "core/array.hpp"

namespace sk {

/// The running sum or product, of type `accumulator_of(x.dtype)`.
Array scan(const Array& x, int axis, bool product);

/// The positions of the nonzero elements, counted in C order. Waits, to learn their number.
Array flat_nonzero(const Array& x);

}  // namespace sk
