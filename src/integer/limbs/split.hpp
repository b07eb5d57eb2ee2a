// One work-item's part in turning an operand into limbs.
#pragma once

#include <algorithm>

#include "integer/limbs/limbs.hpp"

namespace sk::exact {

/// Neighbouring items load neighbouring words, and each stores four bytes side by side.
inline constexpr int kItemWords = 4;
inline constexpr int kChunkItems = Limbs::kChunk / kItemWords;

/// Where in its chunk a word's byte lies.
constexpr int place_in_chunk(std::int64_t word) {
  return word % kChunkItems * kItemWords + word % Limbs::kChunk / kChunkItems;
}

/// Stores one level of an item's words, a limb at a time.
template <class Word>
constexpr void store_limbs(Word (&words)[kItemWords], const Limbs& limbs, std::int8_t* out) {
  for (Word& word : words) word = to_signed_limbs<std::int8_t>(word);
#pragma unroll
  for (int limb = 0; limb < int{sizeof(Word)}; ++limb) {
    if (limb > 0 && limb == limbs.count) break;
    std::uint32_t bytes = 0;
    for (int i = 0; i < kItemWords; ++i)
      bytes |= std::uint32_t(words[i] >> 8 * limb & 0xff) << 8 * i;
    *reinterpret_cast<std::uint32_t*>(out + limb * limbs.limb_stride) = bytes;
  }
}

/// Splits every level of the words `first`, `first + kChunkItems` and so on of one row.
/// `State` is that of their `Digits`, or void if the levels are in memory.
template <class Word, class State>
constexpr void split_words(const Operand& source, const Limbs& limbs, int row, std::int64_t first) {
  const Word* in =
      static_cast<const Word*>(source.data) + row * source.row_stride + first * source.word_stride;
  const int words_left = std::clamp<std::int64_t>(source.words - first, 0, Limbs::kChunk);
  const auto load = [&](int i) -> Word {
    return i * kChunkItems < words_left ? in[i * kChunkItems * source.word_stride] : 0;
  };
  const std::int64_t first_chunk = first / Limbs::kChunk * source.levels();
  const int levels = std::clamp<std::int64_t>(limbs.chunks - first_chunk, 0, source.levels());
  std::int8_t* out = limbs.row(row) + first_chunk * limbs.chunk_stride + place_in_chunk(first);

  if constexpr (std::is_void_v<State>) {
    for (int level = 0; level < levels; ++level, in += source.level_stride) {
      Word words[kItemWords];
      for (int i = 0; i < kItemWords; ++i) words[i] = load(i);
      store_limbs(words, limbs, out + level * limbs.chunk_stride);
    }
  } else {
    Word words[kItemWords];
    Digits<State> digits[kItemWords];
    for (int i = 0; i < kItemWords; ++i) words[i] = load(i);
    for (int i = 0; i < kItemWords; ++i) digits[i] = {words[i], sizeof(Word), source.decomposition};
#pragma unroll 1
    for (int level = 0; level < levels; ++level, out += limbs.chunk_stride) {
      std::make_unsigned_t<State> negated[kItemWords];
      for (int i = 0; i < kItemWords; ++i)
        negated[i] = -digits[i].next(source.decomposition.base_log);
      store_limbs(negated, limbs, out);
    }
  }
}

/// A launch that splits an operand with its first work-groups and sets up a target with the rest.
struct SplitLaunch {
  static constexpr int kGroupSize = 256;
  static constexpr int kGroupRows = 8;
  static constexpr int kGroupChunks = kGroupSize / kGroupRows / kChunkItems;
  static constexpr int kGroupColumns = 8 * kGroupSize;

  Operand source;
  Limbs limbs;
  Target target;
  unsigned groups_per_row = ceil_div(limbs.chunks, kGroupChunks* source.levels());
  unsigned split_groups = groups_per_row * ceil_div(source.rows, kGroupRows);
  unsigned groups_per_sum = ceil_div(target.columns, kGroupColumns);

  constexpr std::size_t groups() const {
    return split_groups + std::size_t{groups_per_sum} * target.sums();
  }

  template <class Word, class State>
  constexpr void run(unsigned group, unsigned item) const {
    if (group >= split_groups) return start_target(group - split_groups, item);
    const int row = group / groups_per_row * kGroupRows + item / kChunkItems % kGroupRows;
    const std::int64_t stretch =
        std::int64_t{group % groups_per_row} * kGroupChunks + item / (kChunkItems * kGroupRows);
    if (row >= source.rows) return;
    split_words<Word, State>(source, limbs, row, stretch * Limbs::kChunk + item % kChunkItems);
  }

  constexpr void start_target(unsigned group, unsigned item) const {
    const int sum = group / groups_per_sum;
#pragma unroll
    for (int offset = 0; offset < kGroupColumns; offset += kGroupSize) {
      const int column = group % groups_per_sum * kGroupColumns + offset + item;
      if (column >= target.columns) return;
      store_word(target.data, target.word_size, std::int64_t{sum} * target.columns + column,
                 target.initial(sum, column));
    }
  }
};

}  // namespace sk::exact
