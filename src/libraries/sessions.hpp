// The handles of a library that queues its work on a device's native stream, as CUDA's and ROCm's
// do.
#pragma once

#include <map>
#include <mutex>
#include <sycl/sycl.hpp>

#include "core/blocking.hpp"
#include "core/device.hpp"
#include "core/errors.hpp"

namespace sk::libraries {

/// `Library` gives `kBackend`, `Handle` and `create(stream)`.
template <class Library>
class Sessions {
 public:
  /// Calls `command(handle)` on the host with the device current, in its turn on the stream.
  static void enqueue(Device& device, Uses uses, std::int64_t bytes, auto command) {
    Session& session = session_of(device);
    const auto native_command = [&](sycl::handler& group) {
      group.ext_codeplay_enqueue_native_command([&session, command](sycl::interop_handle native) {
        const std::lock_guard lock(session.mutex);
        try {
          if (!session.handle) {
            session.handle = Library::create(native.get_native_queue<Library::kBackend>());
          }
          command(session.handle);
        } catch (const Error&) {
          session.failure = std::current_exception();  // SYCL would drop its text
        }
      });
    };
    device.stream().submit(uses, bytes, [&](sycl::queue& queue) {
      sycl::ext::oneapi::experimental::submit(queue, native_command);
    });
    // The command has run by now, unless it is behind a host task; then the next call raises.
    raise_failure(session);
  }

  /// Once this returns there is a handle, so every later command runs.
  static void attach(Device& device) {
    blocking([&] {
      enqueue(device, {}, 0, [](typename Library::Handle) {});
      Session& session = session_of(device);
      if (const std::lock_guard lock(session.mutex); session.handle) return;
      device.stream().wait();  // It was behind a host task.
      raise_failure(session);
    });
  }

 private:
  // A handle belongs to a device, not a thread, and is never destroyed: by the time destructors
  // run, the driver may be gone.
  struct Session {
    std::mutex mutex;
    typename Library::Handle handle = nullptr;
    std::exception_ptr failure;
  };

  static void raise_failure(Session& session) {
    const std::lock_guard lock(session.mutex);
    if (session.failure) std::rethrow_exception(std::exchange(session.failure, nullptr));
  }

  static Session& session_of(Device& device) {
    static std::mutex mutex;
    static auto& sessions = *new std::map<Device*, Session>;
    const std::lock_guard lock(mutex);
    return sessions[&device];
  }
};

}  // namespace sk::libraries
