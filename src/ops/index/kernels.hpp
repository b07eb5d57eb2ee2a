// What the library "index" exports. The host has checked every argument.
#pragma once

#include <sycl_kernels/detail/layout.hpp>

namespace sk {

/// An axis that an index array selects along. An index outside it is skipped, and reported by
/// writing `token` and the index to `fault`.
struct IndexedAxis {
  Index extent = 0;  // kOffsets if the indices are byte offsets, already checked
  Index stride = 0;
  Index* fault = nullptr;
  Index token = 0;
};
inline constexpr Index kOffsets = -1;

/// Sets `superseded[i]` where `offsets[i]` occurs again later. It and `table` start as zeros.
struct Repeats {
  enum Method : std::uint8_t {
    bitmap,  // one work-item goes backwards, with a bit for each place
    direct,  // a slot for each place holds the last position so far, counted from 1
    hashed,  // the same, with places hashed to a power of two of slots
  };
  const Index* offsets = nullptr;
  Index count = 0;
  /// An offset's place is `(offset - lowest) >> size_bits`.
  Index lowest = 0;
  int size_bits = 0;
  bool* superseded = nullptr;
  void* table = nullptr;
  Index slots = 0;
  Method method = {};

  constexpr int slot_size() const { return method == bitmap || count > UINT32_MAX ? 8 : 4; }
};

extern "C" {
/// The operands are the indices, the source and the target.
void sk_gather(sycl::queue&, const DeviceInfo&, const Plan&, const IndexedAxis&, int size);
/// The operands are byte offsets, the source, the target, and whether to skip each element.
void sk_scatter(sycl::queue&, const DeviceInfo&, const Plan&, int size);
/// As `sk_gather`, but adds each index's byte offset to the source.
void sk_locate(sycl::queue&, const DeviceInfo&, const Plan&, const IndexedAxis&);
void sk_find_repeats(sycl::queue&, const DeviceInfo&, const Repeats&);
}

}  // namespace sk
