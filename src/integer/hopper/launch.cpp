#include "integer/hopper/hopper.hpp"

#include <sycl/sycl.hpp>

#include "integer/hopper/pipeline.hpp"
#ifdef __NVPTX__
#include "integer/hopper/kernel.hpp"
#endif

namespace sk::exact::hopper {
namespace {

struct alignas(128) Line {
  char bytes[128];
};

template <int kLeftLimbs, int kRightLimbs>
struct Multiply {
  Launch launch;
  sycl::local_accessor<Line> shared;

  // The size caps the registers at what nine warps can have.
  [[sycl::reqd_work_group_size(kGroupSize)]] void operator()(
      [[maybe_unused]] sycl::nd_item<1> item) const {
#ifdef __NVPTX__
    Kernel<kLeftLimbs, kRightLimbs>(launch, shared[0].bytes, item.get_local_id(0))
        .run(item.get_group(0));
#endif
  }
};

/// Runs the kernel for `left`'s count of limbs, which is one of those listed.
template <int kRightLimbs, int kLeftLimbs, int... kMore>
void multiply(sycl::queue& queue, int multiprocessors, const Limbs& left, const Limbs& right,
              const Target& target) {
  if constexpr (sizeof...(kMore) > 0) {
    if (left.count != kLeftLimbs) {
      return multiply<kRightLimbs, kMore...>(queue, multiprocessors, left, right, target);
    }
  }
  const Launch launch = plan_launch<kLeftLimbs, kRightLimbs>(multiprocessors, left, right, target);
  sycl::ext::oneapi::experimental::submit(queue, [&](sycl::handler& handler) {
    const sycl::local_accessor<Line> shared(kSharedBytes / sizeof(Line), handler);
    handler.parallel_for(sycl::nd_range<1>(launch.groups * kGroupSize, kGroupSize),
                         Multiply<kLeftLimbs, kRightLimbs>{launch, shared});
  });
}

}  // namespace
}  // namespace sk::exact::hopper

using namespace sk::exact;

void sk_hopper_multiply(sycl::queue& queue, int multiprocessors, const Limbs& left,
                        const Limbs& right, const Target& target) {
  const auto multiply = right.count == 8   ? hopper::multiply<8, 1, 2, 3, 4, 8>
                        : right.count == 4 ? hopper::multiply<4, 1, 2, 3, 4>
                        : right.count == 2 ? hopper::multiply<2, 2>
                                           : hopper::multiply<1, 1>;
  multiply(queue, multiprocessors, left, right, target);
}
