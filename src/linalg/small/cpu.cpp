#include "linalg/small/launch.hpp"

void sk::linalg::sk_small_cpu(sycl::queue& queue, const SmallJob& job, DType type) {
  launch_small<Home::cpu>(queue, job, type);
}
