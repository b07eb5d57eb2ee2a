// Kernels that move, convert and generate elements.
#include <sycl_kernels/detail/map.hpp>

#include "ops/copy/kernels.hpp"

namespace sk {

template <class T>
struct Copy {
  static constexpr int kOperands = 2, kWidth = chunk_width(sizeof(T), 16);
  SK_INLINE void operator()(const auto& cursor) const {
    cursor.store(1, cursor.template load<T>(0));
  }
};

/// Double sources have a kernel of their own, so that the other runs on devices without doubles.
template <class To, bool kFromDouble>
struct Convert {
  static constexpr int kOperands = 2, kWidth = chunk_width(sizeof(To), 4);
  DType from;

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    Pack<To, Cursor::kWidth> out{};
    dispatch_dtype(from, [&]<DType type>() SK_INLINE_LAMBDA {
      if constexpr (needs_float64(type) == kFromDouble) {
        out = convert_each<To>(cursor.template load<Element<type>>(0));
      }
    });
    cursor.store(1, out);
  }
};

template <class Out, class Step>
struct RampBody {
  static constexpr int kOperands = 1, kWidth = chunk_width(sizeof(Out));
  Step start, step;

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    Pack<Out, Cursor::kWidth> out;
#pragma unroll
    for (int i = 0; i < Cursor::kWidth; ++i) out.at[i] = start + step * (cursor.position.inner + i);
    cursor.store(0, out);
  }
};

/// A tile passes through local memory, so that reads and writes both run along memory.
template <class T>
struct Transpose {
  static constexpr int kTile = sizeof(T) <= 4 ? 64 : 32;
  static constexpr int kLinesAtOnce = kGroupSize / kTile;
  Layout<2> layout;
  Index first_group = 0;

  static Index tiles(Index extent) { return ceil_div(extent, kTile); }

  void operator()(sycl::nd_item<1> item) const {
    const Grid& grid = layout.grid;
    const Operand &source = layout.operands[0], &target = layout.operands[1];
    auto& tile =
        *sycl::ext::oneapi::group_local_memory_for_overwrite<T[kTile][kTile + 1]>(item.get_group());
    const std::uint64_t group = group_index(item, first_group), band = group / tiles(grid.inner);
    const std::uint64_t plane = band / tiles(grid.rows);
    const Index row = (band - plane * tiles(grid.rows)) * kTile;
    const Index column = (group - band * tiles(grid.inner)) * kTile;
    const int height = std::min<Index>(grid.rows - row, kTile);
    const int width = std::min<Index>(grid.inner - column, kTile);
    const int x = item.get_local_id(0) % kTile, y = item.get_local_id(0) / kTile;
    const Position corner(grid, plane, row, column);

    // Past the edge the last element is read again, so that no branch holds the loads apart.
    char* const in = corner.row_of(source) + column * source.inner;
#pragma unroll
    for (int line = 0; line < kTile; line += kLinesAtOnce) {
      char* const from = in + std::min(y + line, width - 1) * source.inner;
      tile[y + line][x] = global<T>(from)[std::min(x, height - 1)];
    }
    sycl::group_barrier(item.get_group());
    char* const out = corner.row_of(target) + y * target.outer[0];
#pragma unroll
    for (int line = 0; line < kTile; line += kLinesAtOnce) {
      if (x < width && y + line < height) {
        global<T>(out + line * target.outer[0])[column + x] = tile[x][y + line];
      }
    }
  }
};

void sk_copy(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, int size) {
  dispatch_size(size, [&]<class T>() { launch_map(queue, device, plan, Copy<T>{}); });
}

void sk_convert(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, DType from,
                DType to) {
  dispatch_dtype(to, [&]<DType type>() {
    if (needs_float64(from)) {
      launch_map(queue, device, plan, Convert<Element<type>, true>{from});
    } else {
      launch_map(queue, device, plan, Convert<Element<type>, false>{from});
    }
  });
}

void sk_transpose(sycl::queue& queue, const Plan& plan, int size) {
  dispatch_size(size, [&]<class T>() {
    const Grid& grid = plan.grid;
    const Index tiles = Transpose<T>::tiles(grid.rows) * Transpose<T>::tiles(grid.inner);
    launch_in_parts(queue, covering(grid.planes * tiles * kGroupSize, kGroupSize),
                    Transpose<T>{plan.fixed<2>()});
  });
}

void sk_ramp(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, const Ramp& ramp,
             DType type) {
  if (is_integer(type)) {
    dispatch_size<8>(size_of(type), [&]<class T>() {
      launch_map(queue, device, plan, RampBody<T, T>{T(ramp.integer_start), T(ramp.integer_step)});
    });
  } else if (type == DType::float64) {
    launch_map(queue, device, plan, RampBody<double, double>{ramp.start, ramp.step});
  } else if (device.has_float64) {
    launch_map(queue, device, plan, RampBody<float, double>{ramp.start, ramp.step});
  } else {
    launch_map(queue, device, plan, RampBody<float, float>{float(ramp.start), float(ramp.step)});
  }
}

}  // namespace sk
