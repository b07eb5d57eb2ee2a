// The one file that uses private parts of SYCL. The compiler checks them, and its release is
// pinned.
#include "core/native_stream.hpp"

#include <sycl/sycl.hpp>

// SYCL's header specialises this for CUDA alone, and the general form does not compile for an int.
template <>
inline int sycl::get_native<sycl::backend::ext_oneapi_hip, sycl::device>(
    const sycl::device& device) {
  return static_cast<int>(device.getNative());
}

namespace sk {
namespace {

constexpr auto kCuda = sycl::backend::ext_oneapi_cuda;
constexpr auto kHip = sycl::backend::ext_oneapi_hip;

/// The public `make_queue` takes no device, and so cannot serve a context of several.
sycl::queue queue_on(Device& device, std::uintptr_t stream) {
  const sycl::queue& ours = device.stream().queue();
  const sycl::device target = ours.get_device();
  return sycl::detail::make_queue(stream, 0, ours.get_context(), &target, /*KeepOwnership=*/true,
                                  {sycl::property::queue::in_order()}, {}, ours.get_backend());
}

}  // namespace

int native_ordinal(std::uintptr_t address) {
  const auto& device = *reinterpret_cast<const sycl::device*>(address);
  if (device.get_backend() == kCuda) return sycl::get_native<kCuda>(device);
  return sycl::get_native<kHip>(device);
}

std::uintptr_t native_stream(Device& device) {
  int32_t description = 0;
  return device.stream().queue().getNative(description);
}

void lead_stream(Device& device, std::uintptr_t stream) {
  if (stream == native_stream(device)) return;
  queue_on(device, stream).ext_oneapi_submit_barrier({*device.stream().mark().native()});
}

void follow_stream(Device& device, std::uintptr_t stream) {
  if (stream == native_stream(device)) return;
  // SYCL may skip a barrier on a queue that it believes idle, but never a timestamp.
  sycl::queue theirs = queue_on(device, stream);
  device.stream().follow(Event(sycl::ext::oneapi::experimental::submit_profiling_tag(theirs)));
}

}  // namespace sk
