#include "integer/limbs/limbs.hpp"

#include <sycl_kernels/detail/launch.hpp>

#include "integer/limbs/split.hpp"

namespace sk::exact {
namespace {

constexpr Index kGroupSize = SplitLaunch::kGroupSize;

template <class Body>
struct EachIndex {
  Index count;
  Body body;
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    const Index index = item_index(item, first_group);
    if (index < count) body(index);
  }
};

/// Calls `body(i)` for every i below `count`.
template <class Body>
void for_each_index(sycl::queue& queue, Index count, Body body) {
  launch_in_parts(queue, covering(count, kGroupSize), EachIndex<Body>{count, body});
}

template <class Word, class State>
struct Split {
  SplitLaunch job;
  Index first_group = 0;

  void operator()(sycl::nd_item<1> item) const {
    job.run<Word, State>(group_index(item, first_group), item.get_local_id(0));
  }
};

template <class Word, class State = void>
void split(sycl::queue& queue, const SplitLaunch& job) {
  launch_in_parts(queue, covering(job.groups() * kGroupSize, kGroupSize), Split<Word, State>{job});
}

auto choose_split(const Operand& source) {
  if (!source.is_decomposed()) {
    if (source.word_size == 1) return split<std::uint8_t>;
    if (source.word_size == 2) return split<std::uint16_t>;
    return source.word_size == 4 ? split<std::uint32_t> : split<std::uint64_t>;
  }
  if (source.word_size == 4) return split<std::uint32_t, std::int32_t>;
  // Arithmetic, not memory, bounds this kernel, and GPUs do the 64-bit kind in halves.
  if (source.decomposition.precision() < 32) return split<std::uint64_t, std::int32_t>;
  return split<std::uint64_t, std::int64_t>;
}

template <class Word>
void add_sums(sycl::queue& queue, const LimbSums& sums, const Target& target) {
  const std::size_t width = round_up(target.columns, Target::kPanelColumns);
  for_each_index(queue, ceil_div(target.rows, Target::kPanelRows) * width, [=](std::size_t index) {
    const int lane = index % Target::kPanelColumns;
    const int first_row = index / width * Target::kPanelRows;
    const int first_column = index % width - lane;
    const auto read = [&](int row, int column) {
      const std::int32_t* sum =
          sums.data + (first_row + row) * sums.row_stride + first_column + column;
      Word word = 0;
      for (int limb = 0; limb < sums.count; ++limb) {
        word += static_cast<Word>(sum[limb * sums.limb_stride]) << 8 * (sums.left_limb + limb);
      }
      return word;
    };
    target.add_panel<Word>(first_row, first_column, lane, read, [](Word* element, Word value) {
      sycl::atomic_ref<Word, sycl::memory_order::relaxed, sycl::memory_scope::device,
                       sycl::access::address_space::global_space>(*element) += value;
    });
  });
}

}  // namespace
}  // namespace sk::exact

using namespace sk::exact;

void sk_split_limbs(sycl::queue& queue, const Operand& source, const Limbs& limbs,
                    const Target& target) {
  choose_split(source)(queue, {source, limbs, target});
}

void sk_join_limbs(sycl::queue& queue, const Operand& source, const Limbs& limbs, void* out) {
  for_each_index(queue, source.depth() * source.rows, [=](std::int64_t index) {
    const std::int64_t depth = index / source.rows;
    const std::int64_t word = depth / source.levels();
    const std::int64_t chunk = word / Limbs::kChunk * source.levels() + depth % source.levels();
    const std::int8_t* first =
        limbs.row(index % source.rows) + chunk * limbs.chunk_stride + place_in_chunk(word);
    std::uint64_t bytes = 0;
    for (int limb = 0; limb < limbs.count; ++limb) {
      bytes |= std::uint64_t{static_cast<std::uint8_t>(first[limb * limbs.limb_stride])}
               << 8 * limb;
    }
    store_word(out, source.word_size, index, from_signed_limbs<std::int8_t>(bytes));
  });
}

void sk_add_limb_sums(sycl::queue& queue, const LimbSums& sums, const Target& target) {
  (target.word_size == 8 ? add_sums<std::uint64_t> : add_sums<std::uint32_t>)(queue, sums, target);
}

void sk_decompose(sycl::queue& queue, const Operand& source, void* out) {
  for_each_index(queue, source.words, [=](std::int64_t word) {
    Digits<std::int64_t> digits(source.load(0, word), source.word_size, source.decomposition);
    for (int level = 0; level < source.levels(); ++level) {
      store_word(out, source.word_size, word * source.levels() + level,
                 digits.next(source.decomposition.base_log));
    }
  });
}
