#include "core/transfer.hpp"

#include <cstring>
#include <set>
#include <sycl/sycl.hpp>

namespace sk {
namespace {

// Up to here a transfer is one copy on the compute queue, and one thread does the host's part.
constexpr std::int64_t kSmallTransfer = 1 << 20;

/// The CPU device's memory is host memory. One end of the copy is `x`.
void copy_on_cpu(const Array& x, void* target, const void* source) {
  x.device().stream().run_on_host(uses(x), [&] {
    if (x.nbytes() > kSmallTransfer) return copy_in_shares(target, source, x.nbytes());
    std::memcpy(target, source, x.nbytes());
  });
}

void submit_copy(Stream& stream, Uses uses, void* target, const void* source, std::int64_t bytes) {
  stream.submit(uses, bytes, [&](sycl::queue& queue) {
    sycl::ext::oneapi::experimental::memcpy(queue, target, source, bytes);
  });
}

/// Enables the access on first use.
bool can_read_directly(Device& reader, Device& owner) {
  const sycl::queue &reading = reader.stream().queue(), &owning = owner.stream().queue();
  sycl::device from = reading.get_device(), to = owning.get_device();
  if (reading.get_context() != owning.get_context()) return false;
  if (from.get_backend() == sycl::backend::opencl || !from.ext_oneapi_can_access_peer(to)) {
    return false;
  }
  static std::mutex mutex;
  static std::set<std::pair<Device*, Device*>> enabled;
  const std::lock_guard lock(mutex);
  if (!enabled.contains({&reader, &owner})) from.ext_oneapi_enable_peer_access(to);
  enabled.insert({&reader, &owner});
  return true;
}

}  // namespace

void upload(const void* host, const Array& target) {
  const bool is_staged = !target.device().info().is_cpu && target.nbytes() > kSmallTransfer;
  upload(host, target, is_staged ? target.device().stream().mark() : Event());
}

void upload(const void* host, const Array& target, const Event& after) {
  Device& device = target.device();
  const std::int64_t bytes = target.nbytes();
  const auto* const source = static_cast<const char*>(host);
  if (bytes == 0) return;
  if (device.info().is_cpu) return copy_on_cpu(target, target.data, source);
  if (bytes > kSmallTransfer)
    return device.staging().upload_large(source, target.data, bytes, after);
  device.staging().upload_small(source, target.data, bytes);
}

void download(const Array& source, void* host) {
  Device& device = source.device();
  Stream& stream = device.stream();
  const std::int64_t bytes = source.nbytes();
  if (bytes == 0) return;
  if (device.info().is_cpu) return copy_on_cpu(source, host, source.data);
  const bool may_have_echo = source.size() == 1 && !source.buffer->is_shared_with_others();
  if (may_have_echo && device.staging().read_echo(source.data, host, bytes)) return;
  if (bytes > kSmallTransfer) {
    stream.wait(uses(source));
    return device.staging().download_large(
        source.data, bytes, [&](auto at, auto* piece, auto size) {
          std::memcpy(static_cast<char*>(host) + at, piece, size);
        });
  }
  const Buffer pinned(device, bytes, Usm::host);
  submit_copy(stream, uses(source), pinned.data, source.data, bytes);
  stream.wait();
  std::memcpy(host, pinned.data, bytes);
}

Array copy_element(const Array& x) {
  Device& device = x.device();
  Array result = empty(device, {}, x.dtype, x.usm());
  // Going through the queue would cost a CPU ten times what all the rest does.
  const bool is_at_hand = device.info().is_cpu && !x.buffer->is_shared_with_others();
  if (is_at_hand && device.stream().is_known_idle()) {
    std::memcpy(result.data, x.data, x.nbytes());
  } else {
    submit_copy(device.stream(), uses(x), result.data, x.data, x.nbytes());
  }
  return result;
}

void copy_between_devices(const Array& source, const Array& target) {
  Device &from = source.device(), &to = target.device();
  const std::int64_t bytes = source.nbytes();
  if (bytes == 0) return;
  if (from.info().is_cpu) {
    from.stream().wait(uses(source));
    upload(source.data, target);
  } else if (to.info().is_cpu) {
    to.stream().wait();
    download(source, target.data);
  } else if (&from == &to || can_read_directly(to, from)) {
    if (uses(source).linked) from.stream().wait(uses(source));
    to.stream().follow(from.stream().mark());
    submit_copy(to.stream(), uses(source), target.data, source.data, bytes);
    from.stream().follow(to.stream().mark());  // the source's block may be reused once we return
  } else {
    to.stream().wait();
    from.stream().wait(uses(source));
    from.staging().download_large(source.data, bytes, [&](auto at, auto* piece, auto size) {
      submit_copy(to.stream(), {}, target.data + at, piece, size);
      to.stream().wait();
    });
  }
}

}  // namespace sk
