// What the kernel libraries export. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/function_table.hpp>
#include <sycl_kernels/detail/layout.hpp>
#include <sycl_kernels/detail/ordering.hpp>

namespace sk {

enum class Reduction : std::uint8_t {
  sum,
  prod,
  squared_deviation,  // the sum of (first - second)^2
  any,
  all,
  max,
  min,
  argmax,
  argmin,
  best_position,  // the later passes of argmax and argmin, over keys and positions
};

/// The type of a sum of `type`.
constexpr DType accumulator_of(DType type) {
  if (kind_of(type) == Kind::unsigned_integer) return DType::uint64;
  if (!is_inexact(type)) return DType::int64;
  return type == DType::float16 ? DType::float32 : type;
}

constexpr int reduce_width(int element_size) { return chunk_width(element_size, 4); }

/// The commonest mixtures of types have kernels that convert as they load. Others take a pass.
constexpr bool converts_on_load(Family family, DType from, DType to) {
  using enum DType;
  const bool is_common = from == bool_ || from == uint8 || from == int32 || from == int64;
  if (family != Family::arithmetic && family != Family::comparison) return false;
  if (to == float32) return from == bool_ || from == uint8 || from == to;
  return (to == int64 && is_common) ||
         (to == float64 && (is_common || from == float32 || from == to));
}

/// `start + step * i`, in wrapping 64-bit integers or in floats.
struct Ramp {
  std::uint64_t integer_start, integer_step;
  double start, step;
};

/// An axis that an index array selects along. An index outside it is skipped, and reported by
/// writing `token` and the index to `fault`.
struct IndexedAxis {
  Index extent = 0;  // kOffsets if the indices are byte offsets, already checked
  Index stride = 0;
  Index* fault = nullptr;
  Index token = 0;
};
inline constexpr Index kOffsets = -1;

/// A running sum or product along the middle axis of a contiguous array, a segment at a time.
struct Scan {
  const void* in = nullptr;
  void* out = nullptr;
  const void* carry = nullptr;  // the running total at the end of each segment but the last
  Index outer = 0, length = 0, inner = 0, segment = 0;
  bool product = false;
  bool in_groups = false;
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
// "arithmetic", "comparison" and "transcendental" each have the functions of some families.
/// `sources`, unless null, has the types of two operands that `converts_on_load`.
void sk_apply(sycl::queue&, const DeviceInfo&, const Plan&, Function, DType, const DType* sources);

// "copy"
void sk_copy(sycl::queue&, const DeviceInfo&, const Plan&, int size);
void sk_convert(sycl::queue&, const DeviceInfo&, const Plan&, DType from, DType to);
/// For a source that is contiguous along the rows, and a target contiguous along the inner axis.
void sk_transpose(sycl::queue&, const Plan&, int size);
/// Integers, float32 or float64.
void sk_ramp(sycl::queue&, const DeviceInfo&, const Plan&, const Ramp&, DType);

// "reduce"
void sk_reduce(sycl::queue&, const DeviceInfo&, const Plan&, const Fold&, Reduction, DType);

// "index". The operands are the indices, then the source, then the target.
void sk_gather(sycl::queue&, const DeviceInfo&, const Plan&, const IndexedAxis&, int size);
void sk_scatter(sycl::queue&, const DeviceInfo&, const Plan&, const IndexedAxis&, int size);
/// Adds each index's byte offset to the source.
void sk_locate(sycl::queue&, const DeviceInfo&, const Plan&, const IndexedAxis&);
void sk_search(sycl::queue&, const DeviceInfo&, const Plan&, const void* sorted, Index length,
               const Ordering&, bool right, int size);

// "scan"
void sk_scan(sycl::queue&, const DeviceInfo&, const Scan&, DType accumulator);
void sk_compact(sycl::queue&, const Compaction&);

// "sort"
void sk_sort(sycl::queue&, const SortPass&, int size);
}

}  // namespace sk
