// Calls to a library that works on a device's native stream, but may block the host as it does.
//
// SYCL holds the queue's lock throughout a native command, so other threads would wait for that
// lock with the GIL in hand. These calls are made between two empty native commands instead.
#pragma once

#include <atomic>
#include <memory>

#include "libraries/sessions.hpp"

namespace sk::libraries {

/// `Library` is as `Sessions` takes it. Its handle points to something with a `mutex`, and its
/// `Current(handle)` keeps that handle's device current while it lives.
template <class Library>
void call_directly(Device& device, Uses uses, std::int64_t bytes, auto call) {
  using Handle = Library::Handle;
  const auto after_queued_work = [&] {
    const auto handle = std::make_shared<std::atomic<Handle>>();
    Sessions<Library>::enqueue(device, {}, 0, [handle](Handle given) { *handle = given; });
    if (!*handle) device.stream().wait();  // SYCL holds work back behind a host task
    return handle->load();
  };
  const auto between_commands = [&](sycl::queue&) {
    const Handle handle = after_queued_work();
    std::exception_ptr failure;
    try {
      const std::lock_guard lock(handle->mutex);
      const typename Library::Current current(handle);
      call(*handle);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    // SYCL takes a queue for idle once its own last command has ended.
    Sessions<Library>::enqueue(device, {}, bytes, [](Handle) {});
    if (failure) std::rethrow_exception(failure);
  };
  blocking([&] { device.stream().submit(uses, 0, between_commands); });
}

}  // namespace sk::libraries
