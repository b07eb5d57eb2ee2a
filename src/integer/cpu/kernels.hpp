// The innermost loops. Each keeps a few rows of kColumns sums in registers, and adds to them one
// step at a time: kStepDepth of the depth, which for the right operand is kVectors vectors.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace sk::exact::cpu {

#ifdef __AVX512VNNI__
inline constexpr int kVectorBytes = 64;
inline constexpr int kKernelRows = 12;
#else
inline constexpr int kVectorBytes = 32;
inline constexpr int kKernelRows = 6;
#endif

template <class Lane>
using Vector [[gnu::vector_size(kVectorBytes), gnu::may_alias]] = Lane;
using Lanes32 = Vector<std::uint32_t>;
using Lanes64 = Vector<std::uint64_t>;

#ifdef __AVX512VNNI__
/// Adds to each lane the products of its two signed halves in `a` and `b`.
inline Lanes32 add_pair_products(Lanes32 sums, Lanes32 a, Lanes32 b) {
  return Lanes32(_mm512_dpwssd_epi32(__m512i(sums), __m512i(a), __m512i(b)));
}
inline Lanes64 multiply_low_halves(Lanes64 a, Lanes64 b) {
  return Lanes64(_mm512_mul_epu32(__m512i(a), __m512i(b)));
}
#else
inline Lanes32 add_pair_products(Lanes32 sums, Lanes32 a, Lanes32 b) {
  return sums + Lanes32(_mm256_madd_epi16(__m256i(a), __m256i(b)));
}
inline Lanes64 multiply_low_halves(Lanes64 a, Lanes64 b) {
  return Lanes64(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}
#endif

template <class Lane>
Vector<Lane> broadcast(const void* source) {
  Lane lane;
  __builtin_memcpy(&lane, source, sizeof lane);
  return Vector<Lane>{} + lane;
}

/// Left values of up to 16 bits, by the signed 16-bit limbs of `Stored` words. That is as many
/// words an instruction as bytes would give, without the saturation of their multiply-add.
template <class Stored>
struct Halves {
  using Word = std::conditional_t<sizeof(Stored) == 8, std::uint64_t, std::uint32_t>;
  using Limb = std::int16_t;
  using Sums = Lanes32[2];
  static constexpr int kLimbs = sizeof(Stored) / sizeof(Limb);
  static constexpr int kStepDepth = 2;
  static constexpr int kVectors = 2;
  static constexpr int kColumns = kVectorBytes / sizeof(Stored);

  /// Even limbs go to the first vector and odd ones to the second, each in its word's lanes.
  static constexpr int place(int depth, int column, int limb) {
    if (kLimbs == 1) return 2 * column + depth;
    return limb % 2 * kVectorBytes / 2 + column * kLimbs + limb / 2 * 2 + depth;
  }

  /// The low sums of a 64-bit word must not wrap, and a step adds up to 2^(base_log + 15).
  static constexpr int max_steps(int base_log) {
    return kLimbs == 4 ? (1 << (16 - base_log)) - 1 : INT32_MAX;
  }

  static void add_step(Sums& sums, const Limb* left, const Lanes32* right) {
    const Lanes32 pair = broadcast<std::uint32_t>(left);
    for (int i = 0; i < 2; ++i) sums[i] = add_pair_products(sums[i], pair, right[i]);
  }

  static void add_to(Vector<Word>* out, const Sums& sums) {
    if constexpr (kLimbs == 4) {
      // A negative low lane owes 2^32 to the lane above.
      const auto join = [](Lanes32 lanes) { return (Lanes64(lanes) ^ 0x80000000) - 0x80000000; };
      out[0] += join(sums[0]) + (join(sums[1]) << 16);
    } else if constexpr (kLimbs == 2) {
      out[0] += sums[0] + (sums[1] << 16);
    } else {
      for (int i = 0; i < 2; ++i) out[i] += sums[i];
    }
  }
};

/// Whole words, wrapping.
template <class Stored>
struct Words {
  using Word = Stored;
  using Limb = Stored;
  using Sums = Vector<Word>[2];
  static constexpr bool kIsWide = sizeof(Word) == 8;
  static constexpr int kLimbs = 1;
  static constexpr int kStepDepth = 1;
  static constexpr int kVectors = kIsWide ? 1 : 2;
  static constexpr int kColumns = kVectors * kVectorBytes / sizeof(Word);

  static constexpr int place(int, int column, int) { return column; }
  static constexpr int max_steps(int) { return INT32_MAX; }

  static void add_step(Sums& sums, const Limb* left, const Lanes32* right) {
    const Vector<Word> word = broadcast<Word>(left);
    if constexpr (kIsWide) {
      // Only the low halves' product needs 64 bits; both cross products come from one multiply.
      const auto words = Lanes64(right[0]);
      const auto swapped = Lanes32(words << 32 | words >> 32);
      sums[0] += multiply_low_halves(word, words);
      sums[1] = Lanes64(Lanes32(sums[1]) + Lanes32(word) * swapped);
    } else {
      for (int i = 0; i < 2; ++i) sums[i] += word * right[i];
    }
  }

  static void add_to(Vector<Word>* out, const Sums& sums) {
    if constexpr (kIsWide) {
      out[0] += sums[0] + ((sums[1] + (sums[1] >> 32)) << 32);
    } else {
      for (int i = 0; i < 2; ++i) out[i] += sums[i];
    }
  }
};

/// Adds `steps` steps to kRows rows of `out`. The pitches are in elements.
template <class Kernel, int kRows, int kLeftPitch, int kOutPitch>
void add_steps(const typename Kernel::Limb* left, const Lanes32* right, int steps,
               typename Kernel::Word* out) {
  typename Kernel::Sums sums[kRows] = {};
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    Lanes32 vectors[Kernel::kVectors];
    for (Lanes32& vector : vectors) vector = *right++;
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      Kernel::add_step(sums[row], left + row * kLeftPitch, vectors);
    }
    left += Kernel::kStepDepth;
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    Kernel::add_to(reinterpret_cast<Vector<typename Kernel::Word>*>(out + row * kOutPitch),
                   sums[row]);
  }
}

}  // namespace sk::exact::cpu
