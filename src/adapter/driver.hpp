// What the adapter needs of a GPU driver. cuda.cpp and hip.cpp each fill it in, with declarations
// that follow the vendor's header, so that no vendor SDK is needed to build or load the adapter.
#pragma once

#include <ur_api.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

using NativeContext = struct NativeContext_*;
using NativeStream = struct NativeStream_*;
using NativeEvent = struct NativeEvent_*;
using NativeModule = struct NativeModule_*;
using NativeFunction = struct NativeFunction_*;

// CUDA and HIP give the same numbers to all the constants in this file.
enum class Status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  deinitialized = 4,
  not_found = 500,
  not_ready = 600,
  peer_access_already_enabled = 704,
  peer_access_not_enabled = 705,
};

enum class FunctionAttribute : int {
  max_group_size = 0,
  static_local_memory = 1,
  private_memory = 3,
  registers = 4,
};

enum class PointerAttribute : int {
  memory_type = 2,
  is_managed = 8,
  device_ordinal = 9,
  range_start = 11,
  range_size = 12,
};

enum class MemoryType : unsigned { unknown = 0, host = 1, device = 2 };

inline constexpr unsigned kStreamNonBlocking = 1;
inline constexpr unsigned kEventDisableTiming = 2;
inline constexpr unsigned kHostPortableAndMapped = 1 | 2;
inline constexpr unsigned kAttachGlobal = 1;

/// Set at exit and in a forked child, where a call into the driver could crash or hang.
inline std::atomic<bool> driver_closed = false;

/// For a driver that keeps each failure for whichever library asks next.
inline void (*forget_failure)(Status) = nullptr;

template <class... Arguments>
struct DriverCall {
  Status (*function)(Arguments...) = nullptr;

  Status operator()(Arguments... arguments) const {
    if (driver_closed.load(std::memory_order_relaxed)) return Status::deinitialized;
    const Status status = function(arguments...);
    if (status != Status::success && forget_failure) [[unlikely]]
      forget_failure(status);
    return status;
  }
};

/// A device's fixed properties. Reading them needs no context.
struct Properties {
  std::string architecture;  // "9.0" or "gfx90a:sramecc+:xnack-"
  int compute_units;
  int warp_size;
  int max_group_size;
  std::array<int, 3> max_group_extents;
  std::array<int, 3> max_groups;
  std::size_t max_items;  // along one axis
  int local_memory;       // the most that a kernel can ask for
  int constant_memory;
  int registers_per_group;
  int cache_size;
  int clock_khz;
  int memory_clock_khz;
  int memory_bus_width;
  bool error_correction;
  bool managed_memory;
  bool concurrent_managed_access;
  bool host_atomics;
};

struct Driver {
  DriverCall<unsigned> init;
  DriverCall<int*> version;
  DriverCall<Status, const char**> error_name;
  DriverCall<Status, const char**> error_text;

  DriverCall<int*> device_count;
  DriverCall<int*, int> device_at;
  DriverCall<char*, int, int> device_name;
  DriverCall<char*, int, int> device_pci_address;
  DriverCall<std::array<std::uint8_t, 16>*, int> device_uuid;
  DriverCall<std::size_t*, int> device_memory;
  DriverCall<int*, int, int> device_attribute;

  DriverCall<NativeContext*, int> context_retain;
  DriverCall<int> context_release;
  DriverCall<NativeContext*> context_current;
  DriverCall<NativeContext> context_select;

  DriverCall<int*, int, int> peer_possible;
  DriverCall<int*, int, int, int> peer_attribute;
  DriverCall<NativeContext, unsigned> peer_enable;
  DriverCall<NativeContext> peer_disable;

  DriverCall<std::size_t*, std::size_t*> memory_available;
  DriverCall<void**, std::size_t> allocate_device;
  DriverCall<void**, std::size_t, unsigned> allocate_host;
  DriverCall<void**, std::size_t, unsigned> allocate_managed;
  DriverCall<void*> free_device;
  DriverCall<void*> free_host;
  DriverCall<unsigned, PointerAttribute*, void**, const void*> pointer_attributes;

  DriverCall<void*, const void*, std::size_t, NativeStream> copy;
  DriverCall<void*, std::uint8_t, std::size_t, NativeStream> set8;
  DriverCall<void*, std::uint16_t, std::size_t, NativeStream> set16;
  DriverCall<void*, std::uint32_t, std::size_t, NativeStream> set32;
  DriverCall<const void*, std::size_t, int, NativeStream> prefetch;

  DriverCall<NativeStream*, unsigned, int> stream_create;
  DriverCall<NativeStream> stream_destroy;
  DriverCall<NativeStream> stream_query;
  DriverCall<NativeStream> stream_wait;
  DriverCall<NativeStream, NativeEvent, unsigned> stream_follow;

  DriverCall<NativeEvent*, unsigned> event_create;
  DriverCall<NativeEvent> event_destroy;
  DriverCall<NativeEvent, NativeStream> event_record;
  DriverCall<NativeEvent> event_query;
  DriverCall<NativeEvent> event_wait;
  DriverCall<float*, NativeEvent, NativeEvent> event_milliseconds;

  DriverCall<NativeModule*, const void*> module_load;
  DriverCall<NativeModule> module_unload;
  DriverCall<NativeFunction*, NativeModule, const char*> module_function;
  DriverCall<void**, std::size_t*, NativeModule, const char*> module_global;
  DriverCall<int*, FunctionAttribute, NativeFunction> function_attribute;
  DriverCall<NativeFunction, int> function_allow_local_memory;
  DriverCall<NativeFunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
             NativeStream, void**, void**>
      launch;
};

inline Driver driver;

struct Vendor {
  ur_backend_t backend;
  const char* api;
  const char* name;
  std::uint32_t pci_id;
  const char* binary_target;
  int peer_atomics_attribute;
  void (*bind_driver)();
  Properties (*read_properties)(int device);
  std::string (*format_version)(int version);
};

/// Defined by whichever of cuda.cpp and hip.cpp is linked.
extern const Vendor vendor;

/// Call after the driver may have registered exit handlers, so that ours runs before them.
inline void close_driver_at_exit() {
  std::atexit([] { driver_closed = true; });
}
