// A SYCL context is a list of devices and the memory allocated through it. It opens no device.
#pragma once

#include <unordered_map>

#include "device.hpp"

/// A block of the driver's memory.
class Allocation {
 public:
  Allocation(Device& device, ur_usm_type_t type, std::size_t bytes);
  Allocation(const Allocation&) = delete;
  ~Allocation();

  Device& device;
  void* data = nullptr;

 private:
  const ur_usm_type_t type_;
};

struct ur_context_handle_t_ : Counted<Context> {
  explicit ur_context_handle_t_(std::span<Device* const> devices)
      : devices(devices.begin(), devices.end()) {}

  void* allocate(Device& device, ur_usm_type_t type, const ur_usm_desc_t* options,
                 std::size_t bytes);
  void free(void* pointer);

  const std::vector<Device*> devices;

 private:
  std::mutex mutex_;
  std::unordered_map<void*, std::unique_ptr<Allocation>> allocations_;
};

/// A sycl::buffer, which reductions and oneDPL use for scratch. It lives on the first device that
/// uses it.
struct ur_mem_handle_t_ : Counted<Buffer> {
  explicit ur_mem_handle_t_(std::size_t bytes) : bytes_(bytes) {}
  char* on(Device& device);

 private:
  const std::size_t bytes_;
  std::mutex mutex_;
  std::optional<Allocation> memory_;
};
