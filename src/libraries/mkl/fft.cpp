// oneMKL's C interface, on the CPU device's memory. The declarations follow mkl_dfti.h.
#include "libraries/fft.hpp"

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

class MklPlan : public Plan {
 public:
  explicit MklPlan(const Problem& p) : compute_(p.is_forward() ? api.forward : api.backward) {
    const Value precision = p.is_double ? Value::f64 : Value::f32;
    const Value domain = p.is_real() ? Value::real : Value::complex;
    Descriptor made;
    check(p.rank == 1 ? api.create(&made, precision, domain, 1, p.lengths[0])
                      : api.create(&made, precision, domain, p.rank, p.lengths.data()));
    descriptor_.reset(made);
    set(Parameter::placement, Value::not_in_place);
    if (p.is_real()) set(Parameter::conjugate_even_storage, Value::complex_complex);
    set(Parameter::number_of_transforms, p.batch);
    set(Parameter::input_strides, Parameter::input_distance, p.input());
    set(Parameter::output_strides, Parameter::output_distance, p.output());
    set(p.is_forward() ? Parameter::forward_scale : Parameter::backward_scale, p.scale);
    check(api.commit(made));
  }

  void run(const Array& input, const Array& output) override {
    input.device().stream().run_on_host(
        uses(input, output), [&] { check(compute_(descriptor_.get(), input.data, output.data)); });
  }

 private:
  struct Destroy {
    void operator()(Descriptor descriptor) const { api.destroy(&descriptor); }
  };

  void set(Parameter parameter, auto value) { check(api.set(descriptor_.get(), parameter, value)); }

  void set(Parameter strides, Parameter distance, const Spacing& spacing) {
    long offset_and_strides[1 + kMaxRank] = {0};
    std::ranges::copy(spacing.strides, offset_and_strides + 1);
    set(strides, offset_and_strides);
    set(distance, spacing.distance);
  }

  const decltype(api.forward) compute_;
  std::unique_ptr<DFTI_DESCRIPTOR, Destroy> descriptor_;
};

std::unique_ptr<Plan> plan(Device&, const Problem& problem) {
  return std::make_unique<MklPlan>(problem);
}

constexpr Backend kTable{{.open = open}, /*scales=*/true, plan};

}  // namespace
}  // namespace sk::fft

const sk::Table* sk_table() { return &sk::fft::kTable; }
