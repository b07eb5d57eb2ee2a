#include "ops/index/index.hpp"

#include <atomic>

#include "core/library.hpp"
#include "core/transfer.hpp"
#include "ops/copy/copy.hpp"

namespace sk {
namespace {

constexpr IndexedAxis kByOffset{.extent = kOffsets};

Array as_indices(const Array& indices) {
  if (!is_integer(indices.dtype)) {
    throw IndexError("an index array holds integers or booleans, not ", indices.dtype);
  }
  if (indices.dtype != DType::uint64) return cast(indices, DType::int64);
  // Or the largest values would wrap, and count from the end.
  return reinterpret(apply(Function::minimum, {indices, Scalar::of(INT64_MAX)}), DType::int64);
}

/// Runs `launch`, which checks indices along the axis, and raises what it finds.
void checking(const Array& x, int axis, const std::function<void(const IndexedAxis&)>& launch) {
  // A value that nothing has written before saves clearing the report first.
  static std::atomic<Index> tokens = 0x5ca1ab1e0ddba115;
  const Buffer report(x.device(), 2 * sizeof(Index), Usm::host);
  const IndexedAxis indexed{x.shape[axis], x.strides[axis] * size_of(x.dtype),
                            static_cast<Index*>(report.data), ++tokens};
  launch(indexed);
  x.device().stream().wait();
  if (indexed.fault[0] == indexed.token) {
    throw IndexError("index ", indexed.fault[1], " is out of range for axis ", axis, " of size ",
                     indexed.extent);
  }
}

Array gather_along(const Array& origins, const Array& indices, const IndexedAxis& axis) {
  require_same_device(origins, indices, "indexing");
  const Dims shape = broadcast_shapes(origins.shape, indices.shape, "indexing");
  Array result = empty(origins.device(), shape, origins.dtype, origins.usm());
  const Source operands[] = {indices, origins, result};
  map(operands, 1, [&](sycl::queue& queue, const Plan& plan) {
    SK_ENTRY("index", sk_gather)(queue, result.device().info(), plan, axis, size_of(result.dtype));
  });
  return result;
}

}  // namespace

Array origins(const Array& x, AxisSet indexed, int position, int count) {
  Dims shape, strides;
  for (int axis = 0; axis <= x.ndim(); ++axis) {
    for (; shape.size() >= position && count > 0; --count) {
      shape.push_back(1);
      strides.push_back(0);
    }
    if (axis == x.ndim() || indexed >> axis & 1) continue;
    shape.push_back(x.shape[axis]);
    strides.push_back(x.strides[axis]);
  }
  return view(x, shape, strides);
}

Array locate(const Array& x, int axis, const Array& given, const std::optional<Array>& earlier) {
  require_same_device(x, given, "indexing");
  const Array indices = as_indices(given);
  const Dims shape =
      earlier ? broadcast_shapes(earlier->shape, given.shape, "indexing") : given.shape;
  Array offsets = empty(x.device(), shape, DType::int64);
  const Source operands[] = {indices, earlier ? *earlier : Source(Scalar::of(0), DType::int64),
                             offsets};
  checking(x, axis, [&](const IndexedAxis& indexed) {
    map(operands, 1, [&](sycl::queue& queue, const Plan& plan) {
      SK_ENTRY("index", sk_locate)(queue, x.device().info(), plan, indexed);
    });
  });
  return offsets;
}

Array gather(const Array& origins, const Array& offsets) {
  return gather_along(origins, offsets, kByOffset);
}

Array gather(const Array& origins, const Array& indices, const Array& x, int axis) {
  // Indices that each select many elements are better checked once, beforehand. So are those into
  // an empty array, which has no element to read in place of a bad one.
  const Index selected = broadcast_shapes(origins.shape, indices.shape, "indexing").product();
  if (x.size() == 0 || (selected >= (1 << 20) && selected >= 8 * indices.size())) {
    return gather(origins, locate(x, axis, indices, std::nullopt));
  }
  Array result;
  checking(x, axis, [&](const IndexedAxis& indexed) {
    result = gather_along(origins, as_indices(indices), indexed);
  });
  return result;
}

void scatter(const Array& origins, const Array& offsets, const Input& values, const Array& whole) {
  require_writable(whole, "assignment");
  const Dims shape = broadcast_shapes(origins.shape, offsets.shape, "indexing");
  const Array target = broadcast_to(origins, shape, "indexing");
  std::optional<Array> source;
  if (const Array* const x = values.array) {
    require_same_device(whole, *x, "assignment");
    source = broadcast_to(may_overlap(*x, whole) ? copy(*x, whole.dtype) : cast(*x, whole.dtype),
                          shape, "assignment");
  }
  // The last operand decides the order of the axes. The kernel does not see this one.
  const Array order = view(offsets, shape, contiguous_strides(shape));
  const Source operands[] = {offsets, source ? *source : Source(values.scalar, whole.dtype), target,
                             order};
  map(operands, 1, [&](sycl::queue& queue, Plan plan) {
    plan.dense = false;
    plan.filler = 0;
    SK_ENTRY("index", sk_scatter)(queue, whole.device().info(), plan, kByOffset,
                                  size_of(whole.dtype));
  });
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
  const auto compact = [&](sycl::queue& queue) { SK_ENTRY("scan", sk_compact)(queue, job); };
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
