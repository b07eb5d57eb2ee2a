#include "integer/cpu/cpu.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <atomic>

#include "core/blocking.hpp"
#include "integer/cpu/kernels.hpp"

namespace sk::exact::cpu {
namespace {

/// Runs `task(0)` to `task(count - 1)` on the device's share of the threads that it too uses.
template <class Task>
void run_tasks(Device& device, Uses uses, std::int64_t count, const Task& task) {
  std::atomic<std::int64_t> next = 0;
  const int workers = std::min<std::int64_t>(count, device.info().compute_units);
  device.stream().run_on_host(uses, [&] {
    tbb::parallel_for(0, workers, [&](int) {
      for (std::int64_t index = next++; index < count; index = next++) task(index);
    });
    check_interrupt();
  });
}

/// The right operand lies in panels, [panel][step][vector], and the left one in blocks of the
/// depth, [block][row][depth]. The depth runs through all words for each level in turn.
/// A task makes one tile of the product.
template <class Kernel>
class CpuFactor final : public Factor {
  using Word = typename Kernel::Word;
  using Limb = typename Kernel::Limb;

  /// A block of one panel stays in the first-level cache, and of a tile's rows in the second.
  static constexpr int kBlockSteps = 256;
  static constexpr int kBlockDepth = kBlockSteps * Kernel::kStepDepth;
  /// The extra line spreads the rows over the cache's sets.
  static constexpr int kLeftPitch = kBlockDepth + 64 / sizeof(Limb);
  static constexpr int kTileRows = sizeof(Limb) == 8 ? 96 : 144;
  static constexpr int kTileColumns = 64;
  static constexpr int kStepBytes = Kernel::kVectors * kVectorBytes;
  static constexpr std::int64_t kScratchBytes = std::int64_t{16} << 20;

 public:
  CpuFactor(Device& device, const Operand& source, int base_log, Uses uses)
      : device_(device),
        source_(source),
        steps_(ceil_div(source.depth(), Kernel::kStepDepth)),
        blocks_(ceil_div(steps_, kBlockSteps)),
        max_steps_(Kernel::max_steps(base_log)) {
    const std::int64_t panels = ceil_div(source.rows, Kernel::kColumns);
    storage = empty(device, {panels, steps_, kStepBytes}, DType::uint8);
    // Padding keeps whatever it held: it meets zeros on the left, or its sums are dropped.
    for_each_word(uses, [&](int column, std::int64_t word, int level, Limb* step, int depth) {
      std::uint64_t limbs = source.load(column, word, level);
      if constexpr (Kernel::kLimbs > 1) limbs = to_signed_limbs<Limb>(limbs);
      for (int limb = 0; limb < Kernel::kLimbs; ++limb) {
        step[Kernel::place(depth, column % Kernel::kColumns, limb)] = limbs >> 16 * limb;
      }
    });
  }

  void restore(const Array& out) const override {
    for_each_word(
        sk::uses(out), [&](int column, std::int64_t word, int level, const Limb* step, int depth) {
          std::uint64_t value = 0;
          for (int limb = 0; limb < Kernel::kLimbs; ++limb) {
            const Limb part = step[Kernel::place(depth, column % Kernel::kColumns, limb)];
            value += static_cast<std::uint64_t>(part) << 16 * limb;
          }
          out.as<Word>()[(word * source_.levels() + level) * source_.rows + column] = value;
        });
  }

  std::int64_t rows_per_pass() const override {
    const std::int64_t tile_bytes = blocks_ * kLeftPitch * kTileRows * sizeof(Limb);
    return std::max<std::int64_t>(kScratchBytes / tile_bytes, 1) * kTileRows;
  }

  void multiply_once(const Operand& source, const Target& target, Uses uses) const override {
    const Array scratch =
        empty(device_, {blocks_, target.rows, kLeftPitch * int{sizeof(Limb)}}, DType::uint8);
    const auto lay_out = source.decomposition.precision() < 32 ? lay_out_row<std::int32_t>
                                                               : lay_out_row<std::int64_t>;
    run_tasks(device_, uses, target.rows, [&](int row) {
      lay_out(source, row, scratch.as<Limb>());
      if (row % target.rows_per_sum == 0) start_sum(target, row / target.rows_per_sum);
    });
    const int row_tiles = ceil_div(target.rows, kTileRows);
    const std::int64_t column_tiles = ceil_div(target.columns, kTileColumns);
    run_tasks(device_, uses, row_tiles * column_tiles, [&](std::int64_t tile) {
      add_tile(scratch.as<Limb>(), tile % row_tiles * kTileRows, tile / row_tiles * kTileColumns,
               target);
    });
  }

 private:
  char* step_at(int column, std::int64_t step) const {
    return storage.data + (column / Kernel::kColumns * steps_ + step) * kStepBytes;
  }

  /// Visits each word of the right operand with its step, and its depth within that step.
  template <class Visit>
  void for_each_word(Uses uses, const Visit& visit) const {
    constexpr int kTaskWords = 64;
    const std::int64_t across = ceil_div(source_.rows, kTileColumns);
    run_tasks(device_, uses, across * ceil_div(source_.words, kTaskWords), [&](std::int64_t task) {
      const int first_column = task % across * kTileColumns;
      const int last_column = std::min<std::int64_t>(first_column + kTileColumns, source_.rows);
      const std::int64_t first_word = task / across * kTaskWords;
      const std::int64_t last_word = std::min(first_word + kTaskWords, source_.words);
      for (int panel = first_column; panel < last_column; panel += Kernel::kColumns) {
        const int columns = std::min(Kernel::kColumns, last_column - panel);
        for (std::int64_t word = first_word; word < last_word; ++word) {
          for (int level = 0; level < source_.levels(); ++level) {
            const std::uint64_t depth = level * source_.words + word;
            auto* step = reinterpret_cast<Limb*>(step_at(panel, depth / Kernel::kStepDepth));
            for (int i = 0; i < columns; ++i) {
              visit(panel + i, word, level, step, depth % Kernel::kStepDepth);
            }
          }
        }
      }
    });
  }

  /// Takes a run of words through one level at a time, so that the loops vectorise.
  template <class State>
  static void lay_out_row(const Operand source, int row, Limb* left) {
    constexpr int kRun = 128;
    const auto at = [&](std::uint64_t depth) {
      return left + (depth / kBlockDepth * source.rows + row) * kLeftPitch + depth % kBlockDepth;
    };
    Digits<State> digits[kRun];
    Limb values[kRun];
    for (std::int64_t first = 0; first < source.words; first += kRun) {
      const int count = std::min<std::int64_t>(kRun, source.words - first);
      std::uint64_t words[kRun];
      for (int i = 0; i < count; ++i) words[i] = source.load(row, first + i);
      if (!source.is_decomposed()) {
        std::copy_n(words, count, at(first));
        continue;
      }
      for (int i = 0; i < count; ++i)
        digits[i] = {words[i], source.word_size, source.decomposition};
      for (int level = 0; level < source.levels(); ++level) {
        for (int i = 0; i < count; ++i) values[i] = -digits[i].next(source.decomposition.base_log);
        const std::int64_t depth = level * source.words + first;
        const int in_block = std::min<int>(count, kBlockDepth - depth % kBlockDepth);
        std::copy_n(values, in_block, at(depth));
        std::copy(values + in_block, values + count, at(depth + in_block));
      }
    }
    if (source.depth() % Kernel::kStepDepth) *at(source.depth()) = 0;
  }

  static void start_sum(const Target target, int sum) {
    Word* words = static_cast<Word*>(target.data) + std::int64_t{sum} * target.columns;
    const int last_polynomial = target.columns - target.degree;
    std::fill_n(words, last_polynomial, 0);
    for (int i = last_polynomial; i < target.columns; ++i) words[i] = target.initial(sum, i);
  }

  void add_tile(const Limb* left, int first_row, int first_column, const Target& target) const {
    const int rows = std::min(kTileRows, target.rows - first_row);
    const int columns = std::min(kTileColumns, target.columns - first_column);
    alignas(kVectorBytes) Word tile[kTileRows][kTileColumns];
    std::fill_n(tile[0], rows * kTileColumns, 0);
    for (std::int64_t block = 0; block < blocks_; ++block) {
      const Limb* block_rows = left + (block * target.rows + first_row) * kLeftPitch;
      const int steps = std::min<std::int64_t>(kBlockSteps, steps_ - block * kBlockSteps);
      for (int column = 0; column < columns; column += Kernel::kColumns) {
        const char* panel = step_at(first_column + column, block * kBlockSteps);
        const bool is_last = column + Kernel::kColumns >= columns;
        const char* next = is_last ? step_at(first_column, (block + 1) * kBlockSteps)
                                   : panel + steps_ * kStepBytes;
        add_panel(block_rows, rows, panel, steps, next, &tile[0][column]);
      }
    }
    add_to_target(tile, first_row, first_column, target);
  }

  /// Multiplies `rows` by a block of one panel, and meanwhile fetches the `next`.
  void add_panel(const Limb* left, int rows, const char* panel, int steps, const char* next,
                 Word* out) const {
    constexpr int kLine = 64;
    constexpr int kLinesPerTurn =
        ceil_div(kBlockSteps * kStepBytes / kLine, kTileRows / kKernelRows);
    int row = 0;
    for (; row + kKernelRows <= rows; row += kKernelRows) {
      for (int i = 0; i < kLinesPerTurn; ++i, next += kLine) __builtin_prefetch(next, 0, 2);
      add_rows<kKernelRows>(left + row * kLeftPitch, panel, steps, out + row * kTileColumns);
    }
    for (; row + 2 <= rows; row += 2) {
      add_rows<2>(left + row * kLeftPitch, panel, steps, out + row * kTileColumns);
    }
    if (row < rows) add_rows<1>(left + row * kLeftPitch, panel, steps, out + row * kTileColumns);
  }

  template <int kRows>
  void add_rows(const Limb* left, const char* panel, int steps, Word* out) const {
    for (int first = 0, count; first < steps; first += count) {
      count = std::min(max_steps_, steps - first);
      add_steps<Kernel, kRows, kLeftPitch, kTileColumns>(
          left + first * Kernel::kStepDepth,
          reinterpret_cast<const Lanes32*>(panel + first * kStepBytes), count, out);
    }
  }

  static void add_to_target(const Word (*tile)[kTileColumns], int first_row, int first_column,
                            const Target target) {
    if (target.rows_per_sum == 1) {
      // No other tile adds to these elements.
      const int columns = std::min(kTileColumns, target.columns - first_column);
      for (int row = 0; row < std::min(kTileRows, target.rows - first_row); ++row) {
        Word* out =
            static_cast<Word*>(target.data) + std::int64_t{first_row + row} * target.columns;
        for (int i = 0; i < columns; ++i) out[first_column + i] += tile[row][i];
      }
      return;
    }
    const auto add = [](Word* element, Word value) {
      std::atomic_ref(*element).fetch_add(value, std::memory_order_relaxed);
    };
    for (int top = 0; top < kTileRows; top += Target::kPanelRows) {
      for (int column = 0; column < kTileColumns; ++column) {
        const int lane = column % Target::kPanelColumns, edge = column - lane;
        const auto read = [&](int row, int i) { return tile[top + row][edge + i]; };
        target.add_panel<Word>(first_row + top, first_column + edge, lane, read, add);
      }
    }
  }

  Device& device_;
  const Operand source_;  // for its sizes; its memory may be gone
  const std::int64_t steps_, blocks_;
  const int max_steps_;
};

}  // namespace
}  // namespace sk::exact::cpu

sk::exact::Factor* sk_prepare_on_cpu(sk::Device& device, const sk::exact::Operand& right,
                                     int base_log, sk::Uses uses) {
  using namespace sk::exact::cpu;
  // With wider digits, the sums of a 64-bit word would leave their registers at every step.
  const bool has_short_digits = base_log > 0 && base_log <= 14;
  if (right.word_size <= 2)
    return new CpuFactor<Halves<std::uint16_t>>(device, right, base_log, uses);
  if (right.word_size == 4) {
    if (has_short_digits)
      return new CpuFactor<Halves<std::uint32_t>>(device, right, base_log, uses);
    return new CpuFactor<Words<std::uint32_t>>(device, right, base_log, uses);
  }
  if (has_short_digits) return new CpuFactor<Halves<std::uint64_t>>(device, right, base_log, uses);
  return new CpuFactor<Words<std::uint64_t>>(device, right, base_log, uses);
}
