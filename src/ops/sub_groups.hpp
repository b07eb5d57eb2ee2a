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

/// The running combination over the sub-group, this work-item's value included.
template <class T, class Combine>
SK_INLINE T scan_sub_group(sycl::sub_group group, T value, Combine combine) {
  for (unsigned distance = 1; distance < group.get_max_local_range()[0]; distance *= 2) {
    const T before = sycl::shift_group_right(group, value, distance);
    if (group.get_local_linear_id() >= distance) value = combine(before, value);
  }
  return value;
}

template <class T>
SK_INLINE T from_last(sycl::sub_group group, T value) {
  return sycl::select_from_group(group, value, group.get_max_local_range()[0] - 1);
}

/// Counts across the whole range.
SK_INLINE Index sub_group_index(sycl::nd_item<1> item) {
  const sycl::sub_group group = item.get_sub_group();
  return item.get_group(0) * group.get_group_linear_range() + group.get_group_linear_id();
}

}  // namespace sk
