// The C++ type behind each DType, inside kernels.
#pragma once

#include <cstdint>
#include <sycl_kernels/dtype.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

#define SK_INLINE __attribute__((always_inline)) inline
#define SK_INLINE_LAMBDA __attribute__((always_inline))

namespace sk {

using Half = _Float16;

template <class T>
struct Complex {
  T re, im;
};

using ElementTypes = std::tuple<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                                std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, Half,
                                float, double, Complex<float>, Complex<double>>;

template <DType type>
using Element = std::tuple_element_t<static_cast<int>(type), ElementTypes>;

template <class T>
concept Integer = std::is_integral_v<T>;
template <class T>
concept Real = std::is_same_v<T, float> || std::is_same_v<T, double>;
template <class T>
concept ComplexNumber = std::is_same_v<T, Complex<float>> || std::is_same_v<T, Complex<double>>;

/// The type to read a T from memory as. Any nonzero byte is true, as in NumPy, whereas C++ takes a
/// `bool` to hold 0 or 1.
template <class T>
using InMemory = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

/// Any element of `Size` bytes, for kernels that only move data.
template <int Size>
using Bits =
    std::tuple_element_t<__builtin_ctz(Size), std::tuple<std::uint8_t, std::uint16_t, std::uint32_t,
                                                         std::uint64_t, Complex<std::uint64_t>>>;

/// Calls `body.operator()<i>()` for the one i below `Count` that equals `value`.
template <int Count, class Body>
SK_INLINE void dispatch(int value, Body&& body) {
  [&]<int... i>(std::integer_sequence<int, i...>) SK_INLINE_LAMBDA {
    (void)((value == i && (body.template operator()<i>(), true)) || ...);
  }(std::make_integer_sequence<int, Count>());
}

template <class Body>
SK_INLINE void dispatch_dtype(DType type, Body&& body) {
  dispatch<kDTypeCount>(static_cast<int>(type), [&]<int i>() SK_INLINE_LAMBDA {
    body.template operator()<static_cast<DType>(i)>();
  });
}

/// Calls `body.operator()<Bits<size>>()`, for sizes up to `Largest`.
template <int Largest = 16, class Body>
void dispatch_size(int size, Body&& body) {
  dispatch<__builtin_ctz(Largest) + 1>(
      __builtin_ctz(size), [&]<int log>() { body.template operator()<Bits<1 << log>>(); });
}

/// NumPy's `astype`.
template <class To, class From>
SK_INLINE To convert(From x) {
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (ComplexNumber<From>) {
    if constexpr (ComplexNumber<To>) {
      return {convert<decltype(To::re)>(x.re), convert<decltype(To::re)>(x.im)};
    } else if constexpr (std::is_same_v<To, bool>) {
      return (x.re != 0) | (x.im != 0);
    } else {
      return convert<To>(x.re);
    }
  } else if constexpr (ComplexNumber<To>) {
    return {convert<decltype(To::re)>(x), 0};
  } else if constexpr (std::is_same_v<From, Half>) {
    return convert<To>(static_cast<float>(x));
  } else if constexpr (std::is_same_v<To, Half> && Integer<From>) {
    return static_cast<Half>(static_cast<float>(x));
  } else if constexpr (Real<From> && Integer<To> && !std::is_same_v<To, bool> &&
                       (sizeof(To) < 4 || std::is_unsigned_v<To>)) {
    // Through a wider signed type, so that values out of range wrap alike on every device.
    if (sizeof(To) == 8 && x >= 0) return static_cast<To>(x);
    return static_cast<To>(static_cast<std::conditional_t<(sizeof(To) < 4), int, long>>(x));
  } else {
    return static_cast<To>(x);
  }
}

/// The elements that one work-item handles.
template <class T, int Width>
struct Pack {
  T at[Width];
};

/// A number from the host, in every place.
template <class T, int Width>
struct Uniform : Pack<T, Width> {};

template <class F, int Width, class... T>
SK_INLINE auto each(F function, const Pack<T, Width>&... packs) {
  Pack<decltype(function(packs.at[0]...)), Width> result;
#pragma unroll
  for (int i = 0; i < Width; ++i) result.at[i] = function(packs.at[i]...);
  return result;
}

template <int Width, class T>
SK_INLINE Pack<T, Width> splat(T value) {
  return each([value](bool) { return value; }, Pack<bool, Width>{});
}

template <class To, class From, int Width>
SK_INLINE Pack<To, Width> convert_each(const Pack<From, Width>& pack) {
  return each([](From x) SK_INLINE_LAMBDA { return convert<To>(x); }, pack);
}

}  // namespace sk
