// Shares a product's tiles among the multiprocessors, each of which stays for the whole launch.
#pragma once

#include <algorithm>

#include "integer/product.hpp"

namespace sk::exact::hopper {

/// A tile, and a stretch of its depth in blocks.
struct Task {
  int row_tile;
  int column_tile;
  int first_block;
  int blocks;
};

/// Whole tiles for as many rounds as they fill the GPU. The rest are cut along the depth.
class Schedule {
 public:
  /// No task gets more than `max_blocks`. Ending one takes as long as `task_overhead` blocks.
  Schedule(int row_tiles, int column_tiles, int blocks, int max_blocks, int task_overhead,
           int multiprocessors)
      : row_tiles_(row_tiles), column_tiles_(column_tiles), blocks_(blocks) {
    const int tiles = row_tiles * column_tiles;
    const int fewest = ceil_div(blocks, max_blocks);
    cut_tiles_ = fewest > 1 ? tiles : tiles % multiprocessors;
    whole_tiles_ = tiles - cut_tiles_;
    const auto duration = [&](int parts) {
      return std::int64_t{ceil_div(cut_tiles_ * parts, multiprocessors)} *
             (ceil_div(blocks, parts) + task_overhead);
    };
    parts_ = fewest;
    const int most =
        std::min(blocks, fewest + kMaxRounds * multiprocessors / std::max(cut_tiles_, 1));
    for (int parts = fewest + 1; cut_tiles_ > 0 && parts <= most; ++parts) {
      if (duration(parts) < duration(parts_)) parts_ = parts;
    }
  }

  constexpr int tasks() const { return whole_tiles_ + cut_tiles_ * parts_; }

  constexpr Task operator[](int index) const {
    if (index < whole_tiles_) return place(index, 0, blocks_);
    const std::int64_t part = (index - whole_tiles_) / cut_tiles_;
    const int first = blocks_ * part / parts_;
    const int last = blocks_ * (part + 1) / parts_;
    return place(whole_tiles_ + (index - whole_tiles_) % cut_tiles_, first, last - first);
  }

 private:
  static constexpr int kMaxRounds = 4;
  /// Tiles that run together lie in a band of this height, and share their loads through L2.
  static constexpr int kBand = 16;

  constexpr Task place(int tile, int first_block, int blocks) const {
    const int top = tile / (kBand * column_tiles_) * kBand;
    const int height = row_tiles_ - top < kBand ? row_tiles_ - top : kBand;
    const int within = tile - top * column_tiles_;
    return {top + within % height, within / height, first_block, blocks};
  }

  int row_tiles_, column_tiles_, blocks_;
  int whole_tiles_, cut_tiles_, parts_;
};

}  // namespace sk::exact::hopper
