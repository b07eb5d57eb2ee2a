// The SYCL runtime looks kernels up by name across the whole process, so two modules with a
// function `axpy` would run one and the same kernel. This puts the module's id into every name.
#pragma once

#include <cstdint>
#include <sycl/detail/core.hpp>

#ifdef SK_MODULE_ID

namespace sk::detail {

/// Only numbers, because the compiler must be able to declare a kernel's name ahead of its source.
template <long Module, long Hash>
class Kernel;

/// 63 bits of FNV-1a.
constexpr long hash(const char* text) {
  std::uint64_t value = 0xcbf29ce484222325;
  for (; *text; ++text) value = (value ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
  return static_cast<long>(value >> 1);
}

template <class Name, class Type>
struct KernelName {
  using name = Kernel<SK_MODULE_ID, hash(__builtin_sycl_unique_stable_name(KernelName))>;
};

}  // namespace sk::detail

// The constraints only make these win over the header's own definitions.
template <class Name, class Type>
  requires std::is_class_v<Type>
struct sycl::detail::get_kernel_name_t<Name, Type> : sk::detail::KernelName<Name, Type> {};

template <class Type>
  requires std::is_class_v<Type>
struct sycl::detail::get_kernel_name_t<sycl::detail::auto_name, Type>
    : sk::detail::KernelName<void, Type> {};

#endif
