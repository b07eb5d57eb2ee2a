// cuFFT. The declarations follow cufft.h and cufftXt.h, alike in CUDA 12 and 13.
#include "libraries/stream_plan.hpp"
#include "libraries/vendor_library.hpp"

namespace sk::fft {
namespace {

using PlanHandle = int;
enum class Status : int {
  success = 0,
  alloc_failed = 2,
  internal_error = 5,
  exec_failed = 6,
  setup_failed = 7,
  invalid_size = 8,
  not_supported = 16
};
enum class Type : int { r2c = 0x2a, c2r = 0x2c, c2c = 0x29, d2z = 0x6a, z2d = 0x6c, z2z = 0x69 };
enum class Direction : int { forward = -1, inverse = 1 };

struct {
  Status (*create)(PlanHandle*);
  Status (*destroy)(PlanHandle);
  Status (*set_auto_allocation)(PlanHandle, int allocates);
  Status (*make_plan)(PlanHandle, int rank, long long* lengths, long long* input_extents,
                      long long input_stride, long long input_distance, long long* output_extents,
                      long long output_stride, long long output_distance, Type, long long batch,
                      std::size_t* work_bytes);
  Status (*set_stream)(PlanHandle, CUstream);
  Status (*set_work_area)(PlanHandle, void* work);
  Status (*execute)(PlanHandle, void* input, void* output, Direction);
} api;

// cuFFT has no function for this.
const char* describe(Status status) {
  switch (status) {
    case Status::internal_error:
      return "an internal error, as when the device's memory is full";
    case Status::exec_failed:
      return "its kernel would not run";
    case Status::setup_failed:
      return "the library would not start";
    case Status::invalid_size:
    case Status::not_supported:
      return "it does not support this size; transform a part of the array at a time";
    default:
      return "it failed";
  }
}

void check(Status status, const char* call) {
  if (status == Status::success) return;
  if (status == Status::alloc_failed) throw MemoryError(call, ": the device's memory is full");
  throw DeviceError(call, ": ", describe(status), " (cufftResult ", static_cast<int>(status), ")");
}

Type type_of(const Problem& p) {
  if (p.operation == Operation::from_real) return p.is_double ? Type::d2z : Type::r2c;
  if (p.operation == Operation::to_real) return p.is_double ? Type::z2d : Type::c2r;
  return p.is_double ? Type::z2z : Type::c2c;
}

class Cufft {
 public:
  static constexpr auto kBackend = sycl::backend::ext_oneapi_cuda;
  static constexpr bool kScales = false, kSpoilsRealInput = false;
  using Handle = CUstream;

  static void open(const char* path) {
    const VendorLibrary library(path);
    library.bind(api.create, "cufftCreate");
    library.bind(api.destroy, "cufftDestroy");
    library.bind(api.set_auto_allocation, "cufftSetAutoAllocation");
    library.bind(api.make_plan, "cufftMakePlanMany64");
    library.bind(api.set_stream, "cufftSetStream");
    library.bind(api.set_work_area, "cufftSetWorkArea");
    library.bind(api.execute, "cufftXtExec");
  }

  static Handle create(CUstream stream) { return stream; }

  Cufft(CUstream stream, const Problem& p)
      : Cufft(p.is_forward() ? Direction::forward : Direction::inverse) {
    long long lengths[kMaxRank];
    std::ranges::copy(p.lengths, lengths);
    // Without extents it takes the layout to be contiguous. With them and one axis, it reads only
    // the strides and distances.
    long long* const extents = p.is_interleaved ? lengths : nullptr;
    const Spacing in = p.input(), out = p.output();
    check(api.set_auto_allocation(plan_, false), "cufftSetAutoAllocation");
    check(
        api.make_plan(plan_, p.rank, lengths, extents, in.strides[p.rank - 1], in.distance, extents,
                      out.strides[p.rank - 1], out.distance, type_of(p), p.batch, &work_bytes),
        "cufftMakePlanMany64");
    check(api.set_stream(plan_, stream), "cufftSetStream");
  }
  Cufft(const Cufft&) = delete;
  ~Cufft() { api.destroy(plan_); }

  void run(void* input, void* output, void* work) {
    if (work) check(api.set_work_area(plan_, work), "cufftSetWorkArea");
    check(api.execute(plan_, input, output, direction_), "cufftXtExec");
  }

  std::size_t work_bytes = 0;

 private:
  // Once this has returned, the destructor runs even if the other constructor throws.
  explicit Cufft(Direction direction) : direction_(direction) {
    check(api.create(&plan_), "cufftCreate");
  }

  PlanHandle plan_;
  const Direction direction_;
};

}  // namespace
}  // namespace sk::fft

const sk::Table* sk_table() { return sk::fft::StreamPlan<sk::fft::Cufft>::table(); }
