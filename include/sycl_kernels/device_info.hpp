// What a launch needs to know of its device, as plain data.
#pragma once

#include <cstdint>

namespace sycl {
inline namespace _V1 {
class event;
class queue;
}  // namespace _V1
}  // namespace sycl

namespace sk {

/// Named after the code that the device runs: `intel` is any SPIR-V device, AMD's CPUs included.
enum class Vendor : std::uint8_t { intel, nvidia, amd };

struct DeviceInfo {
  Vendor vendor;
  bool is_cpu;
  bool has_float64;
  int compute_units;
  int max_group_size;
  int cuda_arch;  // 90 for sm_90; 0 on other vendors' devices
  std::int64_t local_memory;
  std::int64_t memory;
};

}  // namespace sk
