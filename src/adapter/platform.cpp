#include "platform.hpp"

#include <pthread.h>

struct ur_adapter_handle_t_ : Handle {
  std::atomic<std::uint32_t> references = 0;
};

namespace {

ur_adapter_handle_t_ adapter;

}  // namespace

Platform& platform() {
  // Never destroyed: SYCL shuts down after our static destructors have run.
  static Platform* const instance = new Platform;
  return *instance;
}

const std::vector<std::unique_ptr<Device>>& Platform::devices() {
  std::call_once(discovered_, [this] {
    if (disabled_) return;
    try {
      discover();
    } catch (const Failure& failure) {
      devices_.clear();
      problem_ = failure.what();
    }
  });
  return devices_;
}

void Platform::discover() {
  vendor.bind_driver();
  const Status status = driver.init(0);
  if (status == Status::not_initialized) {
    fail(status, "starting the driver, as it does in a process forked from one that had used it");
  }
  check(status, "starting the driver");
  started_ = true;
  close_driver_at_exit();
  pthread_atfork(nullptr, nullptr, [] { driver_closed = true; });

  int version = 0;
  check(driver.version(&version), "reading the driver's version");
  driver_version_ = std::string(vendor.api) + " " + vendor.format_version(version);
  int count = 0;
  check(driver.device_count(&count), "counting devices");
  if (count == 0) throw Failure(std::string("the ") + vendor.api + " driver sees no device");
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    devices_.push_back(std::make_unique<Device>(ordinal));
  }
}

void Platform::disable(const char* reason) {
  disabled_ = true;
  problem_ = reason;
}

void Platform::close_devices() {
  for (const auto& device : devices_) device->close();
}

UR_ENTRY(urAdapterGet, std::uint32_t capacity, ur_adapter_handle_t* adapters,
         std::uint32_t* count) {
  const bool usable = !platform().is_disabled();
  if (count) *count = usable;
  if (usable && capacity > 0 && adapters) {
    ++adapter.references;
    *adapters = &adapter;
  }
}

UR_ENTRY(urAdapterRetain, ur_adapter_handle_t) { ++adapter.references; }

UR_ENTRY(urAdapterRelease, ur_adapter_handle_t) {
  if (--adapter.references == 0) platform().close_devices();
}

UR_ENTRY(urAdapterGetInfo, ur_adapter_handle_t, ur_adapter_info_t query, std::size_t capacity,
         void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_ADAPTER_INFO_BACKEND:
      return reply.as<ur_backend_t>(vendor.backend);
    case UR_ADAPTER_INFO_REFERENCE_COUNT:
      return reply.as<std::uint32_t>(adapter.references);
    case UR_ADAPTER_INFO_VERSION:
      return reply.as<std::uint32_t>(1);
    default:
      reply.unknown();
  }
}

// We have nothing to log, but SYCL drops an adapter that declines a logger.
UR_ENTRY(urAdapterSetLoggerCallback, ur_adapter_handle_t, ur_logger_callback_t, void*,
         ur_logger_level_t) {}

UR_ENTRY(urAdapterSetLoggerCallbackLevel, ur_adapter_handle_t, ur_logger_level_t) {}

UR_ENTRY(urPlatformGet, ur_adapter_handle_t, std::uint32_t capacity, Platform** platforms,
         std::uint32_t* count) {
  const bool present = !platform().devices().empty();
  if (count) *count = present;
  if (present && capacity > 0 && platforms) *platforms = &platform();
}

UR_ENTRY(urPlatformGetInfo, Platform* platform, ur_platform_info_t query, std::size_t capacity,
         void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  switch (query) {
    case UR_PLATFORM_INFO_NAME:
      return reply.text(std::string("sycl-kernels on ") + vendor.api);
    case UR_PLATFORM_INFO_VENDOR_NAME:
      return reply.text(vendor.name);
    case UR_PLATFORM_INFO_VERSION:
      return reply.text(platform->driver_version());
    case UR_PLATFORM_INFO_EXTENSIONS:
      return reply.text("");
    case UR_PLATFORM_INFO_PROFILE:
      return reply.text("FULL_PROFILE");
    case UR_PLATFORM_INFO_BACKEND:
      return reply.as<ur_backend_t>(vendor.backend);
    case UR_PLATFORM_INFO_ADAPTER:
      return reply.as<ur_adapter_handle_t>(&adapter);
    default:
      reply.unknown();
  }
}

UR_ENTRY(urPlatformGetApiVersion, Platform*, ur_api_version_t* version) {
  *version = UR_API_VERSION_CURRENT;
}

// Device code arrives compiled, so no compiler option has a counterpart.
UR_ENTRY(urPlatformGetBackendOption, Platform*, const char*, const char** option) { *option = ""; }

UR_ENTRY(urDeviceGet, Platform* platform, ur_device_type_t type, std::uint32_t capacity,
         Device** devices, std::uint32_t* count) {
  const auto& all = platform->devices();
  const bool wanted =
      type == UR_DEVICE_TYPE_GPU || type == UR_DEVICE_TYPE_ALL || type == UR_DEVICE_TYPE_DEFAULT;
  const std::uint32_t found = wanted ? all.size() : 0;
  if (count) *count = found;
  for (std::uint32_t i = 0; devices && i < std::min(found, capacity); ++i) {
    devices[i] = all[i].get();
  }
}

UR_ENTRY(urDeviceCreateWithNativeHandle, ur_native_handle_t native, ur_adapter_handle_t,
         const ur_device_native_properties_t*, Device** result) {
  for (const auto& device : platform().devices()) {
    if (static_cast<ur_native_handle_t>(device->native) == native) {
      *result = device.get();
      return;
    }
  }
  throw Failure(UR_RESULT_ERROR_INVALID_DEVICE);
}
