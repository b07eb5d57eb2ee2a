// The device code of the fused product.
//
// A tile's 256 columns of sums are the limbs of 256 / limbs words, highest limb first. Left limb i
// times right limb j weighs as limb i + j, so each left limb is one instruction, which skips the i
// highest right limbs. Every limb of a word ends up in one thread, and no sum reaches memory.
//
// In this order all instructions start at the same register. Otherwise ptxas waits after each one
// (its note C7511).
#pragma once

#include "integer/hopper/pipeline.hpp"
#include "integer/hopper/ptx.hpp"

namespace sk::exact::hopper {

template <int kLeftLimbs, int kRightLimbs>
class Kernel {
  using P = Pipeline<kLeftLimbs, kRightLimbs>;
  using Word = typename P::Word;

 public:
  Kernel(const Launch& launch, char* shared, int item)
      : launch_(launch),
        shared_(shared),
        ring_(ptx::shared_address(shared)),
        warp_(ptx::warp_uniform(item / kWarpSize)),
        lane_(item % kWarpSize) {}

  [[gnu::always_inline]] void run(int group) {
    if (warp_ == 0 && lane_ < P::kSlots) {
      ptx::init_barrier(filled(lane_), 1);
      ptx::init_barrier(emptied(lane_), kMathWarps);
      ptx::fence_for_copies();
    }
    ptx::sync_group();
    const Schedule& schedule = launch_.schedule;
    if (warp_ < kMathWarps) {
      for (int i = group; i < schedule.tasks(); i += launch_.groups) compute(schedule[i]);
    } else if (lane_ == 0) {
      for (int i = group; i < schedule.tasks(); i += launch_.groups) load(schedule[i]);
    }
  }

 private:
  std::uint32_t filled(int slot) const { return ring_ + P::kBarriersAt + 16 * slot; }
  std::uint32_t emptied(int slot) const { return filled(slot) + 8; }
  std::uint32_t right_block() const { return ring_ + slot_ * P::kBlockBytes; }
  std::uint32_t left_block() const { return right_block() + P::kRightBytes; }
  int left_limb_bytes() const { return launch_.tile_rows * Limbs::kChunk; }

  void advance() {
    if (++slot_ == P::kSlots) {
      slot_ = 0;
      parity_ ^= 1;
    }
  }

  void load(const Task& task) {
    const int left_bytes = P::kBlockChunks * kLeftLimbs * left_limb_bytes();
    const std::int64_t blocks = launch_.chunks / P::kBlockChunks;
    const std::int8_t* left =
        launch_.left + (task.row_tile * blocks + task.first_block) * left_bytes;
    const std::int8_t* right =
        launch_.right + (task.column_tile * blocks + task.first_block) * P::kRightBytes;
#pragma unroll 1
    for (int block = 0; block < task.blocks; ++block, advance()) {
      // A new barrier counts the phase before its first as ended, so the first round goes through.
      ptx::wait(emptied(slot_), parity_ ^ 1);
      ptx::arrive_expecting(filled(slot_), left_bytes + P::kRightBytes);
      ptx::copy_async(right_block(), right, P::kRightBytes, filled(slot_),
                      ptx::cache_policy(launch_.is_kept(task.first_block + block)));
      ptx::copy_async(left_block(), left, left_bytes, filled(slot_), ptx::cache_policy(true));
      left += left_bytes;
      right += P::kRightBytes;
    }
  }

  [[gnu::always_inline]] void compute(const Task& task) {
    const int team_row = warp_ / kWarpsPerTeam * kWarpsPerTeam * Target::kPanelRows;
    const bool has_rows = task.row_tile * kTileRows + team_row < launch_.target.rows;
    ptx::Sums sums = {};
#pragma unroll 1
    for (int block = 0; block < task.blocks; ++block, advance()) {
      ptx::wait(filled(slot_), parity_);
      ptx::sync_warp();  // or lane 0 could free the slot before the others have seen it filled
      if (has_rows) multiply_block<0>(sums, left_block() + team_row * Limbs::kChunk);
      if (lane_ == 0) ptx::arrive(emptied(slot_));
    }
    if (has_rows) add_to_target(sums, task);
  }

  template <int kLimb>
  [[gnu::always_inline]] void multiply_block(ptx::Sums& sums, std::uint32_t left) const {
    constexpr int kRightStride = kTileWidth * Limbs::kChunk;
    const int left_stride = kLeftLimbs * left_limb_bytes();
    const std::uint32_t right = right_block() + kLimb * P::kTileColumns * Limbs::kChunk;
    ptx::fence_products();
#pragma unroll
    for (int chunk = 0; chunk < P::kBlockChunks; chunk += 2) {
      ptx::multiply_async<kTileWidth - kLimb * P::kTileColumns>(
          sums, ptx::matrix_descriptor(left + chunk * left_stride, left_stride),
          ptx::matrix_descriptor(right + chunk * kRightStride, kRightStride));
    }
    // Only products of one width may be in flight. The other team keeps the tensor cores busy.
    ptx::finish_products(sums);
    if constexpr (kLimb + 1 < kLeftLimbs) multiply_block<kLimb + 1>(sums, left + left_limb_bytes());
  }

  /// Joins the limbs, and passes the words through shared memory to give each lane a column.
  [[gnu::always_inline]] void add_to_target(const ptx::Sums& sums, const Task& task) const {
    constexpr int kColumns = Target::kPanelColumns;
    constexpr int kPanelSums = P::kPanelWords / kWarpSize;
    Word* panel = reinterpret_cast<Word*>(shared_ + P::kPanelsAt) + warp_ * P::kPanelWords;
    Word* corner = panel + lane_ / 4 * kColumns + lane_ % 4 * 2;
#pragma unroll
    for (int part = 0; part < P::kTileColumns / kColumns; ++part) {
#pragma unroll
      for (int i = 0; i < kPanelSums; ++i) {
        Word word = 0;
#pragma unroll
        for (int limb = 0; limb < kRightLimbs; ++limb) {
          word += static_cast<Word>(sums[limb * P::kTileColumns / 2 + part * kPanelSums + i])
                  << 8 * (kRightLimbs - 1 - limb);
        }
        corner[i / 2 % 2 * 8 * kColumns + i / 4 * 8 + i % 2] = word;
      }
      ptx::sync_warp();
      launch_.target.template add_panel<Word>(
          task.row_tile * kTileRows + warp_ * Target::kPanelRows,
          task.column_tile * P::kTileColumns + part * kColumns, lane_,
          [&](int row, int column) { return panel[row * kColumns + column]; },
          [](Word* element, Word value) { ptx::add_global(element, value); });
      ptx::sync_warp();
    }
  }

  const Launch& launch_;
  char* const shared_;
  const std::uint32_t ring_;
  const int warp_, lane_;
  int slot_ = 0;
  std::uint32_t parity_ = 0;
};

}  // namespace sk::exact::hopper
