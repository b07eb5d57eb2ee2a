// Lays operands over the grid of a kernel.
#pragma once

#include <span>
#include <sycl_kernels/detail/layout.hpp>

#include "core/array.hpp"
#include "ops/scalar.hpp"

namespace sk {

/// An array, or one value already in the type that the kernel reads.
struct Source {
  const Array* array = nullptr;
  Encoded value{};
  int size = 0;

  Source() = default;
  Source(const Array& x) : array(&x), size(size_of(x.dtype)) {}
  Source(const Scalar& scalar, DType type) : value(encode(scalar, type)), size(size_of(type)) {}
};

/// An axis, with each operand's stride along it in bytes.
struct Axis {
  Index extent;
  Index strides[kMaxOperands];
};

class Axes {
 public:
  explicit Axes(std::span<const Source> operands) : operands_(operands) {}

  /// Axis `axis` of `shape`, to which the operands broadcast. One of extent 1 is left out.
  void append(const Dims& shape, int axis);
  void append(const Axis& axis) { axes_[count_++] = axis; }
  Axis remove(int axis);
  /// Puts last the axis along which `operand` steps least.
  void order_by(int operand);
  /// Joins neighbours that every operand steps through evenly.
  void merge();

  int size() const { return count_; }
  Axis& operator[](int axis) { return axes_[axis]; }
  /// Removes the last axis, or gives one of extent 1 if there is none.
  Axis pop() { return count_ ? remove(count_ - 1) : Axis{1, {}}; }

  /// The plan for these axes as planes, of which there are at most three. It points into `storage`.
  Plan plan(const Axis& rows, const Axis& inner, int outputs, Operand* storage) const;

 private:
  std::span<const Source> operands_;
  int count_ = 0;
  Axis axes_[kMaxDims];
};

Uses uses(std::span<const Source> operands);

/// Takes a plan, with the queue to launch it on.
using Launcher = FunctionRef<void(sycl::queue&, const Plan&)>;

/// Runs an elementwise kernel over the shape of the last operand, the last `outputs` being written.
/// It takes several launches only if more than five axes remain after merging. `others` is for
/// arrays that the kernel reaches by itself.
void map(std::span<const Source> operands, int outputs, Launcher launcher, Uses others = {});

/// Whether kernels should have groups cooperate, as on a GPU, or give each work-item a long run.
/// SYCL_KERNELS_GROUP_KERNELS has a CPU take the GPU's way, so that tests can cover it.
bool works_in_groups(const Device& device);

}  // namespace sk
