// The right operand of exact products, laid out once for the unit that will multiply by it.
#pragma once

#include "core/array.hpp"
#include "integer/product.hpp"

namespace sk::exact {

/// The most rows that a right operand may have, so that 32 bits index its limbs.
inline constexpr std::int64_t kMaxColumns = std::int64_t{1} << 27;

class Factor {
 public:
  virtual ~Factor() = default;

  /// Gives `target` its initial values and adds the product, in order with the device's queue.
  virtual void multiply_once(const Operand& left, const Target& target, Uses uses) const = 0;
  /// How many rows `multiply_once` should get, for its scratch memory to stay bounded.
  virtual std::int64_t rows_per_pass() const = 0;
  /// Writes the operand to a contiguous (words, levels, rows) array.
  virtual void restore(const Array& out) const = 0;

  Array storage;
};

/// `multiply_once` for any number of rows. `target.rows` is ignored. `uses` covers `left` and
/// `target`.
void multiply(const Operand& left, const Factor& right, Target target, Uses uses);

}  // namespace sk::exact
