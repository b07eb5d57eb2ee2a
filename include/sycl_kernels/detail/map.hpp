// The one elementwise kernel. A body gets a cursor, and loads, computes and stores through it.
#pragma once

#include <sycl_kernels/detail/cursor.hpp>

namespace sk {

/// `Body` has `kOperands`, `kWidth` (see chunk_width) and `operator()(cursor)`.
template <class Body, bool kDense>
struct MapKernel {
  static constexpr int kCount = Body::kOperands;
  Layout<kCount> layout;
  Body body;
  Index first_group = 0;

  SK_INLINE void operator()(sycl::nd_item<3> item) const {
    const Grid& grid = layout.grid;
    if constexpr (kChunked) {
      std::uint64_t chunk = item_index(item, first_group), row = 0, plane = 0;
      if (grid.rows > 1) {
        const std::uint64_t chunks = ceil_div(grid.inner, Body::kWidth), rows = grid.rows;
        row = chunk / chunks;
        chunk -= row * chunks;
        plane = row < rows ? 0 : row / rows;
        row -= plane * rows;
      }
      const Index column = chunk * Body::kWidth;
      if (column >= grid.inner || static_cast<Index>(plane) >= grid.planes) return;
      const int length = std::min<Index>(grid.inner - column, Body::kWidth);
      body(ChunkCursor<kCount, Body::kWidth>(layout, plane, row, column, length));
    } else {
      const Index plane = item.get_global_id(0), row = item.get_global_id(1);
      const Index column = item.get_global_id(2);
      if (column >= grid.inner || row >= grid.rows || plane >= grid.planes) return;
      body(ElementCursor<kCount, kDense>{layout, Position(grid, plane, row, column)});
    }
  }
};

inline sycl::nd_range<3> map_range(const DeviceInfo& device, const Plan& plan, int width) {
  const Grid& grid = plan.grid;
  if (!device.runs_spirv()) {
    const Index chunks = grid.planes * grid.rows * ceil_div(grid.inner, width);
    return {sycl::range<3>(1, 1, round_up(chunks, kGroupSize)), sycl::range<3>(1, 1, kGroupSize)};
  }
  // Square groups let a transposed operand use whole cache lines.
  const bool tiled = !plan.dense && grid.rows >= 16;
  const Index most = group_size(device);
  return covering(grid.planes, grid.rows, grid.inner, most, tiled ? 64 : most);
}

template <class Body>
void launch_map(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, Body body = {}) {
  launch_plan<MapKernel, Body>(queue, device, plan, map_range(device, plan, Body::kWidth), body);
}

}  // namespace sk
