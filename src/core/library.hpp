// Kernel and BLAS libraries are opened on first use, so that importing loads no device code.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace sk {

class Device;

/// The path of libsk_<library>.so, which is the same for all devices.
std::string library_path(const std::string& library);
/// The path of the copy that has the best code for the device. Throws DeviceError if there is none.
std::string library_path(const std::string& library, const Device& device);

/// Opens a library, for good. Throws DeviceError with the loader's message.
void* library_symbol(const std::string& path, const char* symbol);

/// Remembers a value for each device. Reading takes no lock; two threads may both make a value.
template <class T>
class PerDevice {
 public:
  T get(const Device& device, auto make) {
    for (const Known* known = last_; known; known = known->before) {
      if (known->device == &device) return known->value;
    }
    Known* const known = new Known{&device, make(), last_};
    while (!last_.compare_exchange_weak(known->before, known)) continue;
    return known->value;
  }

 private:
  struct Known {
    const Device* device;
    T value;
    const Known* before;
  };
  std::atomic<const Known*> last_ = nullptr;
};

/// Opens a library from its bytes, for good, since the folders that we can write to may be full or
/// may forbid running code. Throws DeviceError, which calls it `what`.
void* open_in_memory(std::string_view content, const char* what);

}  // namespace sk

/// The `extern "C"` function `name` of a library: `SK_ENTRY(device, "sort", sk_sort)(queue, ...)`.
#define SK_ENTRY(device, library, name)                                                     \
  ([](const ::sk::Device& target) {                                                         \
    static constinit ::sk::PerDevice<void*> addresses;                                      \
    const auto find = [&] { return library_symbol(library_path(library, target), #name); }; \
    return reinterpret_cast<decltype(&name)>(addresses.get(target, find));                  \
  }(device))
