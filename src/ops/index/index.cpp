#include "ops/index/index.hpp"

#include <atomic>
#include <bit>

#include "core/library.hpp"
#include "ops/copy/copy.hpp"
#include "ops/index/kernels.hpp"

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
    SK_ENTRY(result.device(), "index", sk_gather)(queue, result.device().info(), plan, axis,
                                                  size_of(result.dtype));
  });
  return result;
}

/// Whether the offsets could be given different values. `values` has the shape of the selection.
bool varies_over(const Array& values, const Array& offsets) {
  for (int axis = 0, own = values.ndim() - offsets.ndim(); axis < offsets.ndim(); ++axis, ++own) {
    if (offsets.shape[axis] > 1 && values.strides[own] != 0) return true;
  }
  return false;
}

/// For each of the offsets into `whole`, which count from `origin`, whether it occurs again later.
/// The scratch memory is at most 32 bytes for each, however large `whole` is.
Array superseded_offsets(const Array& given, const Array& whole, const char* origin) {
  Device& device = whole.device();
  const Array offsets = contiguous(given);
  const int size = size_of(whole.dtype);
  Repeats job{.offsets = offsets.as<Index>(),
              .count = offsets.size(),
              .lowest = whole.data - origin,
              .size_bits = std::countr_zero<unsigned>(size)};
  Index places = 1;
  for (int axis = 0; axis < whole.ndim(); ++axis) {
    const Index reach = (whole.shape[axis] - 1) * whole.strides[axis];
    places += std::abs(reach);
    job.lowest += std::min<Index>(reach, 0) * size;
  }
  // On a CPU, an atomic operation costs many times a step through a bitmap.
  if (!works_in_groups(device) && places <= 256 * job.count) {
    job.method = Repeats::bitmap;
    job.slots = ceil_div(places, 64);
  } else if (places <= 4 * job.count) {
    job.method = Repeats::direct;
    job.slots = places;
  } else {
    job.method = Repeats::hashed;
    job.slots = std::bit_ceil<std::uint64_t>(2 * job.count);
  }

  // The marks and the table share an array, so that one launch clears both.
  const Index marks = round_up(job.count, 8);
  const Array scratch =
      empty(device, {ceil_div(marks + job.slots * job.slot_size(), 8)}, DType::int64);
  fill(scratch, Scalar::of(0));
  job.superseded = scratch.as<bool>();
  job.table = scratch.data + marks;
  device.stream().submit(uses(offsets), 64 * job.count, [&](sycl::queue& queue) {
    SK_ENTRY(device, "index", sk_find_repeats)(queue, device.info(), job);
  });
  return view(reinterpret(scratch, DType::bool_), offsets.shape, contiguous_strides(offsets.shape));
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
      SK_ENTRY(x.device(), "index", sk_locate)(queue, x.device().info(), plan, indexed);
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

void scatter(const Array& origins, const Array& offsets, const Input& values, const Array& whole,
             bool distinct) {
  require_writable(whole, "assignment");
  const Dims shape = broadcast_shapes(origins.shape, offsets.shape, "indexing");
  const Array target = broadcast_to(origins, shape, "indexing");
  std::optional<Array> source;
  if (const Array* const x = values.array) {
    require_same_device(whole, *x, "assignment");
    source = broadcast_to(may_overlap(*x, whole) ? copy(*x, whole.dtype) : cast(*x, whole.dtype),
                          shape, "assignment");
  }
  std::optional<Array> superseded;
  if (!distinct && source && target.size() > 0 && varies_over(*source, offsets)) {
    superseded = superseded_offsets(offsets, whole, origins.data);
  }
  // The last operand decides the order of the axes. The kernel does not see this one.
  const Array order = view(offsets, shape, contiguous_strides(shape));
  const Source operands[] = {offsets, source ? *source : Source(values.scalar, whole.dtype), target,
                             superseded ? *superseded : Source(Scalar::of(0), DType::bool_), order};
  map(operands, 1, [&](sycl::queue& queue, Plan plan) {
    plan.dense = false;
    plan.filler = 0;
    SK_ENTRY(whole.device(), "index", sk_scatter)(queue, whole.device().info(), plan,
                                                  size_of(whole.dtype));
  });
}

}  // namespace sk
