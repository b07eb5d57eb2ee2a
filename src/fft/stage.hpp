// Brings an array of any type and strides into a layout that libraries transform in one call.
#pragma once

#include "libraries/fft.hpp"

namespace sk::fft {

/// A transform along up to `kMaxRank` different axes. The last is the halved one of real data.
struct Stage {
  Operation operation;
  bool is_double;
  Dims axes;
  /// Of the signal. The input is cut, or padded with zeros, to suit them.
  Dims lengths;
  double scale = 1;

  DType input_type() const { return type(operation == Operation::from_real); }
  DType output_type() const { return type(operation == Operation::to_real); }
  Dims input_shape(const Dims& given) const { return resized(given, Operation::to_real); }
  Dims output_shape(const Dims& given) const { return resized(given, Operation::from_real); }

  /// Returns `out` if it could write straight to it, and otherwise a new array.
  Array run(const Array& x, const Array* out) const;

 private:
  DType type(bool is_real) const;
  Dims resized(Dims shape, std::optional<Operation> halved_for) const;
};

}  // namespace sk::fft
