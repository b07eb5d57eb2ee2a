// How an entry point is written: its slot in the runtime's table, its handles and its replies.
#pragma once

#include <ur_api.h>

#include <atomic>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "errors.hpp"

/// The entry points, in the order of the runtime's own list.
enum class Api : std::size_t {
#define _UR_API(name) name,
#include <ur_api_funcs.def>
#undef _UR_API
};

/// Intel's builds of the runtime have one unlisted slot, just before urEnqueueNativeCommandExp.
constexpr std::size_t slot_of(Api api) {
  return static_cast<std::size_t>(api) + (api >= Api::urEnqueueNativeCommandExp ? 1 : 0);
}

/// The list ends with the loader's own functions, which have no slots.
inline constexpr std::size_t kSlotCount = slot_of(Api::urLoaderConfigCreate);

using Slot = void (*)();
extern std::array<Slot, kSlotCount> entry_table;

/// Inside a catch block: keeps the message for urAdapterGetLastError and gives the result code.
ur_result_t result_of_exception() noexcept;

template <auto body, class... Arguments>
ur_result_t guarded(Arguments... arguments) {
  try {
    body(arguments...);
    return UR_RESULT_SUCCESS;
  } catch (...) {
    return result_of_exception();
  }
}

template <auto body, class... Arguments>
bool install(Api api, std::type_identity<ur_result_t(Arguments...)>) {
  static_assert(std::is_same_v<decltype(body), void (*)(Arguments...)>,
                "the parameters differ from those in ur_api.h");
  entry_table[slot_of(api)] = reinterpret_cast<Slot>(&guarded<body, Arguments...>);
  return true;
}

/// Defines an entry point, which succeeds unless it throws. All others are unsupported.
#define UR_ENTRY(name, ...)                                                 \
  static void name##Body(__VA_ARGS__);                                      \
  static const bool name##Installed =                                       \
      install<name##Body>(Api::name, std::type_identity<decltype(name)>{}); \
  static void name##Body(__VA_ARGS__)

using Platform = ur_platform_handle_t_;
using Device = ur_device_handle_t_;
using Context = ur_context_handle_t_;
using Queue = ur_queue_handle_t_;
using Event = ur_event_handle_t_;
using Program = ur_program_handle_t_;
using Kernel = ur_kernel_handle_t_;
using Buffer = ur_mem_handle_t_;

/// The loader finds an object's adapter through its first word, so handles have no vtable.
struct Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  const Slot* const table = entry_table.data();
};

template <class T>
class Counted : public Handle {
 public:
  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete static_cast<T*>(this);
  }
  std::uint32_t references() const { return references_; }

 private:
  std::atomic<std::uint32_t> references_ = 1;
};

/// Keeps a counted object alive.
template <class T>
class Ref {
 public:
  explicit Ref(T* object) : object_(object) { object_->retain(); }
  Ref(const Ref&) = delete;
  ~Ref() { object_->release(); }
  T* get() const { return object_; }
  T* operator->() const { return object_; }

 private:
  T* const object_;
};

/// Answers a query, which may ask for the value, its size or both.
struct Reply {
  std::size_t capacity;
  void* value;
  std::size_t* size;

  /// The type is always spelled out, because it must be the one that ur_api.h names.
  template <class T>
  void as(const std::type_identity_t<T>& answer) const {
    bytes(&answer, sizeof answer);
  }
  void flag(bool answer) const { as<ur_bool_t>(answer); }
  void text(const std::string& answer) const { bytes(answer.c_str(), answer.size() + 1); }
  template <class Range>
  void list(const Range& answer) const {
    bytes(answer.data(), std::span(answer).size_bytes());
  }
  void nothing() const { bytes(nullptr, 0); }
  [[noreturn]] void unknown() const { throw Failure(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION); }

 private:
  void bytes(const void* answer, std::size_t count) const {
    if (value && capacity < count) throw Failure(UR_RESULT_ERROR_INVALID_SIZE);
    if (value && count) std::memcpy(value, answer, count);
    if (size) *size = count;
  }
};

template <class Native>
ur_native_handle_t to_native_handle(Native* native) {
  return reinterpret_cast<ur_native_handle_t>(native);
}
