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
#include <sycl/detail/core.hpp>
// The headers below need the one above.
#include <sycl/atomic_fence.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/builtins.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/reduction.hpp>
#include <sycl/sub_group.hpp>
#include <sycl/usm.hpp>
#include <sycl_kernels/detail/export.hpp>
#include <sycl_kernels/detail/kernel_names.hpp>
#include <sycl_kernels/views.hpp>

/// Exports a function under another name: `SK_EXPORT_AS(axpy_f32, axpy<float>);`
#define SK_EXPORT_AS(name, ...) \
  [[maybe_unused]] static const ::sk::detail::Registration<&__VA_ARGS__> sk_exported_##name(#name)

#define SK_EXPORT(function) SK_EXPORT_AS(function, function)
