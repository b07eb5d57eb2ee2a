#include "linalg/linalg.hpp"

#include <bit>

#include "core/library.hpp"
#include "ops/copy/copy.hpp"

namespace sk::linalg {
namespace {

// Past these a matrix keeps its group for seconds, and a team's indices are no longer exact.
constexpr Index kMaxSide = 512;
constexpr Index kMaxStripWidth = 256;

Stack stack_of(const Array& x) {
  if (x.ndim() == 1) return {x.data, 1, 1, x.strides[0]};
  if (x.ndim() == 2) return {x.data, 1, x.shape[1], x.strides[0], 0, x.strides[1]};
  return {x.data, x.shape[1], x.shape[2], x.strides[0], x.strides[1], x.strides[2]};
}

bool can_fail(Task task) {
  return task != Task::determinant && task != Task::qr && task != Task::reflectors &&
         task != Task::substitute_unit;
}

/// What each algorithm takes from its team.
Room room_for(const SmallJob& job) {
  const int m = job.a.rows, n = job.a.columns;
  const int factor_columns = std::max<int>(n, job.results[1].columns);
  switch (job.task) {
    case Task::determinant:
    case Task::cholesky:
      return {n, n, 0, 2, n};
    case Task::qr:
    case Task::reflectors:
      return {m, factor_columns, 0, 4, n};
    case Task::eigh:
      return {n, n + 1, 0, 7, n + 1};
    case Task::svd:
      return {m, factor_columns, job.results[1].data ? n : 0, 11, n + 1};
    default:
      return {n, n + int(ceil_div(job.results[0].columns, job.strips)), 0, 2, n};
  }
}

/// Each work-item has a matrix.
bool plan_alone(SmallJob& job, const DeviceInfo& device, int element_size) {
  job.matrices = kCpuMatrices;
  job.spacing = job.room.size();
  return job.matrices * job.room.size() * element_size <= device.local_memory;
}

/// Returns whether the matrices fit in local memory.
bool plan_teams(SmallJob& job, const DeviceInfo& device, int element_size) {
  // A small team wastes fewer lanes, but local memory must hold enough to keep the device busy.
  constexpr Index kItems = 128, kBanks = 32;
  const Index bytes = job.room.size() * element_size, count = job.count * job.strips;
  const Index widest =
      job.room.side ? job.room.rows + job.room.side : job.room.columns - (job.task == Task::eigh);
  const Index bytes_per_lane = bytes <= 640 ? 160 : 384;
  Index lanes =
      std::min(std::max(bytes / bytes_per_lane, 512 * device.compute_units / count), widest);
  // Where the device has lanes to spare, they speed up loading and storing.
  if (count <= device.compute_units) lanes = std::max(lanes, job.room.size() / 32);
  job.lanes = std::min<Index>(std::bit_ceil<std::uint64_t>(lanes),
                              std::min(kGroupSize, device.max_group_size));
  const Index matrices = std::min({kItems / job.lanes, device.local_memory / 4 / bytes,
                                   ceil_div(job.count, device.compute_units)});
  job.matrices = std::bit_floor<std::uint64_t>(std::max<Index>(matrices, 1));
  // An odd multiple of the lanes that each team has in a warp, so that no two meet in a bank.
  const Index run = std::max<Index>(kBanks / job.matrices, 1);
  job.spacing = job.matrices == 1 ? job.room.size() : (ceil_div(job.room.size(), run) | 1) * run;

  constexpr Index kForBuiltIns = 1024;
  return job.matrices * job.spacing * element_size + kForBuiltIns <= device.local_memory;
}

/// Zero, in memory that the host reads.
Array new_flag(Device& device) {
  const Array flag = empty(device, {}, DType::int32, Usm::host);
  // Queued work may still use the block, and otherwise a launch is spared.
  if (device.stream().is_known_idle()) {
    *flag.as<int>() = 0;
  } else {
    fill(flag, Scalar::of(0));
  }
  return flag;
}

}  // namespace

Outcome run_small(Task task, const Array& a, const std::optional<Array>& b,
                  const std::vector<Array>& results, bool in_teams) {
  Device& device = a.device();
  const int element_size = size_of(a.dtype);
  if (std::max(a.shape[1], a.shape[2]) > kMaxSide) return Outcome::too_large;
  SmallJob job{task, a.shape[0], stack_of(a), b ? stack_of(*b) : Stack{}, {}};
  std::ranges::transform(results, job.results, stack_of);
  if (task <= Task::substitute_unit) job.strips = ceil_div(job.results[0].columns, kMaxStripWidth);
  job.room = room_for(job);

  const bool is_alone = device.info().is_cpu && !in_teams;
  const bool fits = (is_alone ? plan_alone : plan_teams)(job, device.info(), element_size);
  if (is_alone && !fits) return Outcome::too_large;
  Array scratch, failure;
  if (!fits) {
    job.groups_at_once = std::min(job.groups(), Index{4} * device.info().compute_units);
    scratch = empty(device, {job.groups_at_once, job.matrices, job.spacing}, a.dtype);
    job.scratch = scratch.data;
  }
  if (can_fail(task)) {
    failure = new_flag(device);
    job.failure = failure.as<int>();
  }

  const Index work = 16 * job.count * job.strips * job.room.size() * job.room.length * element_size;
  device.stream().submit(uses(a) | (b ? uses(*b) : Uses{}), work, [&](sycl::queue& queue) {
    if (is_alone) return SK_ENTRY(device, "linalg_cpu", sk_small_cpu)(queue, job, a.dtype);
    SK_ENTRY(device, "linalg", sk_small)(queue, job, a.dtype);
  });
  if (!job.failure) return Outcome::done;
  device.stream().wait();
  return *job.failure ? Outcome::failed : Outcome::done;
}

int max_block_height(const Array& a) {
  const bool fits = a.shape[2] <= kMaxTallColumns && a.device().info().max_group_size >= kGroupSize;
  return fits ? max_tall_height(a.shape[2], size_of(a.dtype)) : 0;
}

void factor_blocks(const Array& a, const std::optional<Array>& q, const Array& r) {
  Device& device = a.device();
  const Index blocks = r.shape[1] / r.shape[2];
  const TallJob job{
      a.shape[0], blocks, int(a.shape[1] / blocks), stack_of(a), q ? stack_of(*q) : Stack{},
      stack_of(r)};
  device.stream().submit(uses(a), 16 * a.nbytes(), [&](sycl::queue& queue) {
    SK_ENTRY(device, "linalg_tall", sk_tall)(queue, job, a.dtype);
  });
}

Array diagonal(const Array& x) {
  Dims shape = x.shape, strides = x.strides;
  const int last = x.ndim() - 1;
  shape[last - 1] = std::min(shape[last - 1], shape[last]);
  strides[last - 1] += strides[last];
  shape.erase(last);
  strides.erase(last);
  return view(x, shape, strides);
}

}  // namespace sk::linalg
