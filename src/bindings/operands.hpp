// Python objects as the operands of array operations.
#pragma once

#include "bindings/bindings.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"

namespace sk {

/// Anything with `__index__`. Throws ValueError past 64 bits.
std::int64_t to_integer(nb::handle object);

/// A Python or NumPy number.
std::optional<Scalar> to_scalar(nb::handle object);

/// Converts operands, and keeps alive the arrays that it adopts from other libraries.
class Inputs {
 public:
  /// False if `object` is neither a number nor a device array.
  bool add(nb::handle object);
  std::span<const Input> all() const { return {inputs_, count_}; }

 private:
  Input inputs_[kMaxOperands];
  nb::object adopted_[kMaxOperands];
  std::size_t count_ = 0;
};

[[noreturn]] void refuse_operand(nb::handle object, const char* operation);

/// Inside a function that `fuse` is tracing, operands record the operation instead of running it.
bool is_traced(nb::handle object);

/// None for every axis, an integer or a sequence of them.
AxisSet to_axes(nb::handle axis, int ndim, const char* operation);

void bind_fusion(nb::module_& module);
void bind_indexing(nb::class_<Array>& array);
void bind_operators(nb::class_<Array>& array);

}  // namespace sk
