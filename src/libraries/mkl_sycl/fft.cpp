// oneMKL's SYCL interface, for Intel's GPUs. It runs on the CPU device too.
#include "libraries/fft.hpp"

#include <mutex>

#include "core/blocking.hpp"
#include "libraries/mkl_sycl/declarations.hpp"
#include "libraries/mkl_sycl/fft_declarations.hpp"

namespace sk::fft {
namespace {

namespace dft = oneapi::mkl::dft;
using dft::config_param, dft::config_value, dft::domain, dft::precision;

/// Has `call` use the queue. The library may block, to compile or to allocate.
void submit(Device& device, Uses uses, std::int64_t cost, auto call) {
  const auto failure = [&](const std::exception& error) {
    return DeviceError("oneMKL failed on ", device.id(), ": ", error.what());
  };
  device.stream().submit(uses, cost, [&](sycl::queue& queue) {
    try {
      blocking([&] { call(queue); });
    } catch (const oneapi::mkl::exception& error) {
      throw failure(error);
    } catch (const std::runtime_error& error) {
      throw failure(error);
    }
  });
}

template <precision kPrecision, domain kDomain>
class MklPlan : public Plan {
 public:
  MklPlan(Device& device, const Problem& p)
      : is_forward_(p.is_forward()), descriptor_({p.lengths.begin(), p.lengths.begin() + p.rank}) {
    std::int64_t bytes = 0;
    submit(device, {}, 0, [&](sycl::queue& queue) {
      configure(p);
      // Only GPUs take a work space from outside.
      const bool is_lent = !device.info().is_cpu;
      if (is_lent) descriptor_.set_value(config_param::WORKSPACE, config_value::WORKSPACE_EXTERNAL);
      descriptor_.commit(queue);
      if (is_lent) descriptor_.get_value(config_param::WORKSPACE_BYTES, &bytes);
    });
    if (bytes == 0) return;
    // The library also keeps its tables there, so the plan holds it for life. Work that is still
    // queued may use the block, and must end before they are written.
    work_ = empty(device, {bytes}, DType::uint8);
    device.stream().wait();
    submit(device, {}, 0, [&](sycl::queue&) { descriptor_.set_workspace(work_.as<Real>()); });
  }

  void run(const Array& input, const Array& output) override {
    submit(input.device(), uses(input, output), cost(output), [&](sycl::queue&) {
      const std::lock_guard lock(mutex_);  // The kernels of two runs would share the work space.
      if (is_forward_) {
        dft::compute_forward(descriptor_, input.as<Signal>(), output.as<Complex>());
      } else {
        dft::compute_backward(descriptor_, input.as<Complex>(), output.as<Signal>());
      }
    });
  }

  std::int64_t pooled_bytes() const override { return work_.data ? work_.nbytes() : 0; }

 private:
  using Descriptor = dft::descriptor<kPrecision, kDomain>;
  using Real = typename Descriptor::real_scalar_t;
  using Complex = std::complex<Real>;
  using Signal = std::conditional_t<kDomain == domain::REAL, Real, Complex>;

  void configure(const Problem& p) {
    const auto set_spacing = [&](config_param strides, config_param distance, const Spacing& side) {
      std::vector<std::int64_t> offset_and_strides(1 + p.rank);
      std::copy_n(side.strides.begin(), p.rank, offset_and_strides.begin() + 1);
      descriptor_.set_value(strides, offset_and_strides);
      descriptor_.set_value(distance, side.distance);
    };
    descriptor_.set_value(config_param::PLACEMENT, config_value::NOT_INPLACE);
    descriptor_.set_value(config_param::NUMBER_OF_TRANSFORMS, p.batch);
    set_spacing(config_param::FWD_STRIDES, config_param::FWD_DISTANCE, p.signal());
    set_spacing(config_param::BWD_STRIDES, config_param::BWD_DISTANCE, p.spectrum());
    descriptor_.set_value(is_forward_ ? config_param::FORWARD_SCALE : config_param::BACKWARD_SCALE,
                          static_cast<Real>(p.scale));
  }

  const bool is_forward_;
  std::mutex mutex_;
  Array work_;
  Descriptor descriptor_;
};

template <precision kPrecision>
std::unique_ptr<Plan> plan_in(Device& device, const Problem& p) {
  if (p.is_real()) return std::make_unique<MklPlan<kPrecision, domain::REAL>>(device, p);
  return std::make_unique<MklPlan<kPrecision, domain::COMPLEX>>(device, p);
}

std::unique_ptr<Plan> plan(Device& device, const Problem& p) {
  return p.is_double ? plan_in<precision::DOUBLE>(device, p)
                     : plan_in<precision::SINGLE>(device, p);
}

constexpr Backend kTable{{}, /*scales=*/true, plan};

}  // namespace
}  // namespace sk::fft

const sk::Table* sk_table() { return &sk::fft::kTable; }
