#include "platform.hpp"

namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

constexpr uint32_t kIeeeArithmetic =
    UR_DEVICE_FP_CAPABILITY_FLAG_CORRECTLY_ROUNDED_DIVIDE_SQRT |
    UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_NEAREST | UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_ZERO |
    UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_INF | UR_DEVICE_FP_CAPABILITY_FLAG_INF_NAN |
    UR_DEVICE_FP_CAPABILITY_FLAG_DENORM | UR_DEVICE_FP_CAPABILITY_FLAG_FMA;

constexpr uint32_t kMemoryOrders =
    UR_MEMORY_ORDER_CAPABILITY_FLAG_RELAXED | UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQUIRE |
    UR_MEMORY_ORDER_CAPABILITY_FLAG_RELEASE | UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQ_REL;

constexpr uint32_t kMemoryScopes =
    UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_ITEM | UR_MEMORY_SCOPE_CAPABILITY_FLAG_SUB_GROUP |
    UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_GROUP | UR_MEMORY_SCOPE_CAPABILITY_FLAG_DEVICE |
    UR_MEMORY_SCOPE_CAPABILITY_FLAG_SYSTEM;

uint32_t usm_access(bool concurrent, bool atomic_with_host) {
  uint32_t flags = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS |
                   UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS;
  if (concurrent) flags |= UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS;
  if (atomic_with_host) flags |= UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS;
  return flags;
}

std::array<size_t, 3> widen(const std::array<int, 3>& sizes) {
  return {size_t(sizes[0]), size_t(sizes[1]), size_t(sizes[2])};
}

/// The only query that opens the device.
uint64_t free_memory(Device& device) {
  const Scope scope(device);
  size_t free = 0;
  size_t total = 0;
  check(driver.memory_available(&free, &total), "reading the free memory");
  return free;
}

}  // namespace

UR_ENTRY(urDeviceGetInfo, Device* device, ur_device_info_t query, size_t capacity, void* value,
         size_t* size) {
  const Reply reply{capacity, value, size};
  const Properties& has = device->properties;
  switch (query) {
    // Identity
    case UR_DEVICE_INFO_TYPE:
      return reply.as<ur_device_type_t>(UR_DEVICE_TYPE_GPU);
    case UR_DEVICE_INFO_NAME:
      return reply.text(device->name);
    case UR_DEVICE_INFO_VENDOR:
      return reply.text(vendor.name);
    case UR_DEVICE_INFO_VENDOR_ID:
      return reply.as<uint32_t>(vendor.pci_id);
    case UR_DEVICE_INFO_UUID:
      return reply.list(device->uuid);
    case UR_DEVICE_INFO_PCI_ADDRESS:
      return reply.text(device->pci_address);
    case UR_DEVICE_INFO_PLATFORM:
      return reply.as<Platform*>(&platform());
    case UR_DEVICE_INFO_DRIVER_VERSION:
      return reply.text(platform().driver_version());
    case UR_DEVICE_INFO_PROFILE:
      return reply.text("FULL_PROFILE");
    case UR_DEVICE_INFO_REFERENCE_COUNT:
      return reply.as<uint32_t>(1);
    case UR_DEVICE_INFO_VERSION:
    case UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION:
      return reply.text(has.architecture);
    // SYCL reads the fp16 and fp64 aspects from here.
    case UR_DEVICE_INFO_EXTENSIONS:
      return reply.text("cl_khr_fp16 cl_khr_fp64");
    case UR_DEVICE_INFO_BUILT_IN_KERNELS:
    case UR_DEVICE_INFO_IL_VERSION:
      return reply.text("");

    // Execution
    case UR_DEVICE_INFO_NUM_COMPUTE_UNITS:
    case UR_DEVICE_INFO_MAX_COMPUTE_UNITS:
      return reply.as<uint32_t>(has.compute_units);
    case UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY:
      return reply.as<uint32_t>(has.clock_khz / 1000);
    case UR_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS:
      return reply.as<uint32_t>(3);
    case UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
      return reply.list(widen(has.max_group_extents));
    case UR_DEVICE_INFO_MAX_WORK_GROUPS_3D:
      return reply.list(widen(has.max_groups));
    case UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE:
      return reply.as<size_t>(has.max_group_size);
    case UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL:
      return reply.as<uint32_t>(has.warp_size);
    case UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS:
      return reply.as<uint32_t>(has.max_group_size / has.warp_size);
    case UR_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP:
      return reply.as<uint32_t>(has.registers_per_group);
    case UR_DEVICE_INFO_MAX_PARAMETER_SIZE:
      return reply.as<size_t>(4096);
    case UR_DEVICE_INFO_PRINTF_BUFFER_SIZE:
      return reply.as<size_t>(1 << 20);
    case UR_DEVICE_INFO_PROFILING_TIMER_RESOLUTION:
      return reply.as<size_t>(1000);
    case UR_DEVICE_INFO_MAX_COMPUTE_QUEUE_INDICES:
      return reply.as<uint32_t>(1);
    case UR_DEVICE_INFO_EXECUTION_CAPABILITIES:
      return reply.as<uint32_t>(UR_DEVICE_EXEC_CAPABILITY_FLAG_KERNEL);
    case UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES:
      return reply.as<uint32_t>(UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY);
    case UR_DEVICE_INFO_QUEUE_PROPERTIES:
    case UR_DEVICE_INFO_QUEUE_ON_HOST_PROPERTIES:
      return reply.as<uint32_t>(UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                UR_QUEUE_FLAG_PROFILING_ENABLE);

    // Arithmetic
    case UR_DEVICE_INFO_HALF_FP_CONFIG:
    case UR_DEVICE_INFO_SINGLE_FP_CONFIG:
    case UR_DEVICE_INFO_DOUBLE_FP_CONFIG:
      return reply.as<uint32_t>(kIeeeArithmetic);
    case UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR ... UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF:
      return reply.as<uint32_t>(1);
    case UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES:
    case UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES:
      return reply.as<uint32_t>(kMemoryOrders);
    case UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES:
    case UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES:
      return reply.as<uint32_t>(kMemoryScopes);

    // Memory
    case UR_DEVICE_INFO_ADDRESS_BITS:
      return reply.as<uint32_t>(64);
    case UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE:
    case UR_DEVICE_INFO_GLOBAL_MEM_SIZE:
      return reply.as<uint64_t>(device->memory);
    case UR_DEVICE_INFO_GLOBAL_MEM_FREE:
      return reply.as<uint64_t>(value ? free_memory(*device) : 0);
    case UR_DEVICE_INFO_MEM_BASE_ADDR_ALIGN:
      return reply.as<uint32_t>(256 * 8);
    case UR_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE:
      return reply.as<ur_device_mem_cache_type_t>(UR_DEVICE_MEM_CACHE_TYPE_READ_WRITE_CACHE);
    case UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE:
      return reply.as<uint32_t>(128);
    case UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE:
      return reply.as<uint64_t>(has.cache_size);
    case UR_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE:
      return reply.as<uint64_t>(has.constant_memory);
    case UR_DEVICE_INFO_MAX_CONSTANT_ARGS:
      return reply.as<uint32_t>(8);
    case UR_DEVICE_INFO_LOCAL_MEM_TYPE:
      return reply.as<ur_device_local_mem_type_t>(UR_DEVICE_LOCAL_MEM_TYPE_LOCAL);
    case UR_DEVICE_INFO_LOCAL_MEM_SIZE:
      return reply.as<uint64_t>(has.local_memory);
    case UR_DEVICE_INFO_MEMORY_CLOCK_RATE:
      return reply.as<uint32_t>(has.memory_clock_khz / 1000);
    case UR_DEVICE_INFO_MEMORY_BUS_WIDTH:
      return reply.as<uint32_t>(has.memory_bus_width);
    case UR_DEVICE_INFO_MAX_MEMORY_BANDWIDTH:  // two transfers a cycle
      return reply.as<uint64_t>(uint64_t{2000} * has.memory_clock_khz * has.memory_bus_width / 8);
    case UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT:
      return reply.flag(has.error_correction);
    case UR_DEVICE_INFO_USM_DEVICE_SUPPORT:
      return reply.as<uint32_t>(usm_access(true, true));
    case UR_DEVICE_INFO_USM_HOST_SUPPORT:
      return reply.as<uint32_t>(usm_access(true, has.host_atomics));
    case UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT:
    case UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT: {
      const bool concurrent = has.concurrent_managed_access;
      return reply.as<uint32_t>(has.managed_memory ? usm_access(concurrent, concurrent) : 0);
    }

    case UR_DEVICE_INFO_AVAILABLE:
    case UR_DEVICE_INFO_ENDIAN_LITTLE:
    case UR_DEVICE_INFO_ATOMIC_64:
    case UR_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC:
    case UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT:
    case UR_DEVICE_INFO_USE_NATIVE_ASSERT:
    case UR_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT_EXP:
    case UR_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP:
    case UR_DEVICE_INFO_USM_P2P_SUPPORT_EXP:
    case UR_DEVICE_INFO_MULTI_DEVICE_COMPILE_SUPPORT_EXP:
    // SYCL builds no program for a device without these, though ours arrive compiled.
    case UR_DEVICE_INFO_COMPILER_AVAILABLE:
    case UR_DEVICE_INFO_LINKER_AVAILABLE:
      return reply.flag(true);

    // What the adapter lacks
    case UR_DEVICE_INFO_IMAGE_SUPPORT:
    case UR_DEVICE_INFO_IMAGE_SRGB:
    case UR_DEVICE_INFO_HOST_UNIFIED_MEMORY:
    case UR_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    case UR_DEVICE_INFO_BUILD_ON_SUBDEVICE:
    case UR_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS:
    case UR_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS:
    case UR_DEVICE_INFO_ASYNC_BARRIER:
    case UR_DEVICE_INFO_MEM_CHANNEL_SUPPORT:
    case UR_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORT:
    case UR_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT:
    case UR_DEVICE_INFO_ESIMD_SUPPORT:
    case UR_DEVICE_INFO_USM_POOL_SUPPORT:
    case UR_DEVICE_INFO_BFLOAT16_CONVERSIONS_NATIVE:
    case UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP:
    case UR_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT_EXP:
    case UR_DEVICE_INFO_COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP:
    case UR_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT_EXP:
    case UR_DEVICE_INFO_LOW_POWER_EVENTS_SUPPORT_EXP:
    case UR_DEVICE_INFO_ASYNC_USM_ALLOCATIONS_SUPPORT_EXP:
    case UR_DEVICE_INFO_USM_CONTEXT_MEMCPY_SUPPORT_EXP:
    case UR_DEVICE_INFO_MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP:
      return reply.flag(false);
    case UR_DEVICE_INFO_MAX_READ_IMAGE_ARGS:
    case UR_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS:
    case UR_DEVICE_INFO_MAX_READ_WRITE_IMAGE_ARGS:
    case UR_DEVICE_INFO_MAX_SAMPLERS:
    case UR_DEVICE_INFO_QUEUE_ON_DEVICE_PROPERTIES:
    case UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT:
    case UR_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP:
    case UR_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES:
    case UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN:
      return reply.as<uint32_t>(0);
    case UR_DEVICE_INFO_IMAGE2D_MAX_WIDTH ... UR_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE:
      return reply.as<size_t>(0);
    case UR_DEVICE_INFO_PARENT_DEVICE:
      return reply.as<Device*>(nullptr);
    case UR_DEVICE_INFO_SUPPORTED_PARTITIONS:
    case UR_DEVICE_INFO_PARTITION_TYPE:
      return reply.nothing();
    default:
      reply.unknown();
  }
}
