// How a kernel sees an array. Both types are small, and are captured by value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <sycl_kernels/detail/bounds.hpp>
#include <type_traits>

namespace sk {
namespace detail {

/// In an array any nonzero byte is true, whereas C++ takes a `bool` to hold 0 or 1. So a constant
/// one is given by value, and another is set to 1 before it is handed out. The compiler drops that
/// step where the kernel only writes.
template <class T>
decltype(auto) element_at(T* address) {
  if constexpr (std::is_same_v<T, const bool>) {
    return *reinterpret_cast<const unsigned char*>(address) != 0;
  } else {
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (std::is_same_v<T, bool>) {
      if (*reinterpret_cast<unsigned char*>(address) > 1) *address = true;
    }
#endif
    return *address;
  }
}

}  // namespace detail

/// The elements of a C-contiguous array of any shape. A `const T` takes read-only arrays too.
template <class T>
class Span {
 public:
  Span(T* data, std::size_t size, detail::Guard guard) : data_(data), size_(size), guard_(guard) {}

  /// A `Span<T>` can be passed on as a `Span<const T>`.
  operator Span<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data_, size_, guard_};
  }

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  decltype(auto) operator[](std::size_t index) const {
    const bool admitted = guard_.admits(index, size_, -1);
    return detail::element_at(admitted ? data_ + index : static_cast<T*>(guard_.stand_in()));
  }

 private:
  T* data_;
  std::size_t size_;
  detail::Guard guard_;
};

/// An array of `N` dimensions with any strides.
template <class T, int N>
class View {
 public:
  View(T* data, const std::int64_t* shape, const std::int64_t* strides, detail::Guard guard)
      : data_(data), guard_(guard) {
    for (int axis = 0; axis < N; ++axis) {
      shape_[axis] = shape[axis];
      strides_[axis] = strides[axis];
    }
  }

  /// The element whose indices are all zero.
  T* data() const { return data_; }
  std::size_t shape(int axis) const { return shape_[axis]; }
  /// In elements. It may be zero or negative.
  std::int64_t stride(int axis) const { return strides_[axis]; }
  std::size_t size() const {
    std::size_t product = 1;
    for (const std::int64_t extent : shape_) product *= extent;
    return product;
  }

  /// The shape, for `parallel_for`.
  auto range() const
    requires(N >= 1 && N <= 3)
  {
    return std::apply([](auto... extents) { return sycl::range<N>(extents...); }, shape_);
  }

  template <class... Indices>
    requires(sizeof...(Indices) == N)
  decltype(auto) operator()(Indices... indices) const {
    const std::array<std::int64_t, N> all{static_cast<std::int64_t>(indices)...};
    return detail::element_at(address(all));
  }
  /// For a `sycl::id` or a `sycl::item`.
  template <class Id>
    requires(Id::dimensions == N)
  decltype(auto) operator[](const Id& id) const {
    return detail::element_at(address(id));
  }
  decltype(auto) operator[](std::size_t index) const
    requires(N == 1)
  {
    return (*this)(index);
  }

 private:
  template <class Indices>
  T* address(const Indices& indices) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis < N; ++axis) {
      const auto index = static_cast<std::int64_t>(indices[axis]);
      if (!guard_.admits(index, shape_[axis], axis)) return static_cast<T*>(guard_.stand_in());
      offset += index * strides_[axis];
    }
    return data_ + offset;
  }

  T* data_;
  std::array<std::int64_t, N> shape_;
  std::array<std::int64_t, N> strides_;
  detail::Guard guard_;
};

}  // namespace sk
