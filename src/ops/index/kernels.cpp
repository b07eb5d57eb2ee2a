// Kernels that read or write where an index array says.
#include <sycl_kernels/detail/map.hpp>

#include "ops/entries.hpp"

namespace sk {

/// The byte offsets of the indices in operand 0. A bad index is reported and gets offset 0.
template <class Cursor>
SK_INLINE auto offsets_at(const Cursor& cursor, const IndexedAxis& axis) {
  const auto indices = cursor.template load<Index>(0);
  auto offsets = indices;
  if (axis.extent == kOffsets) return offsets;
#pragma unroll
  for (int i = 0; i < Cursor::kWidth; ++i) {
    const Index index = indices.at[i] + (indices.at[i] < 0 ? axis.extent : 0);
    const bool valid = static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(axis.extent);
    offsets.at[i] = valid ? index * axis.stride : 0;
    if (!valid && cursor.holds(i)) {
      axis.fault[0] = axis.token;
      axis.fault[1] = indices.at[i];
    }
  }
  return offsets;
}

template <class T>
SK_INLINE T* displaced(const auto& cursor, int which, int i, Index offset) {
  const Operand& operand = cursor.layout.operands[which];
  const Index along = (cursor.position.inner + i) * operand.inner;
  return global<T>(cursor.position.row_of(operand) + along + offset);
}

template <class T>
struct Gather {
  static constexpr int kOperands = 3, kWidth = chunk_width(sizeof(T), 4);
  IndexedAxis axis;

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    const auto offsets = offsets_at(cursor, axis);
    Pack<T, Cursor::kWidth> values{};
#pragma unroll
    for (int i = 0; i < Cursor::kWidth; ++i) {
      if (cursor.holds(i)) values.at[i] = *displaced<T>(cursor, 1, i, offsets.at[i]);
    }
    cursor.store(2, values);
  }
};

template <class T>
struct Scatter {
  static constexpr int kOperands = 3, kWidth = chunk_width(sizeof(T), 4);
  IndexedAxis axis;

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    const auto offsets = offsets_at(cursor, axis);
    const auto values = cursor.template load<T>(1);
#pragma unroll
    for (int i = 0; i < Cursor::kWidth; ++i) {
      if (cursor.holds(i)) *displaced<T>(cursor, 2, i, offsets.at[i]) = values.at[i];
    }
  }
};

struct Locate {
  static constexpr int kOperands = 3, kWidth = chunk_width(sizeof(Index));
  IndexedAxis axis;
  SK_INLINE void operator()(const auto& cursor) const {
    cursor.store(2, each(std::plus(), offsets_at(cursor, axis), cursor.template load<Index>(1)));
  }
};

template <class Key>
struct Search {
  static constexpr int kOperands = 2, kWidth = 1;
  const Key* sorted;
  Index length;
  Ordering ordering;
  bool right;

  SK_INLINE void operator()(const auto& cursor) const {
    const Key wanted = ordering.key(cursor.template load<Key>(0).at[0]);
    // Every work-item takes the same number of steps, so neighbours stay in lockstep.
    Index low = 0;
    for (Index span = length; span > 0; span /= 2) {
      const Key key = ordering.key(sorted[low + span / 2]);
      if ((key < wanted) | (right & (key == wanted))) low += span - span / 2;
    }
    cursor.store(1, Pack<Index, 1>{low});
  }
};

void sk_gather(sycl::queue& queue, const DeviceInfo& device, const Plan& plan,
               const IndexedAxis& axis, int size) {
  dispatch_size(size, [&]<class T>() { launch_map(queue, device, plan, Gather<T>{axis}); });
}

void sk_scatter(sycl::queue& queue, const DeviceInfo& device, const Plan& plan,
                const IndexedAxis& axis, int size) {
  dispatch_size(size, [&]<class T>() { launch_map(queue, device, plan, Scatter<T>{axis}); });
}

void sk_locate(sycl::queue& queue, const DeviceInfo& device, const Plan& plan,
               const IndexedAxis& axis) {
  launch_map(queue, device, plan, Locate{axis});
}

void sk_search(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, const void* sorted,
               Index length, const Ordering& ordering, bool right, int size) {
  dispatch_size<8>(size, [&]<class Key>() {
    launch_map(queue, device, plan,
               Search<Key>{static_cast<const Key*>(sorted), length, ordering, right});
  });
}

}  // namespace sk
