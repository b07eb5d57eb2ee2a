// Running sums and products, and the compaction of masks. A CPU gives a segment to a work-item,
// and a GPU to a sub-group.
//
// A running sum of floats moves only in the direction of each term, and a zero leaves it as it is.
// Rounding keeps that order if every value of a block is `before + own`, and the next block's
// `before` is this one's last value. Runs and sub-groups are built so; segments are joined by
// Carry.
#include <sycl_kernels/detail/functions.hpp>

#include "ops/scan/kernels.hpp"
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

template <class T, bool kProduct>
struct Running {
  /// Unlike +0, -0 leaves every float as it is.
  SK_INLINE static T identity() { return kProduct ? convert<T>(1) : fn::negative(T{}); }
  SK_INLINE T operator()(T a, T b) const { return kProduct ? fn::multiply(a, b) : fn::add(a, b); }
};

/// Turns a segment's own running total into that of its whole line.
template <class T, bool kProduct>
class Carry {
 public:
  SK_INLINE Carry(const Scan& scan, Index outer, Index segment, Index inner) {
    const Index at = total_index(scan, outer, segment, inner);
    if (segment > 0) before_ = static_cast<const T*>(scan.carry)[at - scan.inner];
    if (segment == scan.segments() - 1) return;
    total_ = static_cast<const T*>(scan.totals)[at];
    after_ = static_cast<const T*>(scan.carry)[at];
    joins_ = fn::equal(combine_(before_, total_), after_);
  }

  SK_INLINE static Index total_index(const Scan& scan, Index outer, Index segment, Index inner) {
    return (outer * (scan.segments() - 1) + segment) * scan.inner + inner;
  }

  /// The scan of the totals may have rounded otherwise than `before + total`. Then the values are
  /// held to the side of its result on which they belong.
  SK_INLINE T operator()(T own) const {
    const T value = combine_(before_, own);
    if constexpr (Real<T>) {
      if (!joins_) return held(value, own, total_, after_, kProduct && before_ < 0);
    } else if constexpr (ComplexNumber<T> && !kProduct) {
      if (!joins_) {
        return {held(value.re, own.re, total_.re, after_.re, false),
                held(value.im, own.im, total_.im, after_.im, false)};
      }
    }
    return value;
  }

 private:
  template <Real R>
  SK_INLINE static R held(R value, R own, R total, R after, bool reversed) {
    const bool overshoots = (own < total) != reversed ? value > after : value < after;
    return own == total || overshoots ? after : value;
  }

  Running<T, kProduct> combine_;
  T before_ = combine_.identity(), total_{}, after_{};
  bool joins_ = true;
};

template <class T, bool kProduct>
struct ScanAlone {
  Scan scan;
  Index first_group = 0;

  /// Passes each running total to `visit`, and returns the last. Runs of several elements do not
  /// wait for each other's additions.
  template <int kRun>
  SK_INLINE static T sweep(const T* in, Index count, Index stride, auto visit) {
    const Running<T, kProduct> combine;
    T total = combine.identity();
    Index i = 0;
    if constexpr (kRun > 1) {
      for (; i + kRun <= count; i += kRun) {
        const T before = total;
        T run = combine.identity();
#pragma unroll
        for (Index j = 0; j < kRun; ++j) {
          run = combine(run, in[(i + j) * stride]);
          visit((i + j) * stride, total = combine(before, run));
        }
      }
    }
#pragma unroll 4
    for (; i < count; ++i) visit(i * stride, total = combine(total, in[i * stride]));
    return total;
  }

  void operator()(sycl::nd_item<3> item) const {
    // The groups are laid along the one axis that every device allows to be long.
    const Index lanes = item.get_local_range(2), tiles = ceil_div(scan.inner, lanes);
    const Index team =
        group_index(item, first_group) * item.get_local_range(1) + item.get_local_id(1);
    const Index slot = team / tiles, inner = team % tiles * lanes + item.get_local_id(2);
    const Index outer = slot / scan.segments(), segment = slot % scan.segments();
    if (outer >= scan.outer || inner >= scan.inner) return;
    const Index first = segment * scan.segment, count = std::min(scan.segment, scan.length - first);
    const Index offset = (outer * scan.length + first) * scan.inner + inner;
    const T* __restrict const in = static_cast<const T*>(scan.in) + offset;
    T* __restrict const out = scan.out ? static_cast<T*>(scan.out) + offset : nullptr;

    constexpr int kRun = Integer<T> ? 1 : 8;
    if (scan.segments() == 1) {  // in NumPy's order, and so with its result
      sweep<1>(in, count, scan.inner, [&](Index at, T total) { out[at] = total; });
    } else if (scan.out) {
      const Carry<T, kProduct> carry(scan, outer, segment, inner);
      sweep<kRun>(in, count, scan.inner, [&](Index at, T total) { out[at] = carry(total); });
    } else if (segment < scan.segments() - 1) {
      static_cast<T*>(scan.totals)[Carry<T, kProduct>::total_index(scan, outer, segment, inner)] =
          sweep<kRun>(in, count, scan.inner, [](Index, T) {});
    }
  }
};

/// Only for an inner extent of 1.
template <class T, bool kProduct>
struct ScanInGroups {
  static constexpr int kWidth = chunk_width(sizeof(T));
  Scan scan;
  Index first_group = 0;

  /// Passes each pack of running totals to `visit`. Returns the last, if the segment is whole.
  SK_INLINE T sweep(sycl::sub_group group, Index first, Index end, auto visit) const {
    const Running<T, kProduct> combine;
    const Layout<1> in = flat(static_cast<const T*>(scan.in));
    const int own = group.get_local_linear_id() * kWidth;
    const int step = group.get_max_local_range()[0] * kWidth;
    T total = combine.identity();
    auto next = chunk_of<kWidth>(in, first + own, end).template load<T>(0);
    for (Index at = first; at < end; at += step) {
      auto values = next;
      next = chunk_of<kWidth>(in, at + step + own, end).template load<T>(0);
      values = each([&](T x) { return combine(total, x); }, scan_sub_group(group, values, combine));
      visit(at + own, values);
      total = from_last(group, values.at[kWidth - 1]);
    }
    return total;
  }

  SK_WIDE_SUB_GROUPS void operator()(sycl::nd_item<1> item) const {
    const sycl::sub_group group = item.get_sub_group();
    const Index slot = sub_group_index(item, first_group);
    const Index outer = slot / scan.segments(), segment = slot % scan.segments();
    if (outer >= scan.outer) return;
    const Index first = outer * scan.length + segment * scan.segment;
    const Index end = std::min(first + scan.segment, (outer + 1) * scan.length);

    if (scan.out) {
      const Carry<T, kProduct> carry(scan, outer, segment, 0);
      const Layout<1> out = flat(static_cast<T*>(scan.out));
      sweep(group, first, end, [&](Index at, const Pack<T, kWidth>& totals) SK_INLINE_LAMBDA {
        chunk_of<kWidth>(out, at, end).store(0, each(carry, totals));
      });
    } else if (segment < scan.segments() - 1) {
      const T total = sweep(group, first, end, [](Index, const Pack<T, kWidth>&) {});
      const Index at = Carry<T, kProduct>::total_index(scan, outer, segment, 0);
      if (group.leader()) static_cast<T*>(scan.totals)[at] = total;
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
  Index first_group = 0;

  SK_WIDE_SUB_GROUPS void operator()(sycl::nd_item<1> item) const {
    const sycl::sub_group group = item.get_sub_group();
    const Index segment = sub_group_index(item, first_group), first = segment * job.segment;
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
      const int through = running_sum(group, count);
      Index slot = total + through - count;
#pragma unroll
      for (int i = 0; i < kWidth; ++i) {
        if (flags.at[i]) job.positions[slot++] = at + own + i;
      }
      total += from_last(group, through);
    }
    if (job.positions) return;
    total = from_last(group, running_sum(group, total));
    if (own == 0) job.counts[segment] = total;
  }
};

/// Enough for `count` sub-groups of either size.
static sycl::nd_range<1> for_sub_groups(Index count) {
  return covering(count * 2 * kMinSubGroupSize, kGroupSize);
}

template <class T, bool kProduct>
void launch_scan(sycl::queue& queue, const DeviceInfo& device, const Scan& scan) {
  const Index slots = scan.outer * scan.segments();
  if (scan.in_groups) {
    return launch_in_parts(queue, for_sub_groups(slots), ScanInGroups<T, kProduct>{scan});
  }
  const Index lanes = std::min<Index>(scan.inner, device.is_cpu ? 1024 : kGroupSize);
  const Index teams = device.is_cpu ? 1 : kGroupSize / lanes;
  const Index groups = ceil_div(slots * ceil_div(scan.inner, lanes), teams);
  const sycl::range<3> all(1, teams, groups * lanes), group(1, teams, lanes);
  launch_in_parts(queue, sycl::nd_range(all, group), ScanAlone<T, kProduct>{scan});
}

void sk_scan(sycl::queue& queue, const DeviceInfo& device, const Scan& scan, DType accumulator) {
  dispatch_dtype(is_integer(accumulator) ? DType::int64 : accumulator, [&]<DType type>() {
    if constexpr (type == DType::int64 || type >= DType::float32) {
      if (scan.product) return launch_scan<Element<type>, true>(queue, device, scan);
      launch_scan<Element<type>, false>(queue, device, scan);
    }
  });
}

void sk_compact(sycl::queue& queue, const Compaction& job) {
  const Index segments = ceil_div(job.length, job.segment);
  if (job.in_groups) return launch_in_parts(queue, for_sub_groups(segments), CompactInGroups{job});
  launch(queue, covering(segments, 1), CompactAlone{job});
}

}  // namespace sk
