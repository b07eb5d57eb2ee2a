#include <sycl_kernels/kernel.hpp>

/// One explicit step of the heat equation. The border keeps its temperature.
void step(sycl::queue& q, float rate, sk::View<const float, 2> now, sk::View<float, 2> next) {
  if (now.range() != next.range()) throw std::invalid_argument("step: the shapes differ");
  q.parallel_for(now.range(), [=](sycl::id<2> at) {
    const auto i = at[0], j = at[1];
    float change = 0;
    if (i > 0 && j > 0 && i + 1 < now.shape(0) && j + 1 < now.shape(1)) {
      change = now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1) - 4 * now[at];
    }
    next[at] = now[at] + rate * change;
  });
}
SK_EXPORT(step);
