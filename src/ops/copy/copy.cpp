#include "ops/copy/copy.hpp"

#include "core/library.hpp"
#include "core/transfer.hpp"
#include "ops/copy/kernels.hpp"
#include "ops/plan.hpp"

namespace sk {
namespace {

bool is_same_view(const Array& a, const Array& b) {
  return a.data == b.data && size_of(a.dtype) == size_of(b.dtype) && a.shape == b.shape &&
         a.strides == b.strides;
}

bool is_transposition(const Plan& plan, int size) {
  constexpr Index kWorthTiling = 16;
  return plan.operands[0].outer[0] == size && std::abs(plan.operands[0].inner) > size &&
         plan.operands[1].inner == size &&
         std::min(plan.grid.rows, plan.grid.inner) >= kWorthTiling;
}

void move(const Source& source, const Array& target) {
  const Source operands[] = {source, target};
  const Device& device = target.device();
  map(operands, 1, [&](sycl::queue& queue, const Plan& plan) {
    if (works_in_groups(device) && is_transposition(plan, source.size)) {
      return SK_ENTRY(device, "copy", sk_transpose)(queue, plan, source.size);
    }
    SK_ENTRY(device, "copy", sk_copy)(queue, device.info(), plan, source.size);
  });
}

}  // namespace

bool would_clobber(const Array& target, const Array& source) {
  return may_overlap(target, source) && !is_same_view(target, source);
}

void assign(const Array& target, const Array& source) {
  require_same_device(target, source, "assignment");
  require_writable(target, "assignment");
  const Array from = broadcast_to(source, target.shape, "assignment");
  if (would_clobber(target, from)) return assign(target, copy(source, target.dtype));
  const bool keeps_bits =
      from.dtype == target.dtype || (is_integer(from.dtype) && is_integer(target.dtype) &&
                                     size_of(from.dtype) == size_of(target.dtype));
  if (keeps_bits) {
    if (!is_same_view(target, from)) move(from, target);
    return;
  }
  const Source operands[] = {from, target};
  map(operands, 1, [&](sycl::queue& queue, const Plan& plan) {
    SK_ENTRY(target.device(), "copy", sk_convert)(queue, target.device().info(), plan, from.dtype,
                                                  target.dtype);
  });
}

void fill(const Array& target, const Scalar& value) {
  require_writable(target, "assignment");
  move(Source(value, target.dtype), target);
}

Array ramp(Device& device, std::int64_t count, const Scalar& start, const Scalar& step, DType dtype,
           Usm usm) {
  const bool whole = start.integer && step.integer;
  const bool direct = is_integer(dtype) ? whole : dtype == DType::float32;
  Array result = empty(device, {count}, direct ? dtype : default_real(device), usm);
  const Ramp steps{std::uint64_t(start.integer.value_or(0)),
                   std::uint64_t(step.integer.value_or(0)), start.value.real(), step.value.real()};
  const Source operands[] = {result};
  map(operands, 1, [&](sycl::queue& queue, const Plan& plan) {
    SK_ENTRY(device, "copy", sk_ramp)(queue, device.info(), plan, steps, result.dtype);
  });
  return cast(result, dtype);
}

Array copy(const Array& x, DType dtype) {
  Array result = empty(x.device(), x.shape, dtype, x.usm());
  assign(result, x);
  return result;
}

Array cast(const Array& x, DType dtype) { return x.dtype == dtype ? x : copy(x, dtype); }

Array contiguous(const Array& x) { return x.is_contiguous() ? x : copy(x, x.dtype); }

Array reshape(const Array& x, const Dims& shape) {
  if (std::optional<Array> same_memory = reshaped_view(x, shape)) return *same_memory;
  return view(copy(x, x.dtype), shape, contiguous_strides(shape));
}

Array to_device(const Array& x, Device& device, Usm usm) {
  if (&x.device() == &device && x.usm() == usm) return x;
  Array result = empty(device, x.shape, x.dtype, usm);
  if (&x.device() == &device) {
    assign(result, x);
  } else {
    copy_between_devices(contiguous(x), result);
  }
  return result;
}

}  // namespace sk
