// Elementwise functions: promotion, broadcasting and outputs.
#pragma once

#include <sycl_kernels/detail/function_table.hpp>

#include "ops/plan.hpp"

namespace sk {

/// An operand as the caller gave it: the array, or the scalar if that is null.
struct Input {
  const Array* array = nullptr;
  Scalar scalar{};

  Input() = default;
  Input(const Array& x) : array(&x) {}
  Input(const Scalar& value) : scalar(value) {}
  DType dtype() const { return array ? array->dtype : scalar.dtype; }
  bool is_weak() const { return !array && scalar.weak; }
};

DType result_type(std::span<const Input> inputs, DType default_real);
/// The type that the function computes in. Throws TypeError if it is not defined there.
DType operand_type(Function function, std::span<const Input> inputs, DType default_real);

/// What the arrays among some operands have in common.
class Broadcast {
 public:
  /// Throws unless there is an array, all are on one device, and their shapes broadcast.
  Broadcast(std::span<const Input> inputs, const char* operation);
  Device& device() const { return first_->device(); }
  const Dims& shape() const { return shape_; }
  /// An array for a result, laid out as the operands are, so that all run along memory together.
  Array allocate(DType dtype) const;

 private:
  std::span<const Input> inputs_;
  const Array* first_ = nullptr;
  Dims shape_;
};

/// Writes to `out` if given, as if the inputs were read whole first.
Array apply(Function function, std::span<const Input> inputs, const Array* out = nullptr);
inline Array apply(Function function, std::initializer_list<Input> inputs) {
  return apply(function, std::span(inputs.begin(), inputs.size()));
}

/// Throws unless `out` is writable and can hold a result of this shape and type.
void check_out(const Array& out, const Dims& shape, DType dtype, const char* operation);
/// A copy of the matrices in `x`, with zeros above or below the diagonal.
Array triangle(const Array& x, std::int64_t diagonal, bool lower);

/// Stores a result in the caller's `out`, which must have its shape and no lower a kind of type.
Array store(const Array& result, const Array& out, const char* operation);

}  // namespace sk
