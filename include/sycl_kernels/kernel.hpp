// The header for kernels that Python calls:
//
//   void scale(sycl::queue& q, float a, sk::Span<float> x) {
//     q.parallel_for(x.size(), [=](sycl::id<1> i) { x[i] *= a; });
//   }
//   SK_EXPORT(scale);
//
// A `const sk::DeviceInfo&` may follow the queue; Python passes neither.
#pragma once

// The parts of SYCL that most kernels use. <sycl/sycl.hpp> has the rest, and takes longer.
#include <sycl_kernels/detail/sycl.hpp>
// The headers below need the one above.
#include <sycl/atomic_fence.hpp>
#include <sycl/reduction.hpp>
#include <sycl/usm.hpp>
#include <sycl_kernels/detail/export.hpp>
#include <sycl_kernels/detail/kernel_names.hpp>
#include <sycl_kernels/views.hpp>

namespace sk {

// As `queue.parallel_for`, but quicker, since they make no event.

template <int N, class Kernel>
void parallel_for(sycl::queue& queue, sycl::range<N> range, const Kernel& kernel) {
  sycl::ext::oneapi::experimental::parallel_for(queue, range, kernel);
}

template <class Kernel>
void parallel_for(sycl::queue& queue, std::size_t count, const Kernel& kernel) {
  sk::parallel_for(queue, sycl::range<1>(count), kernel);
}

template <int N, class Kernel>
void parallel_for(sycl::queue& queue, sycl::nd_range<N> range, const Kernel& kernel) {
  sycl::ext::oneapi::experimental::nd_launch(queue, range, kernel);
}

}  // namespace sk

/// Exports a function under another name: `SK_EXPORT_AS(axpy_f32, axpy<float>);`
#define SK_EXPORT_AS(name, ...) \
  [[maybe_unused]] static const ::sk::detail::Registration<&__VA_ARGS__> sk_exported_##name(#name)

#define SK_EXPORT(function) SK_EXPORT_AS(function, function)
