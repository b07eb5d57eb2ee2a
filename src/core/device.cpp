#include "core/device.hpp"

#include <sycl/sycl.hpp>

#include "core/errors.hpp"

namespace sk {
namespace {

std::mutex devices_mutex;
std::vector<Device*>& open_devices() {
  static auto& devices = *new std::vector<Device*>;
  return devices;
}

DeviceInfo describe(const sycl::device& device) {
  namespace info = sycl::info::device;
  DeviceInfo result{};
  const sycl::backend backend = device.get_backend();
  result.vendor = backend == sycl::backend::ext_oneapi_cuda  ? Vendor::nvidia
                  : backend == sycl::backend::ext_oneapi_hip ? Vendor::amd
                                                             : Vendor::intel;
  result.is_cpu = device.is_cpu();
  result.has_float64 = device.has(sycl::aspect::fp64);
  result.compute_units = device.get_info<info::max_compute_units>();
  result.max_group_size = device.get_info<info::max_work_group_size>();
  result.local_memory = device.get_info<info::local_mem_size>();
  result.memory = device.get_info<info::global_mem_size>();
  if (result.vendor == Vendor::nvidia) {
    const std::string version = device.get_info<info::backend_version>();
    result.cuda_arch = 10 * std::stoi(version) + std::stoi(version.substr(version.find('.') + 1));
  }
  return result;
}

}  // namespace

Device::Device(Stream& stream, std::vector<std::string> code)
    : stream_(stream),
      code_(std::move(code)),
      pools_{{stream, Usm::device}, {stream, Usm::shared}, {stream, Usm::host}},
      staging_(stream) {}

Device& Device::open(const sycl::queue& queue, std::string id, std::vector<std::string> code) {
  Device* const device =
      new Device(*new Stream(queue, std::move(id), describe(queue.get_device())), std::move(code));
  const std::lock_guard lock(devices_mutex);
  open_devices().push_back(device);
  return *device;
}

void Device::require(DType type, const char* operation) const {
  if (needs_float64(type) && !info().has_float64) {
    throw TypeError(operation, ": ", id(), " has no double precision, which ", name_of(type),
                    " needs; use ", type == DType::float64 ? "float32" : "complex64");
  }
}

Pool& Device::pool(Usm usm) {
  stream_.require_alive();
  return pools_[static_cast<int>(usm)];
}

std::string device_version(std::uintptr_t address) {
  return reinterpret_cast<const sycl::device*>(address)->get_info<sycl::info::device::version>();
}

void wait_for_all_devices() {
  if (is_forked()) return;
  std::unique_lock lock(devices_mutex);
  const std::vector<Device*> devices = open_devices();
  lock.unlock();
  std::exception_ptr first_fault;
  for (Device* device : devices) {
    try {
      device->stream().wait();
    } catch (const DeviceError&) {
      if (!first_fault) first_fault = std::current_exception();
    }
  }
  if (first_fault) std::rethrow_exception(first_fault);
}

}  // namespace sk
