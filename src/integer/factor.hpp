// The right operand of exact products, laid out once for the unit that will multiply by it.
#pragma once

#include <memory>
#include <optional>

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

enum class Route {
  hopper,   // our own tensor-core kernel
  avx512,   // host code, with VNNI
  avx2,     // host code
  library,  // the BLAS back end's int8 product, or its generic kernel
};

bool has_route(const Device& device, Route route);
/// The forced route if the device has it, and otherwise its fastest.
Route choose_route(const Device& device);
/// Lets tests and benchmarks reach every route, at any size. Applies to the whole process.
void force_route(std::optional<Route> route);
bool is_route_forced();

/// `base_log` is that of the left operands' digits, or zero if they are whole words like these.
std::unique_ptr<Factor> prepare(Device& device, Route route, const Operand& right, int base_log,
                                Uses uses);

}  // namespace sk::exact
