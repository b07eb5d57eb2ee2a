// oneMKL's C interface, on the CPU device's memory. The declarations follow mkl_dfti.h.
#include "libraries/fft.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <sycl_kernels/detail/layout.hpp>
#include <vector>

#include "libraries/vendor_library.hpp"

namespace sk::fft {
namespace {

using Descriptor = struct DFTI_DESCRIPTOR*;
enum class Status : long { success = 0, memory_error = 1 };
enum class Parameter : int {
  forward_scale = 4,
  backward_scale = 5,
  number_of_transforms = 7,
  conjugate_even_storage = 10,
  placement = 11,
  input_strides = 12,
  output_strides = 13,
  input_distance = 14,
  output_distance = 15
};
enum class Value : int {
  complex = 32,
  real = 33,
  f32 = 35,
  f64 = 36,
  complex_complex = 39,
  in_place = 43,
  not_in_place = 44
};

struct {
  Status (*create)(Descriptor*, Value precision, Value domain, long rank, ...);
  Status (*destroy)(Descriptor*);
  Status (*set)(Descriptor, Parameter, ...);
  Status (*commit)(Descriptor);
  Status (*forward)(Descriptor, void* input, ...);
  Status (*backward)(Descriptor, void* input, ...);
  char* (*message)(Status);
} api;

void open(const char* path) {
  const VendorLibrary library(path);
  library.bind(api.create, "DftiCreateDescriptor");
  library.bind(api.destroy, "DftiFreeDescriptor");
  library.bind(api.set, "DftiSetValue");
  library.bind(api.commit, "DftiCommitDescriptor");
  library.bind(api.forward, "DftiComputeForward");
  library.bind(api.backward, "DftiComputeBackward");
  library.bind(api.message, "DftiErrorMessage");
}

void check(Status status) {
  if (status == Status::memory_error) throw MemoryError(api.message(status));
  if (status != Status::success) throw DeviceError(api.message(status));
}

/// One side of a pass, in its own elements.
struct Side {
  long step, line_distance, plane_distance;
  int element_size;

  char* at(const Array& x, long plane, long line) const {
    return x.data + (plane * plane_distance + line * line_distance) * element_size;
  }
};

/// Transforms along one axis, whose lines lie in planes. Under oneTBB, oneMKL may leave a transform
/// to one core, so the lines are handed out here, in bundles.
class Pass {
 public:
  struct Shape {
    long length, lines, planes;
    Side from, to;
    bool is_real, is_in_place;
  };

  Pass(const Problem& p, const Shape& shape, double scale)
      : shape_(shape), compute_(p.is_forward() ? api.forward : api.backward) {
    // Lines that lie side by side share cache lines.
    const long least = shape.from.step == 1 ? 1 : 16;
    bundle_ = std::min(shape.lines, std::max(kTaskPoints / shape.length / least, 1L) * least);
    whole_ = describe(p, bundle_, scale);
    if (shape.lines % bundle_) last_ = describe(p, shape.lines % bundle_, scale);
  }

  void run(const Array& from, const Array& to) const {
    const long bundles = ceil_div(shape_.lines, bundle_);
    const tbb::blocked_range<long> all(0, shape_.planes * bundles,
                                       ceil_div(kTaskPoints, bundle_ * shape_.length));
    const auto run_each = [&](const auto& range) {
      for (long task = range.begin(); task < range.end(); ++task) {
        const long plane = task / bundles, line = task % bundles * bundle_;
        check(compute_((line + bundle_ <= shape_.lines ? whole_ : last_).get(),
                       shape_.from.at(from, plane, line), shape_.to.at(to, plane, line)));
      }
    };
    all.is_divisible() ? tbb::parallel_for(all, run_each) : run_each(all);
  }

 private:
  static constexpr long kTaskPoints = 1 << 15;

  struct Destroy {
    void operator()(Descriptor descriptor) const { api.destroy(&descriptor); }
  };
  using Owned = std::unique_ptr<DFTI_DESCRIPTOR, Destroy>;

  Owned describe(const Problem& p, long lines, double scale) const {
    Descriptor made;
    check(api.create(&made, p.is_double ? Value::f64 : Value::f32,
                     shape_.is_real ? Value::real : Value::complex, 1, shape_.length));
    Owned owned(made);
    const auto set = [&](Parameter name, auto value) { check(api.set(made, name, value)); };
    set(Parameter::placement, shape_.is_in_place ? Value::in_place : Value::not_in_place);
    if (shape_.is_real) set(Parameter::conjugate_even_storage, Value::complex_complex);
    set(Parameter::number_of_transforms, lines);
    // An offset comes before the strides.
    set(Parameter::input_strides, std::array{0L, shape_.from.step}.data());
    set(Parameter::output_strides, std::array{0L, shape_.to.step}.data());
    set(Parameter::input_distance, shape_.from.line_distance);
    set(Parameter::output_distance, shape_.to.line_distance);
    set(p.is_forward() ? Parameter::forward_scale : Parameter::backward_scale, scale);
    check(api.commit(made));
    return owned;
  }

  Shape shape_;
  decltype(api.forward) compute_;
  long bundle_;
  Owned whole_, last_;
};

/// The last axis goes from the input to the output. The others are worked in place, in the
/// spectrum.
class MklPlan : public Plan {
 public:
  explicit MklPlan(const Problem& p) : is_to_real_(p.operation == Operation::to_real) {
    const int last = p.rank - 1, complex_size = p.is_double ? 16 : 8;
    const Spacing spectrum = p.spectrum();
    long outer = p.batch;
    for (int axis = 0; axis < last; outer *= p.lengths[axis++]) {
      const long step = spectrum.strides[axis], length = p.lengths[axis];
      const Side side{step, 1, step * length, complex_size};
      others_.emplace_back(p, Pass::Shape{length, step, outer, side, side, false, true}, 1.0);
    }
    const auto side = [&](const Spacing& spacing, bool is_real) {
      return Side{spacing.strides[last], last ? spacing.strides[last - 1] : spacing.distance, 0,
                  is_real ? complex_size / 2 : complex_size};
    };
    const Side from = side(p.input(), p.operation == Operation::from_real);
    const Side to = side(p.output(), is_to_real_);
    last_.emplace(p, Pass::Shape{p.lengths[last], outer, 1, from, to, p.is_real(), false}, p.scale);
  }

  void run(const Array& input, const Array& output) override {
    const Array& spectrum = is_to_real_ ? input : output;
    input.device().stream().run_on_host(uses(input, output), [&] {
      if (!is_to_real_) last_->run(input, output);
      for (const Pass& pass : others_) pass.run(spectrum, spectrum);
      if (is_to_real_) last_->run(input, output);
    });
  }

 private:
  const bool is_to_real_;
  std::optional<Pass> last_;
  std::vector<Pass> others_;
};

std::unique_ptr<Plan> plan(Device&, const Problem& problem) {
  return std::make_unique<MklPlan>(problem);
}

constexpr Backend kTable{{.open = open}, /*scales=*/true, plan};

}  // namespace
}  // namespace sk::fft

const sk::Table* sk_table() { return &sk::fft::kTable; }
