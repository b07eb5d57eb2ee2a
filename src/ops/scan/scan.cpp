// Running sums and products: total the segments, scan their totals, then scan each segment.
#include "ops/scan/scan.hpp"

#include "core/library.hpp"
#include "core/transfer.hpp"
#include "ops/copy/copy.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/kernels.hpp"

namespace sk {
namespace {

/// One segment is cheapest, so there are more only where the device would otherwise stand idle.
Index segment_length(const Device& device, const Scan& scan, DType type) {
  const DeviceInfo& info = device.info();
  const Index lines = scan.outer * scan.inner;
  if (scan.in_groups) return lines >= 32 * info.compute_units ? scan.length : 4096;
  if (!info.is_cpu) return lines >= 1024 * info.compute_units ? scan.length : 128;
  // A segment's product could overflow where the running product is small, or has become zero.
  if (scan.product && is_inexact(type)) return scan.length;
  return lines >= info.compute_units ? scan.length : 65536;
}

void launch(const Array& in, const Scan& job) {
  Device& device = in.device();
  device.stream().submit(uses(in), 2 * in.nbytes(), [&](sycl::queue& queue) {
    SK_ENTRY(device, "scan", sk_scan)(queue, device.info(), job, in.dtype);
  });
}

/// The total of each segment but the last.
Array segment_totals(const Array& in, Scan job) {
  const Index count = job.segments() - 1;
  if (is_integer(in.dtype)) {
    const Array segments = view(in, {job.outer, count, job.segment, job.inner},
                                {job.length * job.inner, job.segment * job.inner, job.inner, 1});
    return reduce(job.product ? Reduction::prod : Reduction::sum, segments, AxisSet{1} << 2, false);
  }
  // A reduction would round otherwise than the scan that these must agree with.
  Array totals = empty(in.device(), {job.outer, count, job.inner}, in.dtype);
  job.out = nullptr;
  job.totals = totals.data;
  launch(in, job);
  return totals;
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
  job.segment = segment_length(device, job, type);

  Array totals, carry;
  if (job.segments() > 1) {
    totals = segment_totals(in, job);
    carry = scan(totals, 1, product);
    job.totals = totals.data;
    job.carry = carry.data;
  }
  launch(in, job);
  return result;
}

Array flat_nonzero(const Array& x) {
  Device& device = x.device();
  if (x.size() == 0) return empty(device, {0}, DType::int64, x.usm());
  const Array mask = x.dtype == DType::bool_ ? contiguous(x) : copy(x, DType::bool_);
  Compaction job{.mask = mask.as<bool>(), .length = x.size(), .in_groups = works_in_groups(device)};
  job.segment = job.in_groups ? 2048 : 65536;
  const Index segments = ceil_div(job.length, job.segment);
  Array counts = empty(device, {segments}, DType::int64);
  job.counts = counts.as<Index>();
  const auto compact = [&](sycl::queue& queue) {
    SK_ENTRY(device, "scan", sk_compact)(queue, job);
  };
  device.stream().submit(uses(mask), job.length, compact);
  if (segments > 1) counts = scan(counts, 0, false);

  Index total;
  download(view(counts, {}, {}, segments - 1), &total);
  Array positions = empty(device, {total}, DType::int64, x.usm());
  job.counts = counts.as<Index>();
  job.positions = positions.as<Index>();
  device.stream().submit(uses(mask), job.length + positions.nbytes(), compact);
  return positions;
}

}  // namespace sk
