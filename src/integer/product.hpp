// The one computation behind integer matmul and both keyswitches, as plain data:
// target += left * right', modulo the word size. The depth counts words, and levels within each.
#pragma once

#include <cstdint>

#include "integer/digits.hpp"

namespace sk::exact {

template <class T>
constexpr T ceil_div(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
  return ceil_div(value, step) * step;
}

/// `word_size` is 4 or 8.
constexpr void store_word(void* data, int word_size, std::int64_t index, std::uint64_t word) {
  if (word_size == 8) {
    static_cast<std::uint64_t*>(data)[index] = word;
  } else {
    static_cast<std::uint32_t*>(data)[index] = static_cast<std::uint32_t>(word);
  }
}

/// Integers of any size in strided memory. Strides are in elements.
struct Operand {
  const void* data = nullptr;
  int word_size = 8;
  std::int64_t rows = 0;
  std::int64_t words = 0;
  std::int64_t row_stride = 0;
  std::int64_t word_stride = 0;
  std::int64_t level_stride = 0;
  /// With a base, the levels are each word's digits, negated because a keyswitch subtracts.
  /// Without one they are in memory.
  Decomposition decomposition = {};

  constexpr int levels() const { return decomposition.levels; }
  constexpr bool is_decomposed() const { return decomposition.base_log > 0; }
  constexpr std::int64_t depth() const { return words * levels(); }

  constexpr std::uint64_t load(std::int64_t row, std::int64_t word, int level = 0) const {
    const std::int64_t index = row * row_stride + word * word_stride + level * level_stride;
    if (word_size == 8) return static_cast<const std::uint64_t*>(data)[index];
    if (word_size == 4) return static_cast<const std::uint32_t*>(data)[index];
    if (word_size == 2) return static_cast<const std::uint16_t*>(data)[index];
    return static_cast<const std::uint8_t*>(data)[index];
  }

  constexpr Operand slice(std::int64_t first_row, std::int64_t count) const {
    Operand part = *this;
    part.data = static_cast<const char*>(data) + first_row * row_stride * word_size;
    part.rows = count;
    return part;
  }
};

/// Where the product's rows go. Each is a sequence of polynomials modulo X^degree + 1, and the
/// j-th of every `rows_per_sum` rows is multiplied by X^j before they are added up.
/// With both at 1, that is a plain matrix.
struct Target {
  static constexpr int kPanelRows = 16;
  static constexpr int kPanelColumns = 32;

  void* data = nullptr;  // contiguous
  int word_size = 8;     // 4 or 8
  int rows = 0;          // of the product
  int columns = 0;
  int degree = 1;
  int rows_per_sum = 1;
  /// If it has data: one word a row, added to the constant term of its last polynomial.
  Operand bodies = {};

  constexpr int sums() const { return ceil_div(rows, rows_per_sum); }

  /// What an element holds before any part of the product is added.
  constexpr std::uint64_t initial(int sum, int column) const {
    const int power = column - (columns - degree);
    if (power < 0 || power >= rows_per_sum) return 0;
    const int row = sum * rows_per_sum + power;
    if (!bodies.data || row >= rows) return 0;
    const std::uint64_t body = bodies.load(row, 0);
    return bodies.word_size == word_size ? body : (body + (std::uint64_t{1} << 31)) >> 32;
  }

  /// One lane's share, of kPanelColumns, in adding a panel of the product.
  /// `read(row, column)` counts from the panel's corner; `add(word*, word)` does the update.
  template <class Word, class Read, class Add>
  constexpr void add_panel(int first_row, int first_column, int lane, Read read, Add add) const {
    const int height = rows - first_row < kPanelRows ? rows - first_row : kPanelRows;
    if (height <= 0 || first_column + lane >= columns) return;
    int rotation = first_row % rows_per_sum;
    const int power = (first_column + lane) % degree;
    Word* polynomial = static_cast<Word*>(data) + std::int64_t{first_row / rows_per_sum} * columns +
                       (first_column + lane - power);
    const auto add_term = [&](int exponent, Word value) {
      const bool wraps = exponent >= degree;
      add(polynomial + (wraps ? exponent - degree : exponent), wraps ? Word{0} - value : value);
    };

    const bool in_one_polynomial = power >= lane && power - lane + kPanelColumns <= degree;
    if (in_one_polynomial && rotation + height <= rows_per_sum) {
      // Each antidiagonal goes to a single coefficient, so sum it first. A lane takes two.
      Word near = 0, far = 0;
      for (int row = 0; row < height; ++row) {
        const Word value = read(row, (lane - row) & (kPanelColumns - 1));
        near += row <= lane ? value : 0;
        far += row <= lane ? 0 : value;
      }
      add_term(power + rotation, near);
      if (lane < height - 1) add_term(power + rotation + kPanelColumns, far);
      return;
    }
    for (int row = 0; row < height; ++row) {
      add_term(power + rotation, read(row, lane));
      if (++rotation == rows_per_sum) {
        rotation = 0;
        polynomial += columns;
      }
    }
  }
};

}  // namespace sk::exact
