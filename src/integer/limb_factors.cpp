#include "integer/limb_factors.hpp"

#include "core/library.hpp"
#include "integer/hopper/hopper.hpp"
#include "libraries/gemm.hpp"

namespace sk::exact {
namespace {

/// Enough for a pass to keep a GPU busy far longer than it takes to launch.
constexpr std::int64_t kScratchBytes = std::int64_t{256} << 20;
constexpr std::int64_t kRowMultiple = 128;

class LimbFactor : public Factor {
 public:
  void restore(const Array& out) const override {
    device_.stream().submit(uses(out), 2 * out.nbytes(), [&](sycl::queue& queue) {
      SK_ENTRY(device_, "limbs", sk_join_limbs)(queue, source_, right_, out.data);
    });
  }

 protected:
  LimbFactor(Device& device, const Operand& source, int base_log)
      : device_(device),
        source_(source),
        chunks_(ceil_div(source.words, Limbs::kChunk) * source.levels()),
        // A digit takes a bit more than its base, since both ends of its range occur.
        left_limbs_(base_log ? std::min(base_log / 8 + 1, source.word_size) : source.word_size) {}

  /// Points `limbs` at new memory, which it returns, and fills it.
  Array split(const Operand& source, Limbs& limbs, Uses uses, const Target& target = {}) const {
    const std::int64_t tiles = ceil_div(source.rows, limbs.tile_rows);
    Array memory = empty(device_, {tiles * limbs.tile_stride}, DType::int8);
    limbs.data = memory.as<std::int8_t>();
    device_.stream().submit(uses, 2 * memory.nbytes(), [&](sycl::queue& queue) {
      SK_ENTRY(device_, "limbs", sk_split_limbs)(queue, source, limbs, target);
    });
    return memory;
  }

  static std::int64_t rows_within_scratch(std::int64_t row_bytes) {
    return std::max(kScratchBytes / row_bytes / kRowMultiple * kRowMultiple, kRowMultiple);
  }

  std::int64_t depth() const { return chunks_ * Limbs::kChunk; }

  Device& device_;
  const Operand source_;  // for its sizes; its memory may be gone
  std::int64_t chunks_;
  int left_limbs_;
  Limbs right_;
};

class HopperFactor final : public LimbFactor {
 public:
  HopperFactor(Device& device, const Operand& source, int base_log, Uses uses)
      : LimbFactor(device, source, base_log) {
    chunks_ = round_up(chunks_, hopper::kChunkMultiple);
    left_limbs_ = hopper::left_limbs(left_limbs_);
    right_ = hopper::right_tiles(source.word_size, chunks_);
    storage = split(source, right_, uses);
  }

  std::int64_t rows_per_pass() const override { return rows_within_scratch(left_limbs_ * depth()); }

  void multiply_once(const Operand& source, const Target& target, Uses uses) const override {
    // A small batch gets a short tile, which leaves the memory's bandwidth to the right operand.
    const int tile_rows = std::min(round_up(target.rows, 8), hopper::kTileRows);
    Limbs left = hopper::tiled_limbs(left_limbs_, tile_rows, chunks_);
    const Array scratch = split(source, left, uses, target);
    const std::int64_t work = storage.nbytes() * left_limbs_ * ceil_div(target.rows, tile_rows);
    device_.stream().submit(uses, work, [&](sycl::queue& queue) {
      const int units = device_.info().compute_units;
      SK_ENTRY(device_, "hopper", sk_hopper_multiply)(queue, units, left, right_, target);
    });
  }
};

class LibraryFactor final : public LimbFactor {
 public:
  LibraryFactor(Device& device, const Operand& source, int base_log, Uses uses)
      : LimbFactor(device, source, base_log) {
    right_ = stacked_limbs(source.word_size, round_up(source.rows, kAlignment));
    storage = split(source, right_, uses);
  }

  std::int64_t rows_per_pass() const override {
    return rows_within_scratch(left_limbs_ * depth() + 4 * right_.count * std::int64_t{width()});
  }

  void multiply_once(const Operand& source, const Target& target, Uses uses) const override {
    const std::int64_t rows = target.rows;
    Limbs left = stacked_limbs(left_limbs_, rows);
    const Array left_memory = split(source, left, uses, target);
    const Array sum_memory = empty(device_, {rows, right_.count * width()}, DType::int32);
    for (int limb = 0; limb < left_limbs_; ++limb) {
      // The right operand's other limbs would land past the end of the word.
      const int count = right_.count - limb;
      const std::int64_t columns = count * width();
      const Array sums = view(sum_memory, {rows, columns}, {columns, 1});
      for (std::int64_t first = 0; first < depth(); first += kExactDepth) {
        const std::int64_t length = std::min(kExactDepth, depth() - first);
        blas::gemm_int8(
            view(left_memory, {rows, length}, {depth(), 1}, limb * left.limb_stride + first),
            view(storage, {columns, length}, {depth(), 1}, first), sums);
        const LimbSums part{sums.as<std::int32_t>(), limb, count, columns, width()};
        device_.stream().submit(uses, sums.nbytes(), [&](sycl::queue& queue) {
          SK_ENTRY(device_, "limbs", sk_add_limb_sums)(queue, part, target);
        });
      }
    }
  }

 private:
  /// The libraries' fastest kernels need sizes that are multiples of this.
  static constexpr int kAlignment = 16;
  /// Fewer than 2^17 products of bytes fit in 32 bits.
  static constexpr std::int64_t kExactDepth = (1 << 17) - 128;

  /// One row-major matrix for each limb.
  Limbs stacked_limbs(int count, int rows) const {
    return {.count = count,
            .chunks = chunks_,
            .tile_rows = rows,
            .tile_stride = count * (rows * depth()),
            .row_stride = depth(),
            .chunk_stride = Limbs::kChunk,
            .limb_stride = rows * depth()};
  }

  int width() const { return right_.tile_rows; }
};

}  // namespace

std::unique_ptr<Factor> prepare_for_hopper(Device& device, const Operand& right, int base_log,
                                           Uses uses) {
  return std::make_unique<HopperFactor>(device, right, base_log, uses);
}

std::unique_ptr<Factor> prepare_for_library(Device& device, const Operand& right, int base_log,
                                            Uses uses) {
  return std::make_unique<LibraryFactor>(device, right, base_log, uses);
}

}  // namespace sk::exact
