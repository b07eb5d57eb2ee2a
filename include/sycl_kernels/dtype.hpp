// The element types, as plain data that needs no SYCL header.
#pragma once

#include <cstdint>

namespace sk {

enum class DType : std::uint8_t {
  bool_,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  float32,
  float64,
  complex64,
  complex128,
};
inline constexpr int kDTypeCount = 14;

enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, real, complex };

struct DTypeInfo {
  const char* name;  // NumPy's
  Kind kind;
  int size;
};

inline constexpr DTypeInfo kDTypes[kDTypeCount] = {
    {"bool", Kind::boolean, 1},
    {"int8", Kind::signed_integer, 1},
    {"int16", Kind::signed_integer, 2},
    {"int32", Kind::signed_integer, 4},
    {"int64", Kind::signed_integer, 8},
    {"uint8", Kind::unsigned_integer, 1},
    {"uint16", Kind::unsigned_integer, 2},
    {"uint32", Kind::unsigned_integer, 4},
    {"uint64", Kind::unsigned_integer, 8},
    {"float16", Kind::real, 2},
    {"float32", Kind::real, 4},
    {"float64", Kind::real, 8},
    {"complex64", Kind::complex, 8},
    {"complex128", Kind::complex, 16},
};

constexpr const char* name_of(DType type) { return kDTypes[static_cast<int>(type)].name; }
constexpr Kind kind_of(DType type) { return kDTypes[static_cast<int>(type)].kind; }
constexpr int size_of(DType type) { return kDTypes[static_cast<int>(type)].size; }

constexpr bool is_integer(DType type) {
  return kind_of(type) == Kind::signed_integer || kind_of(type) == Kind::unsigned_integer;
}
constexpr bool is_inexact(DType type) { return kind_of(type) >= Kind::real; }
constexpr bool needs_float64(DType type) {
  return type == DType::float64 || type == DType::complex128;
}

}  // namespace sk
