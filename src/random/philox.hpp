// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: "Parallel random numbers: as easy as 1, 2, 3".
#pragma once

#include <sycl_kernels/detail/sycl.hpp>
#include <sycl_kernels/detail/types.hpp>

#include "random/state.hpp"

namespace sk::random {

template <class Word>
inline constexpr int kWordsInBlock = kBlockBytes / sizeof(Word);

/// The bits of one counter, as words of 32 or 64 bits in little-endian order.
template <class Word>
using Block = Pack<Word, kWordsInBlock<Word>>;

struct Product {
  std::uint32_t high, low;
};

/// By halves: ptxas joins them into one instruction, and makes two of a 64-bit product.
SK_INLINE Product multiply(std::uint32_t a, std::uint32_t b) { return {sycl::mul_hi(a, b), a * b}; }

/// The counter at `index` within a draw. A sampler that needs more bits than it gives asks for
/// further pages of it. Those count in the third word, so no other element or draw meets them.
class Counter {
 public:
  SK_INLINE Counter(const State& state, std::uint64_t index)
      : state_(state), position_(state.position + index) {}

  template <class Word>
  SK_INLINE Block<Word> next_page() {
    std::uint32_t a = position_, b = position_ >> 32;
    std::uint32_t c = std::uint32_t(state_.stream) + page_++, d = state_.stream >> 32;
    std::uint32_t key_low = state_.key, key_high = state_.key >> 32;
#pragma unroll
    for (int round = 0; round < 10; ++round) {
      const Product first = multiply(a, 0xD2511F53), second = multiply(c, 0xCD9E8D57);
      a = second.high ^ b ^ key_low;
      b = second.low;
      c = first.high ^ d ^ key_high;
      d = first.low;
      key_low += 0x9E3779B9;
      key_high += 0xBB67AE85;
    }
    if constexpr (sizeof(Word) == 4) {
      return {a, b, c, d};
    } else {
      return {a | std::uint64_t{b} << 32, c | std::uint64_t{d} << 32};
    }
  }

 private:
  const State& state_;
  const std::uint64_t position_;
  std::uint32_t page_ = 0;
};

}  // namespace sk::random
