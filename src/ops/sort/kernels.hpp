// What the library "sort" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/detail/ordering.hpp>

namespace sk {

/// One step in sorting contiguous rows. Positions are tracked if `out_positions` is set, and start
/// as 0, 1, 2, ... if `positions` is not.
struct SortPass {
  enum Step : std::uint8_t { whole_rows, count, scatter };
  const void* keys = nullptr;
  const Index* positions = nullptr;
  void* out_keys = nullptr;
  Index* out_positions = nullptr;
  Index* counts = nullptr;  // by row, digit and tile; `scatter` wants each row's running sum
  Index rows = 0, length = 0, tile = 0;
  int shift = 0;
  Ordering ordering = {};
  Step step = {};
  bool in_groups = false;
};
inline constexpr int kDigitValues = 256;
/// The longest rows that `whole_rows` sorts in one step, in groups and otherwise.
inline constexpr int kGroupTile = 16 * kGroupSize, kRankedRow = 48;

extern "C" {
void sk_sort(sycl::queue&, const SortPass&, int size);
void sk_search(sycl::queue&, const DeviceInfo&, const Plan&, const void* sorted, Index length,
               const Ordering&, bool right, int size);
}

}  // namespace sk
