// Maps any real element to an unsigned key of the same size and order, so that one kernel per
// size compares every type.
#pragma once

#include <cstdint>
#include <sycl_kernels/dtype.hpp>
#include <type_traits>

namespace sk {

struct Ordering {
  std::uint64_t sign = 0;       // the sign bit, if the type has one
  std::uint64_t magnitude = 0;  // a float's other bits
  std::uint64_t infinity = 0;   // a larger magnitude is a NaN, which gets the largest key
  std::uint64_t reverse = 0;
  std::uint64_t zero_sign = 0;   // cleared from a zero, so that -0 ties with +0
  std::uint8_t top_byte = 0xff;  // 1 for booleans, so that all nonzero bytes tie

  constexpr Ordering() = default;
  constexpr Ordering(DType type, bool descending, bool merge_zeros) {
    const int bits = 8 * size_of(type);
    if (kind_of(type) == Kind::signed_integer || kind_of(type) == Kind::real) {
      sign = std::uint64_t{1} << (bits - 1);
    }
    if (kind_of(type) == Kind::real) {
      const int fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
      magnitude = sign - 1;
      infinity = magnitude >> fraction_bits << fraction_bits;
      zero_sign = merge_zeros ? sign : 0;
    }
    if (type == DType::bool_) top_byte = 1;
    reverse = descending ? ~std::uint64_t{0} : 0;
  }

  template <class Key>
  Key key(Key bits) const {
    if constexpr (sizeof(Key) == 1) bits = bits < top_byte ? bits : top_byte;
    const Key size = bits & Key(magnitude);
    bits &= size == 0 ? Key(~zero_sign) : Key(~Key(0));
    const Key key = bits ^ Key(sign ^ reverse) ^ if_negative(bits);
    return size > Key(infinity) ? Key(~Key(0)) : key;
  }

  /// The inverse of `key`, but for a NaN's payload.
  template <class Key>
  Key bits(Key key) const {
    key ^= Key(sign ^ reverse);
    return key ^ if_negative(key);
  }

 private:
  template <class Key>
  Key if_negative(Key bits) const {
    return static_cast<std::make_signed_t<Key>>(bits) < 0 ? Key(magnitude) : Key(0);
  }
};

}  // namespace sk
