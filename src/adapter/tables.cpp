// The library's exports: the loader asks for our entry points one group at a time.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>

#include "platform.hpp"

namespace {

ur_result_t unsupported() { return UR_RESULT_ERROR_UNSUPPORTED_FEATURE; }

// Whichever runs first, this or an entry point's installation, the entry point keeps its slot.
const bool gaps_filled = [] {
  std::ranges::replace(entry_table, Slot{}, reinterpret_cast<Slot>(&unsupported));
  return true;
}();

bool refused = false;

ur_result_t refuse() {
  const char* reason =
      "this SYCL runtime's tables are not those that the adapter was built for; install the "
      "intel-sycl-rt version that sycl-kernels requires";
  if (!std::exchange(refused, true)) {
    std::fprintf(stderr, "sycl-kernels: the %s adapter was not loaded: %s\n", vendor.api, reason);
    platform().disable(reason);
  }
  return UR_RESULT_ERROR_UNSUPPORTED_VERSION;
}

/// The loader hands us the parts of one flat table, starting with the first. So their addresses
/// show whether each of its groups is where we expect it, and as long.
ur_result_t export_group(ur_api_version_t version, Slot* group, Api first, Api next) {
  static std::uintptr_t origin;
  if (!group) return UR_RESULT_ERROR_INVALID_NULL_POINTER;
  const auto start = reinterpret_cast<std::uintptr_t>(group) - slot_of(first) * sizeof(Slot);
  if (first == Api::urAdapterGet) origin = start;
  if (refused || version != UR_API_VERSION_CURRENT || start != origin) return refuse();
  std::copy(entry_table.data() + slot_of(first), entry_table.data() + slot_of(next), group);
  return UR_RESULT_SUCCESS;
}

}  // namespace

#define UR_GROUP(name, first, next)                                                 \
  extern "C" [[gnu::visibility("default")]] ur_result_t urGet##name##ProcAddrTable( \
      ur_api_version_t version, Slot* group) {                                      \
    return export_group(version, group, Api::first, Api::next);                     \
  }

UR_GROUP(Adapter, urAdapterGet, urPlatformGet)
UR_GROUP(Platform, urPlatformGet, urContextCreate)
UR_GROUP(Context, urContextCreate, urEventGetInfo)
UR_GROUP(Event, urEventGetInfo, urProgramCreateWithIL)
UR_GROUP(Program, urProgramCreateWithIL, urProgramBuildExp)
UR_GROUP(ProgramExp, urProgramBuildExp, urKernelCreate)
UR_GROUP(Kernel, urKernelCreate, urQueueGetInfo)
UR_GROUP(Queue, urQueueGetInfo, urSamplerCreate)
UR_GROUP(Sampler, urSamplerCreate, urMemImageCreate)
UR_GROUP(Mem, urMemImageCreate, urPhysicalMemCreate)
UR_GROUP(PhysicalMem, urPhysicalMemCreate, urEnqueueKernelLaunch)
UR_GROUP(Enqueue, urEnqueueKernelLaunch, urEnqueueUSMDeviceAllocExp)
UR_GROUP(EnqueueExp, urEnqueueUSMDeviceAllocExp, urUSMHostAlloc)
UR_GROUP(USM, urUSMHostAlloc, urUSMPoolCreateExp)
UR_GROUP(USMExp, urUSMPoolCreateExp, urBindlessImagesUnsampledImageHandleDestroyExp)
UR_GROUP(BindlessImagesExp, urBindlessImagesUnsampledImageHandleDestroyExp,
         urCommandBufferCreateExp)
UR_GROUP(CommandBufferExp, urCommandBufferCreateExp, urMemoryExportAllocExportableMemoryExp)
UR_GROUP(MemoryExportExp, urMemoryExportAllocExportableMemoryExp, urUsmP2PEnablePeerAccessExp)
UR_GROUP(UsmP2PExp, urUsmP2PEnablePeerAccessExp, urVirtualMemGranularityGetInfo)
UR_GROUP(VirtualMem, urVirtualMemGranularityGetInfo, urDeviceGet)
UR_GROUP(Device, urDeviceGet, urLoaderConfigCreate)

/// Why the adapter shows no devices, for diagnosis. Empty if it shows some.
extern "C" [[gnu::visibility("default")]] const char* sk_adapter_problem() {
  platform().devices();
  return platform().problem();
}

/// The driver's library. Empty if there is none.
extern "C" [[gnu::visibility("default")]] const char* sk_adapter_driver_file() {
  platform().devices();
  Dl_info found;
  return dladdr(reinterpret_cast<void*>(driver.init.function), &found) ? found.dli_fname : "";
}

/// Whether the driver has been started through this adapter, and so would not survive a fork.
extern "C" [[gnu::visibility("default")]] int sk_adapter_has_started() {
  return platform().has_started_driver();
}
