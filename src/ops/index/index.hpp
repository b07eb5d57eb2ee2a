// Selecting by index arrays. These wait for the device, to raise IndexError, except where they are
// given offsets.
#pragma once

#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"

namespace sk {

/// `x` at index 0 of the `indexed` axes, with `count` axes of extent 1 at `position` in their
/// stead.
Array origins(const Array& x, AxisSet indexed, int position, int count);

/// The byte offsets in `x` of `indices` along `axis`, plus `earlier` ones along other axes.
Array locate(const Array& x, int axis, const Array& indices, const std::optional<Array>& earlier);

/// Reads `origins` with each element moved by an offset from `locate`. The two broadcast.
Array gather(const Array& origins, const Array& offsets);
/// The same in one pass, for indices along one axis of `x`. `origins` has that axis at index 0.
Array gather(const Array& origins, const Array& indices, const Array& x, int axis);
/// Writes to the places that `gather` would read, all of which lie in `whole`. Along each axis, at
/// most one of `origins` and `offsets` varies. Of the values for a repeated offset the last in C
/// order stays; `distinct` promises that none repeats, which saves looking.
void scatter(const Array& origins, const Array& offsets, const Input& values, const Array& whole,
             bool distinct);

}  // namespace sk
