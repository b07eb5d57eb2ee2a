// The hot path. Once a kernel has run, launching it again allocates nothing and takes no lock.
#include <algorithm>

#include "kernel.hpp"
#include "queue.hpp"

namespace {

using std::size_t;
using std::uint32_t;

/// Fills every current GPU, and leaves the scheduler room to balance.
constexpr size_t kDefaultGroupSize = 256;

Extents extents_of(const size_t* values, uint32_t dimensions, size_t padding) {
  Extents extents{padding, padding, padding};
  std::copy_n(values, dimensions, extents.begin());
  return extents;
}

std::string to_string(const Extents& extents) {
  return std::to_string(extents[0]) + " x " + std::to_string(extents[1]) + " x " +
         std::to_string(extents[2]);
}

/// The largest divisor up to `limit`, preferring a multiple of `step`.
size_t largest_divisor(size_t number, size_t limit, size_t step) {
  if (number % step != 0 || limit < step) step = 1;
  size_t divisor = std::min(number, limit) / step * step;
  while (number % divisor != 0) divisor -= step;
  return divisor;
}

Extents choose_group(const Extents& range, const Kernel& kernel, const Function& function,
                     const Properties& device) {
  if (kernel.required_group_size[0] != 0) return kernel.required_group_size;
  Extents group;
  size_t room = std::min(kDefaultGroupSize, function.max_group_size);
  for (int axis = 0; axis < 3; ++axis) {
    const size_t limit = std::min<size_t>(room, device.max_group_extents[axis]);
    group[axis] = largest_divisor(range[axis], limit, device.warp_size);
    room /= group[axis];
  }
  return group;
}

/// The driver would call each of these faults an "invalid argument".
Extents count_groups(const Extents& range, const Extents& group, const Function& function,
                     const Properties& device) {
  const auto refuse = [&](const std::string& reason) {
    return Failure("cannot launch " + to_string(range) + " work-items in groups of " +
                   to_string(group) + " (fastest axis first): " + reason);
  };
  Extents groups;
  for (int axis = 0; axis < 3; ++axis) {
    if (group[axis] == 0 || range[axis] % group[axis] != 0) {
      throw refuse("the group size must divide the range");
    }
    if (group[axis] > size_t(device.max_group_extents[axis])) {
      throw refuse("axis " + std::to_string(axis) + " of a group is limited to " +
                   std::to_string(device.max_group_extents[axis]));
    }
    if (range[axis] > device.max_items) {
      throw refuse("axis " + std::to_string(axis) + " is limited to " +
                   std::to_string(device.max_items) + " work-items");
    }
    groups[axis] = range[axis] / group[axis];
    if (groups[axis] > size_t(device.max_groups[axis])) {
      throw refuse("axis " + std::to_string(axis) + " is limited to " +
                   std::to_string(device.max_groups[axis]) + " groups");
    }
  }
  if (group[0] * group[1] * group[2] > function.max_group_size) {
    throw refuse("this kernel allows " + std::to_string(function.max_group_size) + " in a group");
  }
  return groups;
}

size_t scratch_bytes(std::span<const ur_kernel_launch_property_t> properties) {
  size_t bytes = 0;
  for (const auto& [id, value] : properties) {
    if (id == UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY) {
      bytes = std::min<size_t>(value.workgroup_mem_size, UINT32_MAX);
    } else if (id == UR_KERNEL_LAUNCH_PROPERTY_ID_CLUSTER_DIMENSION ||
               (id == UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE && value.cooperative)) {
      throw Failure("cooperative and cluster launches are not supported");
    }
  }
  return bytes;
}

/// Allows all that the device has, because other kernel handles may share the function.
void allow_local_memory(Function& function, size_t bytes, const Properties& device) {
  const size_t available = device.local_memory - function.static_local_bytes;
  if (bytes > available) {
    throw Failure("the kernel needs " + std::to_string(bytes + function.static_local_bytes) +
                  " bytes of local memory, and the device has " +
                  std::to_string(device.local_memory));
  }
  check(driver.function_allow_local_memory(function.native, available), "reserving local memory");
  function.allowed_local_bytes = available;
}

std::array<uint32_t, 3> narrow_offset(const Extents& offset) {
  if (std::ranges::max(offset) > UINT32_MAX) throw Failure("a global offset must fit in 32 bits");
  return {uint32_t(offset[0]), uint32_t(offset[1]), uint32_t(offset[2])};
}

}  // namespace

UR_ENTRY(urEnqueueKernelLaunch, Queue* queue, Kernel* kernel, uint32_t dimensions,
         const size_t* global_offset, const size_t* global_size, const size_t* local_size,
         uint32_t property_count, const ur_kernel_launch_property_t* properties, uint32_t count,
         Event* const* after, Event** event) {
  if (dimensions < 1 || dimensions > 3) throw Failure(UR_RESULT_ERROR_INVALID_WORK_DIMENSION);
  enqueue(*queue, UR_COMMAND_KERNEL_LAUNCH, {count, after, event}, [&] {
    const Extents range = extents_of(global_size, dimensions, 1);
    if (std::ranges::min(range) == 0) return;
    Device& device = queue->device;
    Function* function = &kernel->on(device);

    std::array<uint32_t, 3> offset{};
    if (global_offset) offset = narrow_offset(extents_of(global_offset, dimensions, 0));
    if (offset != decltype(offset){}) [[unlikely]] {
      if (Function* shifted = kernel->with_offset(device)) function = shifted;
    }

    const Extents group = local_size ? extents_of(local_size, dimensions, 1)
                                     : choose_group(range, *kernel, *function, device.properties);
    const Extents groups = count_groups(range, group, *function, device.properties);
    const size_t local_bytes =
        kernel->arguments.resolve(device, scratch_bytes({properties, property_count}));
    if (local_bytes > function->allowed_local_bytes) {
      allow_local_memory(*function, local_bytes, device.properties);
    }
    check(driver.launch(function->native, groups[0], groups[1], groups[2], group[0], group[1],
                        group[2], local_bytes, queue->stream,
                        kernel->arguments.addresses(offset.data()), nullptr),
          "launching a kernel");
  });
}
