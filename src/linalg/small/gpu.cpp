#include "linalg/small/launch.hpp"

void sk::linalg::sk_small(sycl::queue& queue, const SmallJob& job, DType type) {
  (job.scratch ? launch_small<Home::scratch> : launch_small<Home::local>)(queue, job, type);
}
