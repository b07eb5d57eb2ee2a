// A kernel and its arguments. The caller sets them and launches under a lock of its own.
#pragma once

#include "program.hpp"

class Arguments {
 public:
  void set_value(std::uint32_t index, const void* value, std::size_t bytes) {
    std::memcpy(prepare(index, bytes).bytes.data(), value, bytes);
  }
  void set_local(std::uint32_t index, std::size_t bytes);
  /// The buffer must live until the launch.
  void set_buffer(std::uint32_t index, Buffer* buffer);

  /// Turns local arguments into offsets, from `local_bytes` on, and buffers into addresses.
  /// Returns the local memory needed in all.
  std::size_t resolve(Device& device, std::size_t local_bytes);
  /// The addresses of the values, followed by `last` for a kernel that takes one more.
  void** addresses(void* last) {
    addresses_.back() = last;
    return addresses_.data();
  }

 private:
  struct Argument {
    std::vector<char> bytes;
    std::optional<std::size_t> local_bytes;
    Buffer* buffer = nullptr;
  };

  Argument& prepare(std::uint32_t index, std::size_t bytes);

  std::vector<Argument> arguments_;
  std::vector<void*> addresses_{nullptr};
  bool needs_resolving_ = false;
};

/// One entry of a module.
struct Function {
  Function() = default;
  Function(NativeModule module, const std::string& name);

  NativeFunction native = nullptr;
  std::size_t max_group_size = 0;
  std::size_t static_local_bytes = 0;
  std::size_t allowed_local_bytes = 0;  // on top of the static ones
};

struct ur_kernel_handle_t_ : Counted<Kernel> {
  ur_kernel_handle_t_(Program* program, const char* name);

  Function& on(const Device& device) {
    Function& function = functions_[device.ordinal];
    if (!function.native) throw Failure(UR_RESULT_ERROR_INVALID_PROGRAM_EXECUTABLE);
    return function;
  }
  /// The compiler's second entry for a kernel that reads its global offset, which takes that as
  /// a last argument. Null if there is none.
  Function* with_offset(const Device& device);

  const Ref<Program> program;
  const std::string name;
  Extents required_group_size{};  // zeros if any will do
  Arguments arguments;

 private:
  std::vector<Function> functions_;  // by device ordinal
  std::map<int, Function> offset_functions_;
};
