// The sizes of the kernel's pipeline, and its arguments.
#pragma once

#include "integer/hopper/hopper.hpp"
#include "integer/hopper/schedule.hpp"

namespace sk::exact::hopper {

inline constexpr int kWarpSize = 32;
inline constexpr int kWarpsPerTeam = 4;  // that issue a tensor instruction together
inline constexpr int kMathWarps = kTileRows / Target::kPanelRows;
inline constexpr int kGroupSize = (kMathWarps + 1) * kWarpSize;  // one more warp loads
inline constexpr int kSharedBytes = 227 * 1024;

/// Shared memory holds a ring of blocks, then a panel for each warp, then the ring's barriers.
template <int kLeftLimbs, int kRightLimbs>
struct Pipeline {
  using Word = std::conditional_t<kRightLimbs == 8, std::uint64_t, std::uint32_t>;

  static constexpr int kTileColumns = kTileWidth / kRightLimbs;
  /// A block is this much of the depth of both tiles. One instruction takes two chunks.
  static constexpr int kBlockChunks = kLeftLimbs <= 2 ? 8 : 4;
  static constexpr int kRightBytes = kBlockChunks * Limbs::kChunk * kTileWidth;
  static constexpr int kBlockBytes =
      kRightBytes + kBlockChunks * Limbs::kChunk * kLeftLimbs * kTileRows;

  static constexpr int kPanelWords = Target::kPanelRows * Target::kPanelColumns;
  static constexpr int kBarriersAt = kSharedBytes - 1024;
  static constexpr int kPanelsAt = kBarriersAt - kMathWarps * kPanelWords * sizeof(Word);
  static constexpr int kSlots = kPanelsAt / kBlockBytes;

  /// A sum that weighs less than 2^32 in a 64-bit word must not wrap. Up to four pairs of limbs
  /// share it, and each adds at most 2^14 for every byte of depth.
  static constexpr int kMaxBlocks =
      kRightLimbs < 8 ? INT32_MAX / 2
                      : ((1 << 17) / std::min(kLeftLimbs, 4) - 1) / (kBlockChunks * Limbs::kChunk);
};

struct Launch {
  const std::int8_t* left;
  const std::int8_t* right;
  std::int64_t chunks;
  int tile_rows;
  int groups;
  int kept_eighths;
  Schedule schedule;
  Target target;

  constexpr bool is_kept(int right_block) const { return right_block % 8 < kept_eighths; }
};

/// How much of the right operand L2 should keep. As a rule none, so that the left one stays. But
/// reading the key is all that a small batch costs, so then a part that fits awaits the next call.
constexpr int kept_eighths(int row_tiles, std::int64_t right_bytes) {
  constexpr std::int64_t kKeptBytes = 24 << 20;
  return row_tiles > 1 ? 0 : std::min<std::int64_t>(8 * kKeptBytes / right_bytes, 8);
}

template <int kLeftLimbs, int kRightLimbs>
Launch plan_launch(int multiprocessors, const Limbs& left, const Limbs& right,
                   const Target& target) {
  using P = Pipeline<kLeftLimbs, kRightLimbs>;
  constexpr int kTaskOverhead = 3;  // blocks
  const int row_tiles = ceil_div(target.rows, kTileRows);
  const int column_tiles = ceil_div(target.columns, P::kTileColumns);
  const Schedule schedule(row_tiles, column_tiles, left.chunks / P::kBlockChunks, P::kMaxBlocks,
                          kTaskOverhead, multiprocessors);
  return {.left = left.data,
          .right = right.data,
          .chunks = left.chunks,
          .tile_rows = left.tile_rows,
          .groups = std::min(multiprocessors, schedule.tasks()),
          .kept_eighths = kept_eighths(row_tiles, column_tiles * right.tile_stride),
          .schedule = schedule,
          .target = target};
}

}  // namespace sk::exact::hopper
