// Sorting and searching. NaNs sort last, and -0 ties with +0.
#pragma once

#include "core/array.hpp"

namespace sk {

struct Sorted {
  Array values;
  std::optional<Array> positions;
};

/// Stable, along the last axis.
Sorted sort(const Array& x, bool descending, bool with_positions);

/// Where each of `values` would go in the one-dimensional `sorted`, which has the same type.
Array search_sorted(const Array& sorted, const Array& values, bool right);

}  // namespace sk
