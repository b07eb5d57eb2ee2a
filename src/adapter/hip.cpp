// AMD's HIP runtime, from ROCm 6 on. Names and numbers are those of hip_runtime_api.h.
#include <link.h>

#include "binding.hpp"
#include "errors.hpp"

namespace {

enum Attribute {
  kEccEnabled = 0,
  kClockRate = 5,
  kConcurrentManagedAccess = 9,
  kHostNativeAtomicSupported = 15,
  kL2CacheSize = 19,
  kManagedMemory = 24,
  kMaxBlockDimX = 26,
  kMaxBlockDimY = 27,
  kMaxBlockDimZ = 28,
  kMaxGridDimX = 29,
  kMaxGridDimY = 30,
  kMaxGridDimZ = 31,
  kMaxThreadsPerBlock = 56,
  kMemoryBusWidth = 59,
  kMemoryClockRate = 60,
  kMultiprocessorCount = 63,
  kMaxRegistersPerBlock = 71,
  kMaxSharedMemoryPerBlock = 74,
  kTotalConstantMemory = 83,
  kWarpSize = 87,
};

constexpr int kMemcpyDefault = 4;
constexpr int kP2PNativeAtomicSupported = 2;

/// hipDeviceProp_tR0600, the only source of the architecture's name.
struct alignas(8) DeviceProp {
  char before[1160];
  char gcn_arch_name[256];
  char after[56];
};

DriverCall<DeviceProp*, int> get_device_properties;
DriverCall<> peek_at_last_error, get_last_error;
DriverCall<int*> get_device;
DriverCall<int> set_device;
DriverCall<int, unsigned> enable_peer_access;
DriverCall<int> disable_peer_access;
DriverCall<void*, const void*, std::size_t, int, NativeStream> memcpy_async;

// HIP's context calls are deprecated in favour of a current device, so a device stands for its
// context. The offset keeps device 0 from looking like no context.
NativeContext context_of(int device) {
  return reinterpret_cast<NativeContext>(std::intptr_t{device} + 1);
}

int device_of(NativeContext context) {
  return static_cast<int>(reinterpret_cast<std::intptr_t>(context) - 1);
}

void bind_contexts() {
  driver.context_retain.function = [](NativeContext* context, int device) {
    *context = context_of(device);
    return Status::success;
  };
  driver.context_release.function = [](int) { return Status::success; };
  driver.context_current.function = [](NativeContext* context) {
    int device = 0;
    const Status status = get_device(&device);
    *context = context_of(device);
    return status;
  };
  driver.context_select.function = [](NativeContext context) {
    return set_device(device_of(context));
  };
  driver.peer_enable.function = [](NativeContext peer, unsigned flags) {
    return enable_peer_access(device_of(peer), flags);
  };
  driver.peer_disable.function = [](NativeContext peer) {
    return disable_peer_access(device_of(peer));
  };
}

/// Streams and memory mean nothing to another copy of the runtime, so one that PyTorch has loaded
/// comes first, under whatever name. The last is there to be reported as too old.
std::vector<std::string> runtimes() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, std::size_t, void* names) {
        const std::string path = loaded->dlpi_name;
        if (path.substr(path.rfind('/') + 1).starts_with("libamdhip64")) {
          static_cast<std::vector<std::string>*>(names)->push_back(path);
        }
        return 0;
      },
      &names);
  std::vector<std::string> folders{"", "/opt/rocm/lib/"};
  if (const char* root = std::getenv("ROCM_PATH"); root && *root) {
    folders.insert(folders.begin(), root + std::string("/lib/"));
  }
  for (const std::string& folder : folders) {
    for (const char* name : {"libamdhip64.so.7", "libamdhip64.so.6"})
      names.push_back(folder + name);
  }
  for (const std::string& folder : folders) names.push_back(folder + "libamdhip64.so.5");
  return names;
}

void bind_driver() {
  const DriverLibrary library(runtimes());
  library.bind(driver.init, "hipInit");
  library.bind(driver.version, "hipDriverGetVersion");
  library.bind(driver.error_name, "hipDrvGetErrorName");
  library.bind(driver.error_text, "hipDrvGetErrorString");
  library.bind(driver.device_count, "hipGetDeviceCount");
  library.bind(driver.device_at, "hipDeviceGet");
  library.bind(driver.device_name, "hipDeviceGetName");
  library.bind(driver.device_pci_address, "hipDeviceGetPCIBusId");
  library.bind(driver.device_uuid, "hipDeviceGetUuid");
  library.bind(driver.device_memory, "hipDeviceTotalMem");
  library.bind(driver.device_attribute, "hipDeviceGetAttribute");
  library.bind(driver.peer_possible, "hipDeviceCanAccessPeer");
  library.bind(driver.peer_attribute, "hipDeviceGetP2PAttribute");
  library.bind(driver.memory_available, "hipMemGetInfo");
  library.bind(driver.allocate_device, "hipMalloc");
  library.bind(driver.allocate_host, "hipHostMalloc");
  library.bind(driver.allocate_managed, "hipMallocManaged");
  library.bind(driver.free_device, "hipFree");
  library.bind(driver.free_host, "hipHostFree");
  library.bind(driver.pointer_attributes, "hipDrvPointerGetAttributes");
  library.bind(driver.set8, "hipMemsetD8Async");
  library.bind(driver.set16, "hipMemsetD16Async");
  library.bind(driver.set32, "hipMemsetD32Async");
  library.bind(driver.prefetch, "hipMemPrefetchAsync");
  library.bind(driver.stream_create, "hipStreamCreateWithPriority");
  library.bind(driver.stream_destroy, "hipStreamDestroy");
  library.bind(driver.stream_query, "hipStreamQuery");
  library.bind(driver.stream_wait, "hipStreamSynchronize");
  library.bind(driver.stream_follow, "hipStreamWaitEvent");
  library.bind(driver.event_create, "hipEventCreateWithFlags");
  library.bind(driver.event_destroy, "hipEventDestroy");
  library.bind(driver.event_record, "hipEventRecord");
  library.bind(driver.event_query, "hipEventQuery");
  library.bind(driver.event_wait, "hipEventSynchronize");
  library.bind(driver.event_milliseconds, "hipEventElapsedTime");
  library.bind(driver.module_load, "hipModuleLoadData");
  library.bind(driver.module_unload, "hipModuleUnload");
  library.bind(driver.module_function, "hipModuleGetFunction");
  library.bind(driver.module_global, "hipModuleGetGlobal");
  library.bind(driver.function_attribute, "hipFuncGetAttribute");
  library.bind(driver.launch, "hipModuleLaunchKernel");
  library.bind(get_device_properties, "hipGetDevicePropertiesR0600");
  library.bind(get_device, "hipGetDevice");
  library.bind(set_device, "hipSetDevice");
  library.bind(enable_peer_access, "hipDeviceEnablePeerAccess");
  library.bind(disable_peer_access, "hipDeviceDisablePeerAccess");
  library.bind(memcpy_async, "hipMemcpyAsync");
  library.bind(peek_at_last_error, "hipPeekAtLastError");
  library.bind(get_last_error, "hipGetLastError");

  // PyTorch would take a failure that we have dealt with for one of its own.
  forget_failure = [](Status status) {
    if (peek_at_last_error.function() == status) get_last_error.function();
  };
  bind_contexts();
  driver.copy.function = [](void* to, const void* from, std::size_t bytes, NativeStream stream) {
    return memcpy_async(to, from, bytes, kMemcpyDefault, stream);
  };
  // A kernel may use all of the local memory without asking.
  driver.function_allow_local_memory.function = [](NativeFunction, int) { return Status::success; };
}

Properties read_properties(int device) {
  const auto get = [device](Attribute attribute) { return device_attribute(attribute, device); };
  DeviceProp prop{};
  check(get_device_properties(&prop, device), "reading a device's properties");
  return {
      .architecture = prop.gcn_arch_name,
      .compute_units = get(kMultiprocessorCount),
      .warp_size = get(kWarpSize),
      .max_group_size = get(kMaxThreadsPerBlock),
      .max_group_extents = {get(kMaxBlockDimX), get(kMaxBlockDimY), get(kMaxBlockDimZ)},
      .max_groups = {get(kMaxGridDimX), get(kMaxGridDimY), get(kMaxGridDimZ)},
      .max_items = UINT32_MAX,
      .local_memory = get(kMaxSharedMemoryPerBlock),
      .constant_memory = get(kTotalConstantMemory),
      .registers_per_group = get(kMaxRegistersPerBlock),
      .cache_size = get(kL2CacheSize),
      .clock_khz = get(kClockRate),
      .memory_clock_khz = get(kMemoryClockRate),
      .memory_bus_width = get(kMemoryBusWidth),
      .error_correction = get(kEccEnabled) != 0,
      .managed_memory = get(kManagedMemory) != 0,
      .concurrent_managed_access = get(kConcurrentManagedAccess) != 0,
      .host_atomics = get(kHostNativeAtomicSupported) != 0,
  };
}

std::string format_version(int version) {
  return std::to_string(version / 10'000'000) + "." + std::to_string(version / 100'000 % 100);
}

}  // namespace

const Vendor vendor = {
    .backend = UR_BACKEND_HIP,
    .api = "HIP",
    .name = "Advanced Micro Devices, Inc.",
    .pci_id = 0x1002,
    .binary_target = UR_DEVICE_BINARY_TARGET_AMDGCN,
    .peer_atomics_attribute = kP2PNativeAtomicSupported,
    .bind_driver = bind_driver,
    .read_properties = read_properties,
    .format_version = format_version,
};
