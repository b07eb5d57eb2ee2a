// Built with check_bounds. Its axpy has the name of the one in samples.cpp, and another body.
#include <sycl_kernels/kernel.hpp>

void axpy(sycl::queue& q, float a, sk::Span<const float> x, sk::Span<float> y) {
  q.parallel_for(y.size(), [=](sycl::id<1> i) { y[i] -= a * x[i]; });
}
SK_EXPORT(axpy);

void scan_rows(sycl::queue& q, sk::View<int, 2> x, std::int64_t row, std::int64_t column) {
  q.single_task<class ScanRows>([=] { x(row, column) = 1; });
}
SK_EXPORT_AS(mark, scan_rows);
