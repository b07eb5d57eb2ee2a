// A simulated cuFFT of CUDA 12. The numbers are those of cufft.h.
#include <map>

#include "fft.hpp"

namespace {

constexpr int kSuccess = 0, kAllocFailed = 2, kInvalidValue = 4, kExecFailed = 6;
constexpr int kR2C = 0x2a, kC2R = 0x2c, kDoubleBit = 0x40;

struct BoundPlan : Plan {
  bool allocates = true;
  void* stream = nullptr;
  void* work = nullptr;
};

auto& plans = *new std::map<int, BoundPlan>;

/// Without `extents` the layout is contiguous, whatever `stride` and `distance` say.
Side side(bool is_real, bool is_half, const std::vector<std::int64_t>& lengths,
          const long long* extents, std::int64_t stride, std::int64_t distance) {
  Side result{is_real, is_half, lengths, distance};
  std::int64_t step = extents ? stride : 1;
  for (int last = lengths.size() - 1, axis = last; axis >= 0; --axis) {
    result.strides[axis] = step;
    const std::int64_t extent = is_half && axis == last ? lengths[axis] / 2 + 1 : lengths[axis];
    step *= extents ? extents[axis] : extent;
  }
  if (!extents) result.distance = step;
  return result;
}

}  // namespace

extern "C" {

int cufftGetProperty(int which, int* value) {
  *value = which == 0 ? 11 : which;
  return kSuccess;
}

int cufftCreate(int* handle) {
  plans[*handle = simulated_fft_plans_made];
  return kSuccess;
}

int cufftDestroy(int handle) {
  plans.erase(handle);
  return kSuccess;
}

int cufftSetAutoAllocation(int handle, int allocates) {
  plans.at(handle).allocates = allocates;
  return kSuccess;
}

int cufftMakePlanMany64(int handle, int rank, long long* n, long long* inembed, long long istride,
                        long long idist, long long* onembed, long long ostride, long long odist,
                        int type, long long batch, std::size_t* work_bytes) {
  BoundPlan& plan = plans.at(handle);
  if (fails()) return kAllocFailed;
  if (plan.allocates || rank < 1 || rank > 3) return kInvalidValue;
  const std::vector<std::int64_t> lengths(n, n + rank);
  const bool from_real = (type & ~kDoubleBit) == kR2C, to_real = (type & ~kDoubleBit) == kC2R;
  plan.transform = {lengths, batch, side(from_real, to_real, lengths, inembed, istride, idist),
                    side(to_real, from_real, lengths, onembed, ostride, odist),
                    (type & kDoubleBit) != 0};
  *work_bytes = plan.work_bytes();
  return kSuccess;
}

int cufftSetStream(int handle, void* stream) {
  plans.at(handle).stream = stream;
  return kSuccess;
}

int cufftSetWorkArea(int handle, void* work) {
  plans.at(handle).work = work;
  return kSuccess;
}

int cufftXtExec(int handle, void* input, void* output, int direction) {
  BoundPlan& plan = plans.at(handle);
  return plan.enqueue(plan.stream, direction, input, output, plan.work) ? kSuccess : kExecFailed;
}
}
