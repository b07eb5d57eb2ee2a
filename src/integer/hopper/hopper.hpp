// The fused product on the tensor cores of sm_90: libsk_hopper.so.
#pragma once

#include "integer/limbs/limbs.hpp"

namespace sk::exact::hopper {

/// A tile of the left operand has at most this many rows.
inline constexpr int kTileRows = 128;
/// A tile of the right operand has this many rows, counting each limb's apart.
inline constexpr int kTileWidth = 256;
/// The depth is a multiple of this many chunks.
inline constexpr int kChunkMultiple = 8;

/// Tiles lie in memory as the tensor cores read them, [chunk][limb][row][byte], so that any
/// stretch of the depth is a single copy.
constexpr Limbs tiled_limbs(int count, int tile_rows, std::int64_t chunks) {
  const std::int64_t limb_stride = tile_rows * Limbs::kChunk;
  return {.count = count,
          .chunks = chunks,
          .tile_rows = tile_rows,
          .tile_stride = chunks * count * limb_stride,
          .row_stride = Limbs::kChunk,
          .chunk_stride = count * limb_stride,
          .limb_stride = limb_stride};
}

/// The right operand has its highest limb first; kernel.hpp says why.
constexpr Limbs right_tiles(int count, std::int64_t chunks) {
  Limbs limbs = tiled_limbs(count, kTileWidth / count, chunks);
  limbs.lowest_limb = (count - 1) * limbs.limb_stride;
  limbs.limb_stride = -limbs.limb_stride;
  return limbs;
}

/// The fewest limbs, of at least `needed`, that a kernel takes for the left operand.
constexpr int left_limbs(int needed) { return needed <= 4 ? needed : 8; }

}  // namespace sk::exact::hopper

/// Adds the product to `target`.
extern "C" void sk_hopper_multiply(sycl::queue& queue, int multiprocessors,
                                   const sk::exact::Limbs& left, const sk::exact::Limbs& right,
                                   const sk::exact::Target& target);
