// How the host describes strided operands to a kernel, as plain data. Saved fused kernels rely
// on these structures: a change needs a new FORMAT in sycl_kernels/_fusion/kernel.py.
#pragma once

#include <algorithm>
#include <cstdint>
#include <sycl_kernels/device_info.hpp>

namespace sk {

using Index = std::int64_t;

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }

inline constexpr int kOuterAxes = 4;
inline constexpr int kMaxOperands = 24;

/// The index space of a launch: `planes` of `rows` of `inner` elements. The planes span up to
/// three axes, of which `plane_extent` gives the two that vary fastest.
struct Grid {
  Index inner = 1;
  Index rows = 1;
  Index planes = 1;
  Index plane_extent[kOuterAxes - 2] = {1, 1};
};

/// An array laid over a grid, or a single value if `data` is null. Strides are in bytes.
struct Operand {
  char* data = nullptr;
  Index inner = 0;
  Index outer[kOuterAxes] = {};  // of the rows, then of the planes' axes
  std::uint64_t value[2] = {};
};

template <int Count>
struct Layout {
  Grid grid;
  /// Every operand is either contiguous or constant along the inner axis; outputs are contiguous.
  bool dense = false;
  /// If dense, a contiguous operand at least as wide as the constant ones. See DenseCursor.
  Operand filler;
  Operand operands[Count] = {};
};

/// A layout whose count is known only at run time: inputs, then outputs.
struct Plan {
  Grid grid;
  bool dense = false;
  int filler = 0;
  const Operand* operands = nullptr;

  template <int Count>
  Layout<Count> fixed() const {
    Layout<Count> layout{grid, dense, operands[filler]};
    std::copy_n(operands, Count, layout.operands);
    return layout;
  }
};

/// One pass of a reduction, which folds the rows of each plane, `segment` of them at a time.
/// To fold a contiguous axis instead, the host wraps it into rows, with `tail` elements left over.
struct Fold {
  Index segment = 1;
  Index segments = 1;
  Index tail = 0;
  bool wrapped = false;
  /// On NVIDIA and AMD, the work-items side by side along the inner axis, and along a segment.
  /// There a wrapped pass folds the inner axis too.
  int lanes = 1;
  int depth = 1;
  Index divisor = 0;         // of a float sum, unless 0
  void* out = nullptr;       // contiguous: planes, segments, inner
  void* out_keys = nullptr;  // beside `out`, where that holds positions
  void* echo = nullptr;      // host memory that also gets a lone result
};

/// The arguments of a kernel that `fuse` compiled.
struct FusedCall {
  const Plan* plan;
  const Fold* fold;
  const void* scalars;  // 16 bytes each
};

/// Work-items in a group, on NVIDIA and AMD.
inline constexpr int kGroupSize = 256;

/// The elements that a work-item takes at once on NVIDIA and AMD, where 16-byte accesses reach the
/// full bandwidth. SPIR-V compilers vectorize across work-items instead, so there each takes one.
constexpr int chunk_width(int element_size, int most = 8) {
  return std::clamp(16 / element_size, 1, most);
}

}  // namespace sk
