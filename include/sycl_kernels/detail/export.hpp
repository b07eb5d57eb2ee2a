// Describes an exported function's parameters to the bindings, and unpacks its arguments.
#pragma once

#include <array>
#include <complex>
#include <cstring>
#include <sycl_kernels/detail/module_abi.hpp>
#include <sycl_kernels/detail/types.hpp>
#include <sycl_kernels/views.hpp>

namespace sk::detail {

template <class T>
constexpr DType dtype_of() {
  constexpr int kSize = sizeof(T);
  constexpr bool kComplex = ComplexNumber<T> || std::is_same_v<T, std::complex<float>> ||
                            std::is_same_v<T, std::complex<double>>;
  constexpr bool kReal = Real<T> || std::is_same_v<T, Half> || std::is_same_v<T, sycl::half>;
  static_assert(kComplex || kReal || (Integer<T> && kSize <= 8),
                "after the queue, an exported function takes sk::Span<T>, sk::View<T, N> or T, "
                "where T is bool, an integer, sycl::half, float, double or std::complex");
  const Kind kind = kComplex                  ? Kind::complex
                    : kReal                   ? Kind::real
                    : std::is_same_v<T, bool> ? Kind::boolean
                    : std::is_signed_v<T>     ? Kind::signed_integer
                                              : Kind::unsigned_integer;
  for (int i = 0; i < kDTypeCount; ++i) {
    if (kDTypes[i].kind == kind && kDTypes[i].size == kSize) return static_cast<DType>(i);
  }
  return {};
}

template <class T>
struct Passing {
  static constexpr abi::Parameter kParameter{abi::Role::scalar, dtype_of<T>()};
  static T unpack(const abi::Argument& argument, Guard) {
    T value;
    std::memcpy(static_cast<void*>(&value), argument.scalar, sizeof(T));
    return value;
  }
};

template <class T>
struct Passing<Span<T>> {
  static constexpr abi::Parameter kParameter{abi::Role::span, dtype_of<std::remove_const_t<T>>(),
                                             !std::is_const_v<T>};
  static Span<T> unpack(const abi::Argument& argument, Guard guard) {
    return Span<T>(static_cast<T*>(argument.data), argument.size, guard);
  }
};

template <class T, int N>
struct Passing<View<T, N>> {
  static constexpr abi::Parameter kParameter{abi::Role::view, dtype_of<std::remove_const_t<T>>(),
                                             !std::is_const_v<T>, N};
  static View<T, N> unpack(const abi::Argument& argument, Guard guard) {
    return View<T, N>(static_cast<T*>(argument.data), argument.shape, argument.strides, guard);
  }
};

template <auto function, bool kTakesInfo, class... P>
struct Exported {
  static_assert(sizeof...(P) <= abi::kMaxParameters,
                "an exported function has too many parameters");
  static constexpr std::array<abi::Parameter, sizeof...(P)> kParameters{Passing<P>::kParameter...};

  static void call(sycl::queue& queue, const DeviceInfo& info, const abi::Argument* arguments) {
    const BoundsCheck check(queue);
    [&]<int... i>(std::integer_sequence<int, i...>) {
      if constexpr (kTakesInfo) {
        function(queue, info, Passing<P>::unpack(arguments[i], check.guard(i + 1))...);
      } else {
        function(queue, Passing<P>::unpack(arguments[i], check.guard(i + 1))...);
      }
    }(std::make_integer_sequence<int, sizeof...(P)>());
    check.finish();
  }
};

template <class T>
concept Queue = std::is_same_v<std::remove_cvref_t<T>, sycl::queue>;

// Only declared: the result types take a signature apart.
template <auto function, Queue Q, class... P>
Exported<function, false, std::remove_cvref_t<P>...> exported(void (*)(Q, P...));
template <auto function, Queue Q, class... P>
Exported<function, true, std::remove_cvref_t<P>...> exported(void (*)(Q, const DeviceInfo&, P...));

inline const abi::Function* last_function = nullptr;

template <auto function>
class Registration {
  static_assert(
      requires { exported<function>(function); },
      "an exported function returns void, and its first parameter is a sycl::queue&");
  using Entry = decltype(exported<function>(function));

 public:
  explicit Registration(const char* name)
      : entry_{name, Entry::kParameters.data(), static_cast<int>(Entry::kParameters.size()),
               Entry::call, std::exchange(last_function, &entry_)} {}

 private:
  abi::Function entry_;
};

}  // namespace sk::detail

extern "C" [[gnu::used, gnu::visibility("default")]] inline const sk::abi::Function*
sk_module_functions() {
  return sk::detail::last_function;
}
