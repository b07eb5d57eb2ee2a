#include "device.hpp"

#include <string_view>

namespace {

std::string read_text(const DriverCall<char*, int, int>& call, int device) {
  char text[256] = {};
  check(call(text, sizeof text - 1, device), "reading a device's name");
  return text;
}

}  // namespace

Device::ur_device_handle_t_(int ordinal) : ordinal(ordinal) {
  check(driver.device_at(&native, ordinal), "listing devices");
  name = read_text(driver.device_name, native);
  pci_address = read_text(driver.device_pci_address, native);
  check(driver.device_uuid(&uuid, native), "reading a device's UUID");
  check(driver.device_memory(&memory, native), "reading a device's memory size");
  properties = vendor.read_properties(native);
}

NativeContext Device::open() {
  const std::lock_guard lock(mutex_);
  if (!is_open()) {
    NativeContext context = nullptr;
    check(driver.context_retain(&context, native), "opening the device");
    close_driver_at_exit();
    context_ = context;
  }
  return context_;
}

void Device::close() {
  if (!is_open() || driver_closed) return;
  release_on(*this, [this] {
    clock.reset();
    markers.clear();
  });
  context_ = nullptr;
  driver.context_release(native);
}

UR_ENTRY(urDeviceRetain, Device*) {}

UR_ENTRY(urDeviceRelease, Device*) {}

UR_ENTRY(urDeviceSelectBinary, Device*, const ur_device_binary_t* binaries, std::uint32_t count,
         std::uint32_t* selected) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (std::string_view(binaries[i].pDeviceTargetSpec) == vendor.binary_target) {
      *selected = i;
      return;
    }
  }
  throw Failure(UR_RESULT_ERROR_INVALID_BINARY);
}

UR_ENTRY(urDeviceGetNativeHandle, Device* device, ur_native_handle_t* native) {
  *native = device->native;
}

// Event times are given on the host's clock, so the two agree.
UR_ENTRY(urDeviceGetGlobalTimestamps, Device*, std::uint64_t* on_device, std::uint64_t* on_host) {
  const std::uint64_t now = Clock::now();
  if (on_device) *on_device = now;
  if (on_host) *on_host = now;
}

// Access belongs to the primary context, where another library may have set it already.
UR_ENTRY(urUsmP2PEnablePeerAccessExp, Device* device, Device* peer) {
  const Scope scope(*device);
  const Status status = driver.peer_enable(peer->context(), 0);
  if (status != Status::peer_access_already_enabled) check(status, "enabling peer access");
}

UR_ENTRY(urUsmP2PDisablePeerAccessExp, Device* device, Device* peer) {
  const Scope scope(*device);
  const Status status = driver.peer_disable(peer->context());
  if (status != Status::peer_access_not_enabled) check(status, "disabling peer access");
}

UR_ENTRY(urUsmP2PPeerAccessGetInfoExp, Device* device, Device* peer, ur_exp_peer_info_t query,
         std::size_t capacity, void* value, std::size_t* size) {
  const Reply reply{capacity, value, size};
  const bool atomics = query == UR_EXP_PEER_INFO_UR_PEER_ATOMICS_SUPPORT;
  if (!atomics && query != UR_EXP_PEER_INFO_UR_PEER_ACCESS_SUPPORT) reply.unknown();
  int supported = 0;
  check(driver.peer_possible(&supported, device->native, peer->native), "asking about peer access");
  if (supported && atomics) {
    check(driver.peer_attribute(&supported, vendor.peer_atomics_attribute, device->native,
                                peer->native),
          "asking about peer atomics");
  }
  reply.as<int>(supported);
}
