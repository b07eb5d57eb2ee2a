#include "ops/plan.hpp"

#include <cstdlib>

namespace sk {
namespace {

// Shorter runs than this do not fill a CPU's vectors.
constexpr Index kShortRun = 8;

/// Chooses the grid's two fastest axes and launches, looping over the axes that a grid cannot hold.
void launch_over(Axes& axes, std::span<const Source> operands, int outputs, Launcher launcher,
                 Uses all) {
  const int count = operands.size();
  Device& device = operands.back().array->device();
  Axis inner = axes.pop();
  // An input that runs along another axis gets that one as the rows, so that tiles can form.
  int fastest = axes.size() - 1;
  for (int which = 0; which < count - outputs; ++which) {
    if (std::abs(inner.strides[which]) <= operands[which].size) continue;
    for (int axis = 0; axis < axes.size(); ++axis) {
      if (std::abs(axes[axis].strides[which]) == operands[which].size) fastest = axis;
    }
  }
  Axis rows = fastest < 0 ? axes.pop() : axes.remove(fastest);
  if (device.info().is_cpu && inner.extent < kShortRun && rows.extent > kShortRun) {
    std::swap(inner, rows);
  }

  Axes looped(operands);
  Index launches = 1;
  while (axes.size() > kOuterAxes - 1) {
    int shortest = 0;
    for (int axis = 1; axis < axes.size(); ++axis) {
      if (axes[axis].extent < axes[shortest].extent) shortest = axis;
    }
    launches *= axes[shortest].extent;
    looped.append(axes.remove(shortest));
  }

  Operand storage[kMaxOperands];
  for (Index launch = 0; launch < launches; ++launch) {
    const Plan plan = axes.plan(rows, inner, outputs, storage);
    Index rest = launch;
    for (int axis = 0; axis < looped.size(); rest /= looped[axis++].extent) {
      for (int which = 0; which < count; ++which) {
        storage[which].data += rest % looped[axis].extent * looped[axis].strides[which];
      }
    }
    const Index elements = plan.grid.planes * rows.extent * inner.extent;
    device.stream().submit(all, elements * count * operands.back().size,
                           [&](sycl::queue& queue) { launcher(queue, plan); });
  }
}

}  // namespace

void Axes::append(const Dims& shape, int axis) {
  if (shape[axis] == 1) return;
  Axis& added = axes_[count_++];
  added.extent = shape[axis];
  for (std::size_t which = 0; which < operands_.size(); ++which) {
    const Array* const x = operands_[which].array;
    const int own = x ? axis - (shape.size() - x->ndim()) : -1;
    added.strides[which] = own < 0 || x->shape[own] == 1 ? 0 : x->strides[own] * size_of(x->dtype);
  }
}

Axis Axes::remove(int axis) {
  const Axis removed = axes_[axis];
  std::copy(axes_ + axis + 1, axes_ + count_--, axes_ + axis);
  return removed;
}

void Axes::order_by(int operand) {
  const auto slower = [operand](const Axis& a, const Axis& b) {
    return std::abs(a.strides[operand]) > std::abs(b.strides[operand]);
  };
  if (!std::is_sorted(axes_, axes_ + count_, slower))
    std::stable_sort(axes_, axes_ + count_, slower);
}

void Axes::merge() {
  for (int axis = count_ - 1; axis > 0; --axis) {
    bool even = true;
    for (std::size_t which = 0; which < operands_.size(); ++which) {
      even &= axes_[axis - 1].strides[which] == axes_[axis].strides[which] * axes_[axis].extent;
    }
    if (!even) continue;
    axes_[axis].extent *= axes_[axis - 1].extent;
    remove(axis - 1);
  }
}

Plan Axes::plan(const Axis& rows, const Axis& inner, int outputs, Operand* storage) const {
  Plan plan{.grid = {inner.extent, rows.extent}, .dense = true, .operands = storage};
  for (int i = 0; i < count_; ++i) {
    const Index extent = axes_[count_ - 1 - i].extent;
    plan.grid.planes *= extent;
    if (i < kOuterAxes - 2) plan.grid.plane_extent[i] = extent;
  }
  const int count = operands_.size();
  int widest_constant = 0, widest_contiguous = 0;
  for (int which = 0; which < count; ++which) {
    const Source& source = operands_[which];
    Operand& operand = storage[which];
    operand = {source.array ? source.array->data : nullptr,
               inner.strides[which],
               {rows.strides[which]},
               {source.value[0], source.value[1]}};
    for (int i = 0; i < count_; ++i) operand.outer[i + 1] = axes_[count_ - 1 - i].strides[which];
    if (operand.inner == 0 && which < count - outputs) {
      widest_constant = std::max(widest_constant, source.size);
    } else if (operand.inner != source.size) {
      plan.dense = false;
    } else if (source.size > widest_contiguous) {
      widest_contiguous = source.size;
      plan.filler = which;
    }
  }
  plan.dense &= widest_constant <= widest_contiguous;
  return plan;
}

Uses uses(std::span<const Source> operands) {
  Uses all;
  for (const Source& source : operands) all = source.array ? all | uses(*source.array) : all;
  return all;
}

void map(std::span<const Source> operands, int outputs, Launcher launcher, Uses others) {
  const Array& last = *operands.back().array;
  if (last.size() == 0) return;
  Axes axes(operands);
  for (int axis = 0; axis < last.ndim(); ++axis) axes.append(last.shape, axis);
  axes.order_by(operands.size() - 1);
  axes.merge();
  launch_over(axes, operands, outputs, launcher, uses(operands) | others);
}

bool works_in_groups(const Device& device) {
  static const bool forced = std::getenv("SYCL_KERNELS_GROUP_KERNELS");
  return forced || !device.info().is_cpu;
}

}  // namespace sk
