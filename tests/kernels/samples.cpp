// One module for most of the tests, since each compilation takes seconds.
#include <sycl_kernels/kernel.hpp>

template <class T>
using In = sk::Span<const T>;

void axpy(sycl::queue& q, float a, sk::Span<const float> x, sk::Span<float> y) {
  if (x.size() != y.size()) throw std::invalid_argument("x and y differ in size");
  q.parallel_for(y.size(), [=](sycl::id<1> i) { y[i] += a * x[i]; });
}
SK_EXPORT(axpy);

void quotient_and_root(sycl::queue& q, In<float> x, In<float> y, sk::View<float, 2> out) {
  sk::parallel_for(q, x.size(), [=](sycl::id<1> i) {
    out(0, i) = x[i] / y[i];
    out(1, i) = sycl::sqrt(x[i]);
  });
}
SK_EXPORT(quotient_and_root);

template <class T>
void copy(sycl::queue& q, sk::View<const T, 2> from, sk::View<T, 2> to) {
  sk::parallel_for(q, to.range(), [=](sycl::id<2> i) { to[i] = from[i]; });
}
SK_EXPORT_AS(copy_int32, copy<int>);
SK_EXPORT_AS(copy_complex64, copy<std::complex<float>>);

void histogram(sycl::queue& q, In<std::uint8_t> bytes, sk::Span<unsigned> counts) {
  using sycl::memory_order, sycl::memory_scope;
  q.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<unsigned> local(256, handler);
    handler.parallel_for(sycl::nd_range<1>(8 * 256, 256), [=](sycl::nd_item<1> item) {
      const auto bin = item.get_local_id(0);
      local[bin] = 0;
      sycl::group_barrier(item.get_group());
      for (auto i = item.get_global_id(0); i < bytes.size(); i += item.get_global_range(0)) {
        ++sycl::atomic_ref<unsigned, memory_order::relaxed, memory_scope::work_group>(
            local[bytes[i]]);
      }
      sycl::group_barrier(item.get_group());
      sycl::atomic_ref<unsigned, memory_order::relaxed, memory_scope::device>(counts[bin]) +=
          local[bin];
    });
  });
}
SK_EXPORT(histogram);

void scan_rows(sycl::queue& q, sk::View<int, 2> x, sk::Span<int> totals) {
  const sycl::nd_range<2> range(x.range(), {1, x.shape(1)});
  q.parallel_for<class ScanRows>(range, [=](sycl::nd_item<2> item) {
    int& element = x[item.get_global_id()];
    const int total = sycl::reduce_over_group(item.get_group(), element, sycl::plus<>());
    element = sycl::inclusive_scan_over_group(item.get_group(), element, sycl::plus<>());
    if (item.get_group().leader()) totals[item.get_global_id(0)] = total;
  });
}
SK_EXPORT(scan_rows);

void total(sycl::queue& q, sk::View<const int, 1> x, sk::View<int, 0> sum) {
  q.parallel_for(x.range(), sycl::reduction(sum.data(), sycl::plus<>()),
                 [=](sycl::id<1> i, auto& partial) { partial += x[i]; });
}
SK_EXPORT(total);

void echo(sycl::queue& q, const sk::DeviceInfo& device, bool flag, std::int8_t small,
          std::uint64_t large, sycl::half half, std::complex<float> z, sk::Span<float> out) {
  const float is_cpu = device.is_cpu;
  sk::parallel_for(q, sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
    out[0] = flag;
    out[1] = small;
    out[2] = large % 1000;
    out[3] = half;
    out[4] = z.imag();
    out[5] = is_cpu;
  });
}
SK_EXPORT(echo);

void fail(sycl::queue&, int how) {
  if (how == 0) throw std::runtime_error("it went wrong");
  if (how == 1) throw sycl::exception(sycl::errc::invalid, "SYCL says no");
  throw how;
}
SK_EXPORT(fail);
