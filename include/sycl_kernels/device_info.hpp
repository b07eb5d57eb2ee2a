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

/// Whose toolchain built the code that the device runs, not who made the device: an AMD CPU is
/// `intel`. Saved modules hold these values and the layout of DeviceInfo, so neither may change.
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

  /// Whether kernels reach the device as SPIR-V, as on every CPU, rather than as NVIDIA's or AMD's
  /// own code. A kernel takes another form there, and so another range.
  constexpr bool runs_spirv() const { return vendor == Vendor::intel; }
};

}  // namespace sk
