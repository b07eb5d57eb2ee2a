// NVIDIA's driver API. Names and numbers are those of cuda.h.
#include "binding.hpp"

namespace {

enum Attribute {
  kMaxThreadsPerBlock = 1,
  kMaxBlockDimX = 2,
  kMaxBlockDimY = 3,
  kMaxBlockDimZ = 4,
  kMaxGridDimX = 5,
  kMaxGridDimY = 6,
  kMaxGridDimZ = 7,
  kTotalConstantMemory = 9,
  kWarpSize = 10,
  kMaxRegistersPerBlock = 12,
  kClockRate = 13,
  kMultiprocessorCount = 16,
  kEccEnabled = 32,
  kMemoryClockRate = 36,
  kGlobalMemoryBusWidth = 37,
  kL2CacheSize = 38,
  kComputeCapabilityMajor = 75,
  kComputeCapabilityMinor = 76,
  kManagedMemory = 83,
  kHostNativeAtomicSupported = 86,
  kConcurrentManagedAccess = 89,
  kMaxSharedMemoryPerBlockOptin = 97,
};

constexpr int kMaxDynamicSharedSizeBytes = 8;
constexpr int kP2PNativeAtomicSupported = 3;

DriverCall<NativeFunction, int, int> set_function_attribute;

void bind_driver() {
  const DriverLibrary library({"libcuda.so.1"});
  library.bind(driver.init, "cuInit");
  library.bind(driver.version, "cuDriverGetVersion");
  library.bind(driver.error_name, "cuGetErrorName");
  library.bind(driver.error_text, "cuGetErrorString");
  library.bind(driver.device_count, "cuDeviceGetCount");
  library.bind(driver.device_at, "cuDeviceGet");
  library.bind(driver.device_name, "cuDeviceGetName");
  library.bind(driver.device_pci_address, "cuDeviceGetPCIBusId");
  library.bind(driver.device_uuid, "cuDeviceGetUuid_v2");
  library.bind(driver.device_memory, "cuDeviceTotalMem_v2");
  library.bind(driver.device_attribute, "cuDeviceGetAttribute");
  library.bind(driver.context_retain, "cuDevicePrimaryCtxRetain");
  library.bind(driver.context_release, "cuDevicePrimaryCtxRelease_v2");
  library.bind(driver.context_current, "cuCtxGetCurrent");
  library.bind(driver.context_select, "cuCtxSetCurrent");
  library.bind(driver.peer_possible, "cuDeviceCanAccessPeer");
  library.bind(driver.peer_attribute, "cuDeviceGetP2PAttribute");
  library.bind(driver.peer_enable, "cuCtxEnablePeerAccess");
  library.bind(driver.peer_disable, "cuCtxDisablePeerAccess");
  library.bind(driver.memory_available, "cuMemGetInfo_v2");
  library.bind(driver.allocate_device, "cuMemAlloc_v2");
  library.bind(driver.allocate_host, "cuMemHostAlloc");
  library.bind(driver.allocate_managed, "cuMemAllocManaged");
  library.bind(driver.free_device, "cuMemFree_v2");
  library.bind(driver.free_host, "cuMemFreeHost");
  library.bind(driver.pointer_attributes, "cuPointerGetAttributes");
  library.bind(driver.copy, "cuMemcpyAsync");
  library.bind(driver.set8, "cuMemsetD8Async");
  library.bind(driver.set16, "cuMemsetD16Async");
  library.bind(driver.set32, "cuMemsetD32Async");
  library.bind(driver.prefetch, "cuMemPrefetchAsync");
  library.bind(driver.stream_create, "cuStreamCreateWithPriority");
  library.bind(driver.stream_destroy, "cuStreamDestroy_v2");
  library.bind(driver.stream_query, "cuStreamQuery");
  library.bind(driver.stream_wait, "cuStreamSynchronize");
  library.bind(driver.stream_follow, "cuStreamWaitEvent");
  library.bind(driver.event_create, "cuEventCreate");
  library.bind(driver.event_destroy, "cuEventDestroy_v2");
  library.bind(driver.event_record, "cuEventRecord");
  library.bind(driver.event_query, "cuEventQuery");
  library.bind(driver.event_wait, "cuEventSynchronize");
  library.bind(driver.event_milliseconds, "cuEventElapsedTime");
  library.bind(driver.module_load, "cuModuleLoadData");
  library.bind(driver.module_unload, "cuModuleUnload");
  library.bind(driver.module_function, "cuModuleGetFunction");
  library.bind(driver.module_global, "cuModuleGetGlobal_v2");
  library.bind(driver.function_attribute, "cuFuncGetAttribute");
  library.bind(driver.launch, "cuLaunchKernel");
  library.bind(set_function_attribute, "cuFuncSetAttribute");

  driver.function_allow_local_memory.function = [](NativeFunction function, int bytes) {
    return set_function_attribute(function, kMaxDynamicSharedSizeBytes, bytes);
  };
}

Properties read_properties(int device) {
  const auto get = [device](Attribute attribute) { return device_attribute(attribute, device); };
  return {
      .architecture = std::to_string(get(kComputeCapabilityMajor)) + "." +
                      std::to_string(get(kComputeCapabilityMinor)),
      .compute_units = get(kMultiprocessorCount),
      .warp_size = get(kWarpSize),
      .max_group_size = get(kMaxThreadsPerBlock),
      .max_group_extents = {get(kMaxBlockDimX), get(kMaxBlockDimY), get(kMaxBlockDimZ)},
      .max_groups = {get(kMaxGridDimX), get(kMaxGridDimY), get(kMaxGridDimZ)},
      .max_items = SIZE_MAX,
      .local_memory = get(kMaxSharedMemoryPerBlockOptin),
      .constant_memory = get(kTotalConstantMemory),
      .registers_per_group = get(kMaxRegistersPerBlock),
      .cache_size = get(kL2CacheSize),
      .clock_khz = get(kClockRate),
      .memory_clock_khz = get(kMemoryClockRate),
      .memory_bus_width = get(kGlobalMemoryBusWidth),
      .error_correction = get(kEccEnabled) != 0,
      .managed_memory = get(kManagedMemory) != 0,
      .concurrent_managed_access = get(kConcurrentManagedAccess) != 0,
      .host_atomics = get(kHostNativeAtomicSupported) != 0,
  };
}

std::string format_version(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

const Vendor vendor = {
    .backend = UR_BACKEND_CUDA,
    .api = "CUDA",
    .name = "NVIDIA Corporation",
    .pci_id = 0x10de,
    .binary_target = UR_DEVICE_BINARY_TARGET_NVPTX64,
    .peer_atomics_attribute = kP2PNativeAtomicSupported,
    .bind_driver = bind_driver,
    .read_properties = read_properties,
    .format_version = format_version,
};
