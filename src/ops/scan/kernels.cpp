// Running sums and products, and the compaction of masks. A CPU gives a segment to a work-item,
// and a GPU to a sub-group.
#include <sycl_kernels/detail/functions.hpp>

#include "ops/entries.hpp"
#include "ops/sub_groups.hpp"

namespace sk {

/// A contiguous array, for a ChunkCursor to move whole packs of.
template <class T>
SK_INLINE Layout<1> flat(const T* data) {
  Layout<1> layout;
  layout.operands[0] = {reinterpret_cast<char*>(const_cast<T*>(data)), sizeof(T)};
  return layout;
}

template <int Width>
SK_INLINE ChunkCursor<1, Width> chunk_of(const Layout<1>& layout, Index at, Index end) {
  return {layout, 0, 0, at, int(std::clamp<Index>(end - at, 0, Width))};
}

template <class T>
struct ScanKernel {
  Scan scan;

  SK_INLINE Index segments() const { return ceil_div(scan.length, scan.segment); }
  SK_INLINE T identity() const { return convert<T>(scan.product ? 1 : 0); }
  SK_INLINE T combine(T a, T b) const { return scan.product ? fn::multiply(a, b) : fn::add(a, b); }
  SK_INLINE T carry_into(Index outer, Index segment, Index inner) const {
    const Index at = (outer * (segments() - 1) + segment - 1) * scan.inner + inner;
    return segment == 0 ? identity() : static_cast<const T*>(scan.carry)[at];
  }
};

template <class T>
struct ScanAlone : ScanKernel<T> {
  void operator()(sycl::nd_item<3> item) const {
    const Scan& scan = this->scan;
    // The groups are laid along the one axis that every device allows to be long.
    const Index lanes = item.get_local_range(2), tiles = ceil_div(scan.inner, lanes);
    const Index team = item.get_group(2) * item.get_local_range(1) + item.get_local_id(1);
    const Index slot = team / tiles, inner = team % tiles * lanes + item.get_local_id(2);
    const Index outer = slot / this->segments(), segment = slot % this->segments();
    if (outer >= scan.outer || inner >= scan.inner) return;
    const Index first = segment * scan.segment, count = std::min(scan.segment, scan.length - first);
    const Index offset = (outer * scan.length + first) * scan.inner + inner;
    const T* __restrict const in = static_cast<const T*>(scan.in) + offset;
    T* __restrict const out = static_cast<T*>(scan.out) + offset;
    T total = this->carry_into(outer, segment, inner);
#pragma unroll 4
    for (Index i = 0; i < count; ++i) {
      total = this->combine(total, in[i * scan.inner]);
      out[i * scan.inner] = total;
    }
  }
};

/// Only for an inner extent of 1.
template <class T>
struct ScanInGroups : ScanKernel<T> {
  static constexpr int kWidth = chunk_width(sizeof(T));

  SK_WIDE_SUB_GROUPS void operator()(sycl::nd_item<1> item) const {
    const Scan& scan = this->scan;
    const sycl::sub_group group = item.get_sub_group();
    const Index slot = sub_group_index(item);
    const Index outer = slot / this->segments(), segment = slot % this->segments();
    if (outer >= scan.outer) return;
    const Index first = outer * scan.length + segment * scan.segment;
    const Index end = std::min(first + scan.segment, (outer + 1) * scan.length);
    const Layout<1> in = flat(static_cast<const T*>(scan.in)),
                    out = flat(static_cast<T*>(scan.out));
    const auto combine = [this](T a, T b) { return this->combine(a, b); };
    const int own = group.get_local_linear_id() * kWidth;
    const int step = group.get_max_local_range()[0] * kWidth;

    T carry = this->carry_into(outer, segment, 0);
    auto next = chunk_of<kWidth>(in, first + own, end).template load<T>(0);
    for (Index at = first; at < end; at += step) {
      auto values = next;
      next = chunk_of<kWidth>(in, at + step + own, end).template load<T>(0);
#pragma unroll
      for (int i = 1; i < kWidth; ++i) values.at[i] = combine(values.at[i - 1], values.at[i]);
      const T through = combine(carry, scan_sub_group(group, values.at[kWidth - 1], combine));
      const T shifted = sycl::shift_group_right(group, through);
      const T before = own == 0 ? carry : shifted;
      chunk_of<kWidth>(out, at + own, end)
          .store(0, each([&](T x) { return combine(before, x); }, values));
      carry = from_last(group, through);
    }
  }
};

struct CompactAlone {
  Compaction job;

  [[sycl::reqd_work_group_size(1)]] void operator()(sycl::nd_item<1> item) const {
    const Index segment = item.get_group(0), first = segment * job.segment;
    const int length = std::min(job.segment, job.length - first);
    const auto* const mask = reinterpret_cast<const std::uint8_t*>(job.mask) + first;
    if (!job.positions) {
      int count = 0;
      for (int i = 0; i < length; ++i) count += mask[i] != 0;
      job.counts[segment] = count;
      return;
    }
    // Every position is written and only the true ones kept, which spares a mispredicted branch.
    const Index end = job.counts[segment];
    for (Index at = segment ? job.counts[segment - 1] : 0, i = 0; at < end; ++i) {
      job.positions[at] = first + i;
      at += mask[i] != 0;
    }
  }
};

struct CompactInGroups {
  static constexpr int kWidth = 4;
  Compaction job;

  SK_WIDE_SUB_GROUPS void operator()(sycl::nd_item<1> item) const {
    const sycl::sub_group group = item.get_sub_group();
    const Index segment = sub_group_index(item), first = segment * job.segment;
    if (first >= job.length) return;
    const Index end = std::min(first + job.segment, job.length);
    const Layout<1> mask = flat(job.mask);
    const int own = group.get_local_linear_id() * kWidth;

    Index total = job.positions && segment ? job.counts[segment - 1] : 0;
    for (Index at = first; at < end; at += group.get_max_local_range()[0] * kWidth) {
      const auto flags = chunk_of<kWidth>(mask, at + own, end).load<std::uint8_t>(0);
      int count = 0;
#pragma unroll
      for (int i = 0; i < kWidth; ++i) count += flags.at[i] != 0;
      if (!job.positions) {
        total += count;
        continue;
      }
      const int through = scan_sub_group(group, count, std::plus());
      Index slot = total + through - count;
#pragma unroll
      for (int i = 0; i < kWidth; ++i) {
        if (flags.at[i]) job.positions[slot++] = at + own + i;
      }
      total += from_last(group, through);
    }
    if (job.positions) return;
    total = from_last(group, scan_sub_group(group, total, std::plus()));
    if (own == 0) job.counts[segment] = total;
  }
};

/// Enough for `count` sub-groups of either size.
static sycl::nd_range<1> for_sub_groups(Index count) {
  return covering(count * 2 * kMinSubGroupSize, kGroupSize);
}

void sk_scan(sycl::queue& queue, const DeviceInfo& device, const Scan& scan, DType accumulator) {
  dispatch_dtype(is_integer(accumulator) ? DType::int64 : accumulator, [&]<DType type>() {
    if constexpr (type == accumulator_of(type) && type != DType::uint64) {
      const Index slots = scan.outer * ceil_div(scan.length, scan.segment);
      if (scan.in_groups) {
        return launch(queue, for_sub_groups(slots), ScanInGroups<Element<type>>{{scan}});
      }
      const Index lanes = std::min<Index>(scan.inner, device.is_cpu ? 1024 : kGroupSize);
      const Index teams = device.is_cpu ? 1 : kGroupSize / lanes;
      const Index groups = ceil_div(slots * ceil_div(scan.inner, lanes), teams);
      launch(
          queue,
          sycl::nd_range(sycl::range<3>(1, teams, groups * lanes), sycl::range<3>(1, teams, lanes)),
          ScanAlone<Element<type>>{{scan}});
    }
  });
}

void sk_compact(sycl::queue& queue, const Compaction& job) {
  const Index segments = ceil_div(job.length, job.segment);
  if (job.in_groups) return launch(queue, for_sub_groups(segments), CompactInGroups{job});
  launch(queue, covering(segments, 1), CompactAlone{job});
}

}  // namespace sk
