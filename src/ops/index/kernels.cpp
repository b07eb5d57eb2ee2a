// Kernels that read or write where an index array says.
#include <sycl_kernels/detail/map.hpp>

#include "ops/index/kernels.hpp"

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
  static constexpr int kOperands = 4, kWidth = chunk_width(sizeof(T), 4);

  template <class Cursor>
  SK_INLINE void operator()(const Cursor& cursor) const {
    const auto offsets = cursor.template load<Index>(0);
    const auto values = cursor.template load<T>(1);
    const auto skipped = cursor.template load<bool>(3);
#pragma unroll
    for (int i = 0; i < Cursor::kWidth; ++i) {
      if (!cursor.holds(i) || skipped.at[i]) continue;
      *displaced<T>(cursor, 2, i, offsets.at[i]) = values.at[i];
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

SK_INLINE std::uint64_t place_of(const Repeats& job, Index offset) {
  return (offset - job.lowest) >> job.size_bits;
}

struct FindRepeatsAlone {
  Repeats job;

  [[sycl::reqd_work_group_size(1)]] void operator()(sycl::nd_item<1>) const {
    const Repeats copy = job;  // which the stores below cannot be taken to change
    // Ascending offsets are common, and would each wait for the last one's word.
    const Index* const end = copy.offsets + copy.count;
    if (std::adjacent_find(copy.offsets, end, std::greater_equal()) == end) return;
    auto* const seen = static_cast<std::uint64_t*>(copy.table);
    for (Index i = copy.count - 1; i >= 0; --i) {
      const std::uint64_t place = place_of(copy, copy.offsets[i]), word = seen[place / 64];
      copy.superseded[i] = word >> place % 64 & 1;
      seen[place / 64] = word | std::uint64_t{1} << place % 64;
    }
  }
};

/// Whenever two positions meet in a slot, the earlier one leaves and is marked. So all but the last
/// are marked, in whatever order they come.
template <class Slot>
struct FindRepeats {
  Repeats job;
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    // The last positions start first, so that most others lose without writing to the table.
    const Index position = job.count - 1 - item_index(item, first_group);
    if (position < 0) return;
    const Index offset = job.offsets[position];
    const Slot own = position + 1;
    const bool hashed = job.method == Repeats::hashed;
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::uint64_t slot = place_of(job, offset);
    if (hashed) slot = slot * kGoldenRatio >> (64 - sycl::ctz(job.slots));

    for (;; slot = (slot + 1) & (job.slots - 1)) {
      const sycl::atomic_ref<Slot, sycl::memory_order::relaxed, sycl::memory_scope::device,
                             sycl::access::address_space::global_space>
          holder(static_cast<Slot*>(job.table)[slot]);
      Slot rival = holder.load();
      if (rival == 0 && holder.compare_exchange_strong(rival, own)) return;
      if (hashed && job.offsets[rival - 1] != offset) continue;
      if (rival < own) rival = holder.fetch_max(own);
      job.superseded[(rival < own ? rival : own) - 1] = true;
      return;
    }
  }
};

void sk_gather(sycl::queue& queue, const DeviceInfo& device, const Plan& plan,
               const IndexedAxis& axis, int size) {
  dispatch_size(size, [&]<class T>() { launch_map(queue, device, plan, Gather<T>{axis}); });
}

void sk_scatter(sycl::queue& queue, const DeviceInfo& device, const Plan& plan, int size) {
  dispatch_size(size, [&]<class T>() { launch_map(queue, device, plan, Scatter<T>{}); });
}

void sk_locate(sycl::queue& queue, const DeviceInfo& device, const Plan& plan,
               const IndexedAxis& axis) {
  launch_map(queue, device, plan, Locate{axis});
}

void sk_find_repeats(sycl::queue& queue, const DeviceInfo& device, const Repeats& job) {
  if (job.method == Repeats::bitmap) return launch(queue, covering(1, 1), FindRepeatsAlone{job});
  const sycl::nd_range<1> range = covering(job.count, std::min(job.count, group_size(device)));
  if (job.slot_size() == 4) return launch_in_parts(queue, range, FindRepeats<std::uint32_t>{job});
  launch_in_parts(queue, range, FindRepeats<std::uint64_t>{job});
}

}  // namespace sk
