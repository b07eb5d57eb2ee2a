// TFHE's keyswitches, as one exact product of digits by a prepared key.
#pragma once

#include <optional>

#include "integer/route.hpp"

namespace sk::exact {

/// The signed digits of every word, along a new last axis.
Array decompose(const Array& x, std::int64_t base_log, std::int64_t levels, bool preround);

enum class KeyKind { keyswitch, packing };

class Key {
 public:
  /// `words` is (n, levels, n_out + 1), or for packing (n, levels, k + 1, N).
  Key(KeyKind kind, const Array& words, std::int64_t base_log);

  /// Checks the arguments of `apply`, and gives the shape of its result.
  Dims result_shape(const Dims& lwes, DType dtype, std::int64_t lwes_per_glwe) const;
  /// `lwes_per_glwe` is 1 for the LWE keyswitch.
  Array apply(const Array& lwes, std::int64_t lwes_per_glwe, bool preround,
              const std::optional<Array>& out) const;

  /// The words that the key was made from.
  Array words() const;
  std::int64_t nbytes() const { return factor_->storage.nbytes(); }

 private:
  const char* operation() const;
  /// The coefficients of a polynomial. An LWE's words are polynomials of one.
  std::int64_t degree() const { return kind_ == KeyKind::packing ? shape_[3] : 1; }
  std::int64_t columns() const { return shape_[2] * degree(); }

  KeyKind kind_;
  Dims shape_;
  DType dtype_;
  int base_log_;
  std::unique_ptr<Factor> factor_;
};

}  // namespace sk::exact
