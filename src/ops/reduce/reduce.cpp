#include "ops/reduce/reduce.hpp"

#include <bit>
#include <vector>

#include "core/library.hpp"
#include "ops/copy/copy.hpp"

namespace sk {
namespace {

constexpr const char* kNames[] = {"sum", "prod", "var",    "any",    "all",
                                  "max", "min",  "argmax", "argmin", "argmax"};
bool finds_position(Reduction reduction) { return reduction >= Reduction::argmax; }

Index power_of_two_from(Index n) { return std::bit_ceil<std::uint64_t>(n); }

/// How to fold `length` rows of `inner` elements in each of `planes`; if `wrapped`, `inner` is 1
/// and becomes the width of the wrapped rows.
Fold choose_for_gpu(const DeviceInfo& device, Index planes, Index length, Index& inner, int width,
                    bool wrapped) {
  const Index enough_items = Index{device.compute_units} * 4096;
  Fold fold{.wrapped = wrapped};
  if (wrapped) {
    const Index chunks = power_of_two_from(ceil_div(length, width));
    // Where rows are many, few lanes with much to do each spend least on combining their totals.
    const Index chunks_each = std::clamp<Index>(4 * planes * chunks / enough_items, 1, 32);
    const Index lanes = std::max<Index>(power_of_two_from(ceil_div(chunks, chunks_each)), 8);
    fold.lanes = std::min<Index>({lanes, chunks, kGroupSize});
    inner = std::min<Index>(length, fold.lanes * width);
    length /= inner;
  } else {
    fold.lanes = std::min<Index>(power_of_two_from(ceil_div(inner, width)), 64);
    fold.depth = std::min<Index>(kGroupSize / fold.lanes, power_of_two_from(ceil_div(length, 16)));
  }
  const Index items = planes * round_up(ceil_div(inner, width), fold.lanes) * fold.depth;
  const Index rows_each = ceil_div(length, ceil_div(enough_items, items) * fold.depth);
  fold.segment = round_up(std::clamp<Index>(rows_each, 32, 256), 4) * fold.depth;
  return fold;
}

/// A work-item folds a column alone, and short segments keep the streams few enough to prefetch.
Fold choose_for_spirv(Index length, Index& inner, bool wrapped) {
  if (wrapped) {
    inner = std::min<Index>(length, 16);  // one cache line of floats, so reads run in order
    length /= inner;
  }
  const Index segment = std::clamp<Index>(16384 / inner, 16, 1024);
  return {.segment = length <= 2 * segment ? length : segment, .wrapped = wrapped};
}

/// Whether to spread a contiguous reduced axis over neighbouring work-items.
bool is_worth_wrapping(const DeviceInfo& device, Index length, Index elements) {
  if (!device.runs_spirv()) return length >= 8 || length == elements;
  return length >= 64 && elements > 2048;  // it costs a second pass
}

Reduction later_pass(Reduction first) {
  if (finds_position(first)) return Reduction::best_position;
  return first == Reduction::squared_deviation ? Reduction::sum : first;
}

FirstPass built_in(Reduction reduction, const Array& x, DType result, Index divisor) {
  return {reduction, result, reduce_width(size_of(x.dtype)),
          [&x, reduction](sycl::queue& queue, const Plan& plan, const Fold& fold) {
            SK_ENTRY(x.device(), "reduce", sk_reduce)(queue, x.device().info(), plan, fold,
                                                      reduction, x.dtype);
          },
          divisor};
}

/// For layouts of more axes than a grid has: copies the operands with the reduced axes last.
Array reduce_copies(const FirstPass& pass, std::span<const Source> operands, const Dims& shape,
                    AxisSet axes) {
  Dims order, permuted;
  for (const AxisSet reduced : {0, 1}) {
    for (int axis = 0; axis < shape.size(); ++axis) {
      if ((axes >> axis & 1) != reduced) continue;
      order.push_back(axis);
      permuted.push_back(shape[axis]);
    }
  }
  std::vector<Array> copies(operands.size());
  std::vector<Source> sources(operands.begin(), operands.end());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Array* const x = operands[i].array;
    if (x) sources[i] = copies[i] = contiguous(permute(broadcast_to(*x, shape, "reduce"), order));
  }
  const AxisSet last = all_axes(shape.size()) ^ all_axes(shape.size() - std::popcount(axes));
  return reduce(pass, sources, permuted, last, false);
}

/// The results in C order, under any shape.
Array run_passes(const FirstPass& pass, std::span<const Source> operands, const Dims& shape,
                 AxisSet axes, int leader) {
  const Array& x = *operands[leader].array;
  Device& device = x.device();
  Axes kept(operands), reduced(operands);
  for (int axis = 0; axis < shape.size(); ++axis) {
    (axes >> axis & 1 ? reduced : kept).append(shape, axis);
  }
  reduced.order_by(leader);
  reduced.merge();
  kept.merge();

  // This pass folds one reduced axis. The others stay in the partial results, for the next.
  int chosen = reduced.size() - 1;
  for (int axis = chosen - 1; axis >= 0 && reduced[chosen].extent < 64; --axis) {
    if (reduced[axis].extent > reduced[chosen].extent) chosen = axis;
  }
  Axis rows = chosen < 0 ? reduced.pop() : reduced.remove(chosen);
  const bool runs_along_memory =
      kept.size() == 0 ||
      std::abs(rows.strides[leader]) < std::abs(kept[kept.size() - 1].strides[leader]);
  const bool wrapped =
      runs_along_memory && is_worth_wrapping(device.info(), rows.extent, shape.product());
  Axis inner = wrapped ? rows : kept.pop();
  Index outer = 1, deferred = 1;
  for (int axis = 0; axis < kept.size(); ++axis) outer *= kept[axis].extent;
  for (int axis = 0; axis < reduced.size(); ++axis) {
    deferred *= reduced[axis].extent;
    kept.append(reduced[axis]);
  }
  if (kept.size() >= kOuterAxes) return reduce_copies(pass, operands, shape, axes);

  const bool is_spirv = device.info().runs_spirv();
  Fold fold = is_spirv ? choose_for_spirv(rows.extent, inner.extent, wrapped)
                       : choose_for_gpu(device.info(), outer * deferred, rows.extent, inner.extent,
                                        pass.width, wrapped);
  if (wrapped) {
    fold.tail = rows.extent % inner.extent;
    rows.extent /= inner.extent;
    for (std::size_t i = 0; i < operands.size(); ++i) rows.strides[i] *= inner.extent;
  }
  fold.segments = ceil_div(rows.extent, fold.segment);
  const Index left = deferred * fold.segments * (wrapped && is_spirv ? inner.extent : 1);
  const Dims partial_shape{outer, left, wrapped ? 1 : inner.extent};

  Array partial = empty(device, partial_shape, pass.result, left == 1 ? x.usm() : Usm::device);
  std::optional<Array> keys;
  if (left > 1 && finds_position(pass.reduction))
    keys = empty(device, partial_shape, DType::uint64);
  fold.divisor = left == 1 ? pass.divisor : 0;
  fold.out = partial.data;
  fold.out_keys = keys ? keys->data : nullptr;
  Operand storage[kMaxOperands];
  const Plan plan = kept.plan(rows, inner, 0, storage);
  device.stream().submit(uses(operands), shape.product() * size_of(x.dtype),
                         [&](sycl::queue& queue) {
                           const bool echoes = partial.size() == 1 && !device.info().is_cpu;
                           if (echoes) fold.echo = device.staging().echo_of(partial.data);
                           pass.launch(queue, plan, fold);
                         });
  if (left == 1) return partial;

  const Source partials[] = {partial, keys ? *keys : partial};
  return run_passes(built_in(later_pass(pass.reduction), partial, pass.result, pass.divisor),
                    std::span(partials, keys ? 2 : 1), partial_shape, AxisSet{1} << 1, 0);
}

}  // namespace

const char* name_of(Reduction reduction) { return kNames[static_cast<int>(reduction)]; }

AxisSet all_axes(int ndim) { return (AxisSet{1} << ndim) - 1; }

AxisSet axis_set(const Dims& axes, int ndim, const char* operation) {
  AxisSet set = 0;
  for (const std::int64_t axis : axes) set |= AxisSet{1} << normalize_axis(axis, ndim, operation);
  if (std::popcount(set) != axes.size())
    throw ValueError(operation, ": ", axes, " repeats an axis");
  return set;
}

Array reduce(const FirstPass& pass, std::span<const Source> operands, const Dims& shape,
             AxisSet axes, bool keepdims) {
  Dims result_shape;
  Index length = 1;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const bool is_reduced = axes >> axis & 1;
    if (is_reduced) length *= shape[axis];
    if (keepdims || !is_reduced) result_shape.push_back(is_reduced ? 1 : shape[axis]);
  }
  if (length == 0 && pass.reduction >= Reduction::max) {
    throw ValueError(name_of(pass.reduction), ": no elements to choose from, in shape ", shape);
  }
  const auto leader = std::ranges::max_element(
      operands, {}, [](const Source& source) { return source.array ? source.array->size() : -1; });
  if (shape.product() == 0) {
    Array result = empty(leader->array->device(), result_shape, pass.result, leader->array->usm());
    fill(result, Scalar::of(pass.reduction == Reduction::prod || pass.reduction == Reduction::all));
    return result;
  }
  Array result = run_passes(pass, operands, shape, axes, leader - operands.begin());
  result.shape = result_shape;
  result.strides = contiguous_strides(result_shape);
  return result;
}

Array reduce(Reduction reduction, const Array& x, AxisSet axes, bool keepdims, Index divisor) {
  using enum Reduction;
  if (reduction >= max && kind_of(x.dtype) == Kind::complex) {
    throw TypeError(name_of(reduction), ": complex numbers have no order; take abs or real first");
  }
  const bool tests = reduction == any || reduction == all;
  const DType result = finds_position(reduction) ? DType::int64
                       : reduction >= max        ? x.dtype
                       : tests                   ? DType::bool_
                                                 : accumulator_of(x.dtype);
  Array operand = x;
  if (reduction == prod || (tests && kind_of(x.dtype) == Kind::complex)) operand = cast(x, result);
  if (finds_position(reduction) && std::popcount(axes) > 1) operand = contiguous(x);
  const Source operands[] = {operand};
  return reduce(built_in(reduction, operand, result, divisor), operands, x.shape, axes, keepdims);
}

Array squared_deviation(const Array& x, const Array& centre, AxisSet axes, bool keepdims,
                        Index divisor) {
  const Array spread = broadcast_to(centre, x.shape, "var");
  const Source operands[] = {x, spread};
  return reduce(built_in(Reduction::squared_deviation, x, x.dtype, divisor), operands, x.shape,
                axes, keepdims);
}

}  // namespace sk
