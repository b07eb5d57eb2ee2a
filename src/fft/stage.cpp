#include "fft/stage.hpp"

#include <limits>

#include "fft/execute.hpp"
#include "ops/copy/copy.hpp"

namespace sk::fft {
namespace {

bool contains(const Dims& axes, std::int64_t axis) { return std::ranges::count(axes, axis) > 0; }

/// An order of axes in memory, from the slowest. Those of extent 1 are left out.
class Order {
 public:
  /// That of `x`, as far as libraries can take it. `shape` is the signal's.
  Order(const Stage& stage, const Array& x, const Dims& shape, bool is_real) {
    const auto step = [&](std::int64_t axis) {
      const std::int64_t stride = std::abs(x.strides[axis]);
      return stride ? stride : std::numeric_limits<std::int64_t>::max();
    };
    int rank = 0;
    for (int axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] == 1) continue;
      axes_.push_back(axis);
      rank += contains(stage.axes, axis);
    }
    sort_by([&](std::int64_t axis) { return -step(axis); });
    is_interleaved_ = rank == 1 && axes_.size() > 1 && contains(stage.axes, axes_[0]);
    if (is_interleaved_) return;
    sort_by([&](std::int64_t axis) {
      return contains(stage.axes, axis) + (is_real && axis == stage.axes.back());
    });
  }

  Problem problem(const Stage& stage, const Dims& shape) const {
    Problem p{.operation = stage.operation,
              .is_double = stage.is_double,
              .rank = 0,
              .is_interleaved = is_interleaved_,
              .scale = stage.scale};
    for (const std::int64_t axis : axes_) {
      if (contains(stage.axes, axis)) {
        p.lengths[p.rank++] = shape[axis];
      } else {
        p.batch *= shape[axis];
      }
    }
    return p;
  }

  Array allocate(Device& device, const Dims& shape, DType dtype, Usm usm) const {
    Array result = empty(device, shape, dtype, usm);
    result.strides = strides(shape);
    return result;
  }

  /// Whether libraries can take `x` for such an array.
  bool describes(const Array& x, const Dims& shape, DType dtype) const {
    const int alignment = size_of(promote(dtype, DType::complex64));
    if (x.dtype != dtype || x.shape != shape) return false;
    if (reinterpret_cast<std::uintptr_t>(x.data) % alignment != 0) return false;
    const Dims wanted = strides(shape);
    return std::ranges::all_of(axes_, [&](auto axis) { return x.strides[axis] == wanted[axis]; });
  }

 private:
  // Unlike std::stable_sort, it does not allocate.
  void sort_by(auto key) {
    for (std::int64_t* next = axes_.begin(); next != axes_.end(); ++next) {
      std::rotate(std::ranges::upper_bound(axes_.begin(), next, key(*next), {}, key), next,
                  next + 1);
    }
  }

  Dims strides(const Dims& shape) const {
    Dims result = contiguous_strides(shape);
    std::int64_t stride = 1;
    for (int i = axes_.size() - 1; i >= 0; stride *= shape[axes_[i--]]) result[axes_[i]] = stride;
    return result;
  }

  Dims axes_;
  bool is_interleaved_;
};

/// The part of `x` that lies within `shape`.
Array cut(const Array& x, Dims shape) {
  for (int axis = 0; axis < x.ndim(); ++axis) shape[axis] = std::min(shape[axis], x.shape[axis]);
  return view(x, shape, x.strides);
}

/// Copies `source` into a corner of `target`, and zeroes the rest.
void pad_into(Array target, const Array& source) {
  for (int axis = 0; axis < source.ndim(); ++axis) {
    if (source.shape[axis] == target.shape[axis]) continue;
    Dims margin = target.shape;
    target.shape[axis] = source.shape[axis];
    margin[axis] -= source.shape[axis];
    fill(view(target, margin, target.strides, source.shape[axis] * target.strides[axis]),
         Scalar::of(0));
  }
  assign(target, source);
}

}  // namespace

DType Stage::type(bool is_real) const {
  if (is_real) return is_double ? DType::float64 : DType::float32;
  return is_double ? DType::complex128 : DType::complex64;
}

Dims Stage::resized(Dims shape, std::optional<Operation> halved_for) const {
  for (int i = 0; i < axes.size(); ++i) shape[axes[i]] = lengths[i];
  if (operation == halved_for) shape[axes.back()] = lengths.back() / 2 + 1;
  return shape;
}

Array Stage::run(const Array& x, const Array* out) const {
  const bool is_real = input_type() != output_type();
  if (is_real && lengths.back() == 1) {
    // Libraries are not given such an axis, and without it there is none to halve.
    Stage whole = *this;
    whole.operation = operation == Operation::from_real ? Operation::forward : Operation::inverse;
    return cast(whole.run(x, nullptr), output_type());
  }

  Device& device = x.device();
  const Dims signal = resized(x.shape, std::nullopt);
  const Dims from = input_shape(x.shape), to = output_shape(x.shape);
  const Order order(*this, x, signal, is_real);
  const bool fills_out = out && order.describes(*out, to, output_type()) && !may_overlap(*out, x);
  const Array output = fills_out ? *out : order.allocate(device, to, output_type(), x.usm());
  if (output.size() == 0) return output;

  const Array source = cut(x, from);
  const Problem problem = order.problem(*this, signal);
  if (problem.rank == 0) {
    pad_into(output, source);
  } else if (order.describes(source, from, input_type())) {
    execute(problem, source, /*is_scratch=*/false, output);
  } else {
    const Array scratch = order.allocate(device, from, input_type(), Usm::device);
    pad_into(scratch, source);
    execute(problem, scratch, /*is_scratch=*/true, output);
  }
  return output;
}

}  // namespace sk::fft
