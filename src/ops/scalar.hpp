// A number given on the host.
#pragma once

#include <array>
#include <complex>
#include <optional>

#include "core/array.hpp"

namespace sk {

struct Scalar {
  DType dtype;
  /// A Python number, which takes the type of the arrays beside it where its kind allows.
  bool weak = true;
  /// Empty for a float, and for an integer past 128 bits.
  std::optional<__int128> integer = std::nullopt;
  /// Infinite for an integer past the range of floats.
  std::complex<double> value = 0;

  static Scalar of(std::int64_t integer) { return {DType::int64, true, integer, double(integer)}; }
  bool fits(DType integer_type) const;
};

using Encoded = std::array<std::uint64_t, 2>;

/// The bytes of the scalar as an element of `type`. Throws OverflowError if an integer type cannot
/// hold it, or if it is an integer past the range of floats.
Encoded encode(const Scalar& scalar, DType type);

/// float64 where the device has it.
DType default_real(const Device& device);
/// The type of a weak scalar of type `weak` combined with an array of type `strong`.
DType promote_weak(DType strong, DType weak, DType default_real);

}  // namespace sk
