// How a kernel sees an array. Both types are small, and are captured by value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <sycl_kernels/detail/bounds.hpp>

namespace sk {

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
  T& operator[](std::size_t index) const {
    return guard_.admits(index, size_, -1) ? data_[index] : *static_cast<T*>(guard_.stand_in());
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
  T& operator()(Indices... indices) const {
    return element(std::array<std::int64_t, N>{static_cast<std::int64_t>(indices)...});
  }
  /// For a `sycl::id` or a `sycl::item`.
  template <class Id>
    requires(Id::dimensions == N)
  T& operator[](const Id& id) const {
    return element(id);
  }
  T& operator[](std::size_t index) const
    requires(N == 1)
  {
    return (*this)(index);
  }

 private:
  template <class Indices>
  T& element(const Indices& indices) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis < N; ++axis) {
      const auto index = static_cast<std::int64_t>(indices[axis]);
      if (!guard_.admits(index, shape_[axis], axis)) return *static_cast<T*>(guard_.stand_in());
      offset += index * strides_[axis];
    }
    return data_[offset];
  }

  T* data_;
  std::array<std::int64_t, N> shape_;
  std::array<std::int64_t, N> strides_;
  detail::Guard guard_;
};

}  // namespace sk
