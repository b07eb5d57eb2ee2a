// What the source that `fuse` writes builds on.
#pragma once

#include <sycl_kernels/detail/map.hpp>
#include <sycl_kernels/detail/reduce.hpp>

namespace sk {

/// The bytes of one element.
struct Words {
  std::uint64_t low, high;
};

template <class T, class Cursor>
SK_INLINE Uniform<T, Cursor::kWidth> spread(const Words& words) {
  T value;
  __builtin_memcpy(&value, &words, sizeof value);
  return {splat<Cursor::kWidth>(value)};
}

struct Elementwise {};

template <DType type, bool kSmallest>
struct ExtremeOf : Extreme<Bits<size_of(type)>> {
  ExtremeOf() { this->ordering = Ordering(type, kSmallest, false); }
};

/// `address` is that of a FusedCall.
template <class Body>
void launch_fused(sycl::queue& queue, const DeviceInfo& device, std::uint64_t address) {
  const FusedCall& call = *reinterpret_cast<const FusedCall*>(address);
  Body body{};
  __builtin_memcpy(body.scalars, call.scalars, sizeof body.scalars);
  if constexpr (std::is_base_of_v<Elementwise, Body>) {
    launch_map(queue, device, *call.plan, body);
  } else {
    launch_reduce(queue, device, *call.plan, *call.fold, body);
  }
}

}  // namespace sk
