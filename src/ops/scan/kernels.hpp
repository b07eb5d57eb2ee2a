// What the library "scan" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/dtype.hpp>

namespace sk {

/// A running sum or product along the middle axis of a contiguous array, a segment at a time.
/// Without `out`, it only writes `totals`.
struct Scan {
  const void* in = nullptr;
  void* out = nullptr;
  void* totals = nullptr;       // of each segment but the last
  const void* carry = nullptr;  // the running total of those
  Index outer = 0, length = 0, inner = 0, segment = 0;
  bool product = false;
  bool in_groups = false;

  constexpr Index segments() const { return ceil_div(length, segment); }
};

/// Counts the true elements of each segment of a mask; or, given `positions` and the running sum
/// of those counts, writes where they are.
struct Compaction {
  const bool* mask = nullptr;
  Index length = 0, segment = 0;
  Index* counts = nullptr;
  Index* positions = nullptr;
  bool in_groups = false;
};

extern "C" {
void sk_scan(sycl::queue&, const DeviceInfo&, const Scan&, DType accumulator);
void sk_compact(sycl::queue&, const Compaction&);
}

}  // namespace sk
