#include "fft/transform.hpp"

#include <cmath>
#include <vector>

#include "fft/stage.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/ops.hpp"

namespace sk::fft {
namespace {

std::int64_t length_of(const Transform& kind, const Along& along, std::int64_t extent,
                       bool is_last) {
  const bool is_halved = is_last && kind.real == Transform::output;
  const std::int64_t length = along.length.value_or(is_halved ? 2 * (extent - 1) : extent);
  if (length >= 1) return length;
  throw ValueError(kind.name, ": Invalid number of FFT data points (", length, ") along axis ",
                   along.axis, ", of extent ", extent, "; give a length of at least 1");
}

/// Splits the work into stages, in the order in which they run. NumPy goes from the last axis to
/// the first, except that a real result comes last.
std::vector<Stage> stages_of(const Transform& kind, const Array& x, std::span<const Along> axes,
                             Norm norm) {
  const bool is_double = needs_float64(is_inexact(x.dtype) ? x.dtype : default_real(x.device()));
  const Operation complex = kind.is_inverse ? Operation::inverse : Operation::forward;
  const Operation real = kind.real == Transform::input ? Operation::from_real : Operation::to_real;
  std::vector<Stage> stages(1,
                            {kind.real == Transform::neither ? complex : real, is_double, {}, {}});
  double points = 1;
  for (int i = std::ssize(axes) - 1; i >= 0; --i) {
    const int axis = normalize_axis(axes[i].axis, x.ndim(), kind.name);
    const std::int64_t length = length_of(kind, axes[i], x.shape[axis], i + 1 == std::ssize(axes));
    if (stages.back().axes.size() == kMaxRank || std::ranges::count(stages.back().axes, axis)) {
      stages.push_back({complex, is_double, {}, {}});
    }
    stages.back().axes.push_back(axis);
    stages.back().lengths.push_back(length);
    points *= length;
  }
  for (Stage& stage : stages) {
    std::ranges::reverse(stage.axes);
    std::ranges::reverse(stage.lengths);
  }
  if (kind.real == Transform::output) std::ranges::reverse(stages);

  // A stage of one point only copies.
  const auto is_work = [](const Stage& stage) { return std::ranges::max(stage.lengths) > 1; };
  if (points > 1 && norm != (kind.is_inverse ? Norm::forward : Norm::backward)) {
    std::find_if(stages.rbegin(), stages.rend(), is_work)->scale =
        1 / (norm == Norm::ortho ? std::sqrt(points) : points);
  }
  return stages;
}

void check_operands(const Transform& kind, const Array& x, std::span<const Along> axes) {
  if (kind.real == Transform::input && kind_of(x.dtype) == Kind::complex) {
    throw TypeError(kind.name, " takes real data, not ", x.dtype,
                    "; pass the real part, or use a complex transform");
  }
  if (kind.real != Transform::neither && axes.empty()) {
    throw ValueError(kind.name, " needs at least one axis to transform");
  }
}

}  // namespace

Array transform(const Transform& kind, const Array& x, std::span<const Along> axes, Norm norm,
                const Array* out) {
  check_operands(kind, x, axes);
  const std::vector<Stage> stages = stages_of(kind, x, axes, norm);
  if (out) {
    Dims shape = x.shape;
    for (const Stage& stage : stages) shape = stage.output_shape(shape);
    require_same_device(x, *out, kind.name);
    check_out(*out, shape, stages.back().output_type(), kind.name);
  }

  // Libraries go forward from real data and back to it. Conjugates give the other two directions.
  const bool conjugates_input = kind.real == Transform::output && !kind.is_inverse;
  const bool conjugates_output = kind.real == Transform::input && kind.is_inverse;
  Array result = conjugates_input ? apply(Function::conj, {x}) : x;
  for (const Stage& stage : stages) {
    result = stage.run(result, &stage == &stages.back() ? out : nullptr);
  }
  if (conjugates_output) apply(Function::conj, std::array{Input(result)}, &result);

  if (out) return store(result, *out, kind.name);
  // The one case in which NumPy keeps half precision.
  const bool stays_half = x.dtype == DType::float16 && kind.real == Transform::output;
  return stays_half && axes.size() == 1 ? cast(result, x.dtype) : result;
}

}  // namespace sk::fft
