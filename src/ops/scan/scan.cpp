// Running sums and products: reduce the segments, scan their totals, then scan each segment.
#include "core/library.hpp"
#include "ops/copy/copy.hpp"
#include "ops/reduce/reduce.hpp"

namespace sk {
namespace {

/// One segment is cheapest, so there are more only where the device would otherwise stand idle.
Index segment_length(const Device& device, const Scan& scan) {
  const DeviceInfo& info = device.info();
  const Index lines = scan.outer * scan.inner;
  if (scan.in_groups) return lines >= 32 * info.compute_units ? scan.length : 4096;
  if (!info.is_cpu) return lines >= 1024 * info.compute_units ? scan.length : 128;
  return lines >= info.compute_units ? scan.length : 65536;
}

}  // namespace

Array scan(const Array& x, int axis, bool product) {
  Device& device = x.device();
  const DType type = accumulator_of(x.dtype);
  Array result = empty(device, x.shape, type, x.usm());
  if (x.size() == 0) return result;
  const Array in = x.dtype == type ? contiguous(x) : copy(x, type);

  Scan job{.in = in.data, .out = result.data, .length = x.shape[axis], .product = product};
  job.outer = Dims(x.shape.begin(), x.shape.begin() + axis).product();
  job.inner = x.size() / job.outer / job.length;
  job.in_groups = works_in_groups(device) && job.inner == 1 && job.length >= 32;
  job.segment = segment_length(device, job);

  std::optional<Array> carry;
  if (const Index segments = ceil_div(job.length, job.segment); segments > 1) {
    const Array whole_segments =
        view(in, {job.outer, segments - 1, job.segment, job.inner},
             {job.length * job.inner, job.segment * job.inner, job.inner, 1});
    const Reduction reduction = product ? Reduction::prod : Reduction::sum;
    carry = scan(reduce(reduction, whole_segments, AxisSet{1} << 2, false), 1, product);
    job.carry = carry->data;
  }
  device.stream().submit(uses(in), 2 * in.nbytes(), [&](sycl::queue& queue) {
    SK_ENTRY("scan", sk_scan)(queue, device.info(), job, type);
  });
  return result;
}

}  // namespace sk
