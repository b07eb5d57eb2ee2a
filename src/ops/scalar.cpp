#include "ops/scalar.hpp"

#include <cmath>
#include <cstring>
#include <iomanip>
#include <sycl_kernels/detail/types.hpp>

namespace sk {
namespace {

/// Signed and unsigned integers rank alike.
int rank_of(DType type) { return is_integer(type) ? 1 : static_cast<int>(kind_of(type)); }

}  // namespace

bool Scalar::fits(DType type) const {
  const int bits = 8 * size_of(type) - (kind_of(type) == Kind::signed_integer);
  const __int128 limit = __int128{1} << bits;
  const __int128 lowest = kind_of(type) == Kind::signed_integer ? -limit : 0;
  if (integer) return lowest <= *integer && *integer < limit;
  return is_inexact(dtype) && lowest <= std::trunc(value.real()) && value.real() < limit;
}

Encoded encode(const Scalar& scalar, DType type) {
  if (kind_of(scalar.dtype) == Kind::complex && kind_of(type) != Kind::complex &&
      type != DType::bool_) {
    throw TypeError("cannot store the complex number ", scalar.value, " as ", type);
  }
  if (is_integer(scalar.dtype) && std::isinf(scalar.value.real()) && type != DType::bool_) {
    throw OverflowError("an integer of more than 308 digits is out of range for ", type);
  }
  if (is_integer(type) && !scalar.fits(type)) {
    const long double number = scalar.integer ? (long double)*scalar.integer : scalar.value.real();
    throw OverflowError("the number ", std::setprecision(20), number, " is out of range for ",
                        type);
  }
  Encoded bytes{};
  dispatch_dtype(type, [&]<DType known>() {
    // Through a double, a large integer would be rounded, or rounded twice.
    const Element<known> element =
        scalar.integer
            ? convert<Element<known>>(*scalar.integer)
            : convert<Element<known>>(Complex<double>{scalar.value.real(), scalar.value.imag()});
    std::memcpy(bytes.data(), &element, sizeof element);
  });
  return bytes;
}

DType default_real(const Device& device) {
  return device.info().has_float64 ? DType::float64 : DType::float32;
}

DType promote_weak(DType strong, DType weak, DType default_real) {
  if (rank_of(weak) <= rank_of(strong)) return strong;
  if (is_integer(weak)) return DType::int64;
  const DType real = kind_of(strong) == Kind::real ? strong : default_real;
  return kind_of(weak) == Kind::real ? real : promote(real, DType::complex64);
}

}  // namespace sk
