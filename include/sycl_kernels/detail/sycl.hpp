// The parts of SYCL that our kernels use. All of <sycl/sycl.hpp> takes twice as long to compile.
#pragma once

#include <sycl_kernels/detail/ballot.hpp>
// SYCL's own headers must follow that one.
#include <sycl/detail/core.hpp>
// The headers below need the one above.
#include <sycl/atomic_ref.hpp>
#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/sub_group.hpp>
