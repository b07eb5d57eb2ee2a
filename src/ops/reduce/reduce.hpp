// Reductions over any set of axes.
#pragma once

#include <functional>

#include "ops/plan.hpp"
#include "ops/reduce/kernels.hpp"

namespace sk {

const char* name_of(Reduction reduction);

/// A bit for each axis.
using AxisSet = std::uint64_t;
AxisSet all_axes(int ndim);
/// Throws for an axis that is out of range or repeated.
AxisSet axis_set(const Dims& axes, int ndim, const char* operation);

/// The first pass of a reduction, which alone sees the operands.
struct FirstPass {
  Reduction reduction;
  DType result;
  int width;
  std::function<void(sycl::queue&, const Plan&, const Fold&)> launch;
  Index divisor = 0;
};

/// Reduces what `pass` computes from the operands, which broadcast to `shape` and include an array.
Array reduce(const FirstPass& pass, std::span<const Source> operands, const Dims& shape,
             AxisSet axes, bool keepdims);

/// Sums and products have the type `accumulator_of(x.dtype)`. Positions count through the reduced
/// axes in C order. A `divisor` divides a float sum of any elements, without a launch of its own.
Array reduce(Reduction reduction, const Array& x, AxisSet axes, bool keepdims, Index divisor = 0);

/// The sum of (x - centre)^2, both being float32 or both float64.
Array squared_deviation(const Array& x, const Array& centre, AxisSet axes, bool keepdims,
                        Index divisor);

}  // namespace sk
