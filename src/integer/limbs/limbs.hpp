// The portable kernels on either side of an int8 product: libsk_limbs.so.
#pragma once

#include <bit>
#include <sycl_kernels/device_info.hpp>

#include "integer/product.hpp"

namespace sk::exact {

/// An operand as signed bytes. Its depth is cut into chunks, each one level of kChunk words in
/// an order of our own, which does no harm since both operands share it. Strides are in bytes.
struct Limbs {
  static constexpr int kChunk = 16;

  std::int8_t* data = nullptr;
  int count = 1;            // limbs a word
  std::int64_t chunks = 0;  // those past the operand's depth are zero
  int tile_rows = 1;        // a power of two, unless one tile holds all the rows
  std::int64_t tile_stride = 0;
  std::int64_t row_stride = 0;
  std::int64_t chunk_stride = 0;
  std::int64_t limb_stride = 0;
  std::int64_t lowest_limb = 0;  // its offset, if that stride is negative

  constexpr std::int8_t* row(int index) const {
    const int shift = std::bit_width(unsigned(tile_rows - 1));
    return data + lowest_limb + (index >> shift) * tile_stride +
           (index & ((1 << shift) - 1)) * row_stride;
  }
};

/// The products of one limb of the left operand with the right one's lowest `count` limbs.
struct LimbSums {
  const std::int32_t* data;
  int left_limb;
  int count;
  std::int64_t row_stride;
  std::int64_t limb_stride;
};

}  // namespace sk::exact

extern "C" {

/// Fills `limbs`. To save a launch, also gives `target` its initial values, if it has rows.
void sk_split_limbs(sycl::queue& queue, const sk::exact::Operand& source,
                    const sk::exact::Limbs& limbs, const sk::exact::Target& target);
/// Undoes the split of `source`, into a contiguous (words, levels, rows) array.
void sk_join_limbs(sycl::queue& queue, const sk::exact::Operand& source,
                   const sk::exact::Limbs& limbs, void* out);
void sk_add_limb_sums(sycl::queue& queue, const sk::exact::LimbSums& sums,
                      const sk::exact::Target& target);
/// Writes the digits of a one-row `source` to a contiguous (words, levels) array of its size.
void sk_decompose(sycl::queue& queue, const sk::exact::Operand& source, void* out);
}
