// For kernels whose sub-groups cooperate.
#pragma once

#include <sycl_kernels/detail/cursor.hpp>
// This one needs the above.
#include <sycl/ext/oneapi/sub_group_mask.hpp>

// NVIDIA's sub-groups have 32 work-items and AMD's 32 or 64. SPIR-V devices are asked for 32.
#ifdef __SPIR__
#define SK_WIDE_SUB_GROUPS [[sycl::reqd_sub_group_size(32)]]
#else
#define SK_WIDE_SUB_GROUPS
#endif

namespace sk {

inline constexpr int kMinSubGroupSize = 32;

/// The running combination over the packs of a sub-group, by Sklansky's method: in each round, a
/// block's second half takes in the last value of its first. As all of that half take in the same
/// value, rounding cannot put them out of order.
template <class T, int Width, class Combine>
SK_INLINE Pack<T, Width> scan_sub_group(sycl::sub_group group, Pack<T, Width> values,
                                        Combine combine) {
#pragma unroll
  for (int i = 1; i < Width; ++i) values.at[i] = combine(values.at[i - 1], values.at[i]);
  const unsigned lane = group.get_local_linear_id();
  for (unsigned half = 1; half < group.get_max_local_range()[0]; half *= 2) {
    const T before =
        sycl::select_from_group(group, values.at[Width - 1], (lane ^ half) | (half - 1));
    if (lane & half) values = each([&](T x) { return combine(before, x); }, values);
  }
  return values;
}

template <class T>
SK_INLINE T running_sum(sycl::sub_group group, T value) {
  return scan_sub_group(group, Pack<T, 1>{value}, std::plus()).at[0];
}

template <class T>
SK_INLINE T from_last(sycl::sub_group group, T value) {
  return sycl::select_from_group(group, value, group.get_max_local_range()[0] - 1);
}

/// Counts across the whole range.
SK_INLINE Index sub_group_index(sycl::nd_item<1> item, Index first_group) {
  const sycl::sub_group group = item.get_sub_group();
  return group_index(item, first_group) * group.get_group_linear_range() +
         group.get_group_linear_id();
}

}  // namespace sk
