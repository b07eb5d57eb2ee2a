// rocFFT. The declarations follow rocfft.h.
#include "libraries/stream_plan.hpp"
#include "libraries/vendor_library.hpp"

namespace sk::fft {
namespace {

using PlanHandle = struct rocfft_plan_t*;
using Description = struct rocfft_plan_description_t*;
using Execution = struct rocfft_execution_info_t*;
enum class Status : int { success = 0 };
enum class Type : int {
  complex_forward = 0,
  complex_inverse = 1,
  real_forward = 2,
  real_inverse = 3
};
enum class Precision : int { f32 = 0, f64 = 1 };
enum class Placement : int { not_in_place = 1 };
enum class ArrayType : int { complex_interleaved = 0, real = 2, hermitian_interleaved = 3 };

struct {
  Status (*setup)();
  Status (*create_description)(Description*);
  Status (*destroy_description)(Description);
  Status (*set_scale)(Description, double scale);
  Status (*set_layout)(Description, ArrayType input, ArrayType output,
                       const std::size_t* input_offsets, const std::size_t* output_offsets,
                       std::size_t input_rank, const std::size_t* input_strides,
                       std::size_t input_distance, std::size_t output_rank,
                       const std::size_t* output_strides, std::size_t output_distance);
  Status (*create_plan)(PlanHandle*, Placement, Type, Precision, std::size_t rank,
                        const std::size_t* lengths, std::size_t batch, Description);
  Status (*destroy_plan)(PlanHandle);
  Status (*get_work_bytes)(PlanHandle, std::size_t* bytes);
  Status (*create_execution)(Execution*);
  Status (*destroy_execution)(Execution);
  Status (*set_stream)(Execution, void* stream);
  Status (*set_work_buffer)(Execution, void* work, std::size_t bytes);
  Status (*execute)(PlanHandle, void** inputs, void** outputs, Execution);
} api;

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Status (*)(Handle)>;

void check(Status status, const char* call) {
  if (status == Status::success) return;
  throw DeviceError(call, " failed with rocfft_status ", static_cast<int>(status),
                    "; set ROCFFT_LAYER=1 for the library's trace");
}

Type type_of(const Problem& p) {
  if (p.is_real()) return p.is_forward() ? Type::real_forward : Type::real_inverse;
  return p.is_forward() ? Type::complex_forward : Type::complex_inverse;
}

ArrayType array_type(const Problem& p, bool is_spectrum) {
  if (!p.is_real()) return ArrayType::complex_interleaved;
  return is_spectrum ? ArrayType::hermitian_interleaved : ArrayType::real;
}

/// rocFFT counts axes from the fastest.
std::array<std::size_t, kMaxRank> reversed(const std::array<std::int64_t, kMaxRank>& values,
                                           int rank) {
  std::array<std::size_t, kMaxRank> result{};
  std::reverse_copy(values.begin(), values.begin() + rank, result.begin());
  return result;
}

Owned<Description> describe(const Problem& p) {
  Description description;
  check(api.create_description(&description), "rocfft_plan_description_create");
  Owned<Description> owner(description, api.destroy_description);
  const Spacing in = p.input(), out = p.output();
  check(api.set_layout(description, array_type(p, !p.is_forward()), array_type(p, p.is_forward()),
                       nullptr, nullptr, p.rank, reversed(in.strides, p.rank).data(), in.distance,
                       p.rank, reversed(out.strides, p.rank).data(), out.distance),
        "rocfft_plan_description_set_data_layout");
  check(api.set_scale(description, p.scale), "rocfft_plan_description_set_scale_factor");
  return owner;
}

class Rocfft {
 public:
  static constexpr auto kBackend = sycl::backend::ext_oneapi_hip;
  static constexpr bool kScales = true;
  /// rocfft.h allows this of any input, and its design notes narrow that to real transforms.
  static constexpr bool kSpoilsRealInput = true;
  using Handle = Execution;

  static void open(const char* path) {
    const VendorLibrary library(path);
    library.bind(api.setup, "rocfft_setup");
    library.bind(api.create_description, "rocfft_plan_description_create");
    library.bind(api.destroy_description, "rocfft_plan_description_destroy");
    library.bind(api.set_scale, "rocfft_plan_description_set_scale_factor");
    library.bind(api.set_layout, "rocfft_plan_description_set_data_layout");
    library.bind(api.create_plan, "rocfft_plan_create");
    library.bind(api.destroy_plan, "rocfft_plan_destroy");
    library.bind(api.get_work_bytes, "rocfft_plan_get_work_buffer_size");
    library.bind(api.create_execution, "rocfft_execution_info_create");
    library.bind(api.destroy_execution, "rocfft_execution_info_destroy");
    library.bind(api.set_stream, "rocfft_execution_info_set_stream");
    library.bind(api.set_work_buffer, "rocfft_execution_info_set_work_buffer");
    library.bind(api.execute, "rocfft_execute");
  }

  static Execution create(HIPstream stream) {
    [[maybe_unused]] static const bool once = (check(api.setup(), "rocfft_setup"), true);
    Execution execution;
    check(api.create_execution(&execution), "rocfft_execution_info_create");
    Owned<Execution> owner(execution, api.destroy_execution);
    check(api.set_stream(execution, stream), "rocfft_execution_info_set_stream");
    return owner.release();
  }

  Rocfft(Execution execution, const Problem& p) : execution_(execution) {
    PlanHandle plan = nullptr;
    const Status status = api.create_plan(
        &plan, Placement::not_in_place, type_of(p), p.is_double ? Precision::f64 : Precision::f32,
        p.rank, reversed(p.lengths, p.rank).data(), p.batch, describe(p).get());
    plan_.reset(plan);  // It allocates one even if it fails.
    check(status, "rocfft_plan_create");
    check(api.get_work_bytes(plan, &work_bytes), "rocfft_plan_get_work_buffer_size");
  }

  void run(void* input, void* output, void* work) {
    if (work) {
      check(api.set_work_buffer(execution_, work, work_bytes),
            "rocfft_execution_info_set_work_buffer");
    }
    check(api.execute(plan_.get(), &input, &output, execution_), "rocfft_execute");
  }

  std::size_t work_bytes = 0;

 private:
  const Execution execution_;
  Owned<PlanHandle> plan_{nullptr, api.destroy_plan};
};

}  // namespace
}  // namespace sk::fft

const sk::Table* sk_table() { return sk::fft::StreamPlan<sk::fft::Rocfft>::table(); }
