// TFHE's signed decomposition, and the recoding of words as signed limbs.
#pragma once

#include <cstdint>
#include <type_traits>

namespace sk::exact {

struct Decomposition {
  int base_log = 0;  // zero where words are taken whole
  int levels = 1;
  bool preround = false;

  constexpr int precision() const { return base_log * levels; }
};

/// The digits of one word, least significant first, each in [-B/2, B/2].
/// `State` is a signed type with more bits than the precision.
template <class State>
class Digits {
 public:
  constexpr Digits() = default;
  constexpr Digits(std::uint64_t word, int word_size, const Decomposition& how) {
    const int precision = how.precision();
    const auto top = static_cast<Bits>(word >> (8 * word_size - precision - 1));
    const Bits rounds_up = top & 1;
    const Bits modulus = Bits{1} << precision;
    const Bits rounded = ((top >> 1) + rounds_up) & (modulus - 1);
    // A word that was rounded beforehand has lost the bit that breaks the tie at one half.
    const Bits tie = how.preround ? 0 : rounds_up;
    rest_ = static_cast<State>(rounded + tie > modulus / 2 ? rounded - modulus : rounded);
  }

  constexpr State next(int base_log) {
    const Bits base = Bits{1} << base_log;
    const Bits low = static_cast<Bits>(rest_) & (base - 1);
    rest_ >>= base_log;
    const Bits tie = static_cast<Bits>(rest_ >> (base_log - 1)) & 1;
    const Bits carry = (low + tie + base / 2 - 1) >> base_log;
    rest_ += static_cast<State>(carry);
    return static_cast<State>(low - (carry << base_log));
  }

 private:
  using Bits = std::make_unsigned_t<State>;
  State rest_ = 0;
};

/// The sign bit of every `Limb` in a word.
template <class Limb>
inline constexpr std::uint64_t kSignBits =
    UINT64_MAX / static_cast<std::make_unsigned_t<Limb>>(-1) << (8 * sizeof(Limb) - 1);

/// The word whose limbs, read as signed numbers, add up to `word` at any word size.
template <class Limb, class Word>
constexpr Word to_signed_limbs(Word word) {
  constexpr auto signs = static_cast<Word>(kSignBits<Limb>);
  return (word + signs) ^ signs;
}

template <class Limb, class Word>
constexpr Word from_signed_limbs(Word limbs) {
  constexpr auto signs = static_cast<Word>(kSignBits<Limb>);
  return (limbs ^ signs) - signs;
}

}  // namespace sk::exact
