// NumPy's transforms, along any axes of any array.
#pragma once

#include <optional>
#include <span>

#include "core/array.hpp"

namespace sk::fft {

/// The direction that divides by the length. `ortho` has both divide by its root.
enum class Norm { backward, ortho, forward };

/// One of NumPy's functions.
struct Transform {
  enum Real { neither, input, output };

  const char* name;
  bool is_inverse;
  /// The side that is real, if the other holds half of a Hermitian sequence along the last axis.
  Real real;
};

struct Along {
  std::int64_t axis;
  /// By default, that which the input's extent stands for.
  std::optional<std::int64_t> length;
};

/// An axis may come more than once. `x` is not changed, unless it overlaps `out`.
Array transform(const Transform& kind, const Array& x, std::span<const Along> axes, Norm norm,
                const Array* out);

}  // namespace sk::fft
