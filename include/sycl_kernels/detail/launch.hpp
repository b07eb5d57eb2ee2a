// How our own kernels are launched: under a name of their architecture's, in a range that fits.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/detail/sycl.hpp>
#include <sycl_kernels/detail/types.hpp>

namespace sk {

// The package's libraries for one GPU architecture define this as its name, such as sm_70.
#ifdef SK_ARCHITECTURE
inline constexpr bool kMayRunSpirv = false;

/// The SYCL runtime finds kernels by name in the whole process, and cannot tell architectures
/// apart. So each one's kernels get types, and with that names, of their own.
namespace SK_ARCHITECTURE {
template <class Kernel>
struct Named : Kernel {};
}  // namespace SK_ARCHITECTURE
using SK_ARCHITECTURE::Named;
#else
inline constexpr bool kMayRunSpirv = true;

template <class Kernel>
using Named = Kernel;
#endif

/// Launches without asking for an event, which would cost more than the launch.
template <int Dimensions, class Kernel>
void launch(sycl::queue& queue, sycl::nd_range<Dimensions> range, const Kernel& kernel) {
  sycl::ext::oneapi::experimental::nd_launch(queue, range, Named<Kernel>{kernel});
}

/// The same for any number of groups along the last axis, where HIP counts work-items in 32 bits.
/// The kernel has a member `first_group`, and asks `group_index` or `item_index` where it is.
template <int Dimensions, class Kernel>
void launch_in_parts(sycl::queue& queue, sycl::nd_range<Dimensions> range, Kernel kernel) {
  constexpr int kLast = Dimensions - 1;
  sycl::range<Dimensions> part = range.get_global_range();
  const Index size = range.get_local_range()[kLast];
  const Index groups = part[kLast] / size, most = UINT32_MAX / size;
  for (kernel.first_group = 0; kernel.first_group < groups; kernel.first_group += most) {
    part[kLast] = std::min(most, groups - kernel.first_group) * size;
    launch(queue, sycl::nd_range(part, range.get_local_range()), kernel);
  }
}

template <int Dimensions>
SK_INLINE std::uint64_t group_index(sycl::nd_item<Dimensions> item, Index first_group) {
  return first_group + item.get_group(Dimensions - 1);
}

template <int Dimensions>
SK_INLINE std::uint64_t item_index(sycl::nd_item<Dimensions> item, Index first_group) {
  return first_group * item.get_local_range(Dimensions - 1) + item.get_global_id(Dimensions - 1);
}

/// At least `count` work-items, in groups of `group`.
inline sycl::nd_range<1> covering(Index count, Index group) {
  return {static_cast<std::size_t>(round_up(count, group)), static_cast<std::size_t>(group)};
}

}  // namespace sk
