// What a compiled module and the bindings agree on. A change here, or to DeviceInfo or DType,
// needs a new FORMAT in sycl_kernels/_modules/image.py.
#pragma once

#include <cstdint>
#include <sycl_kernels/device_info.hpp>
#include <sycl_kernels/dtype.hpp>

namespace sk::abi {

inline constexpr int kMaxParameters = 64;

enum class Role : std::uint8_t { scalar, span, view };

struct Parameter {
  Role role;
  DType dtype;
  bool writes = false;
  int ndim = 0;  // of a view
};

struct Argument {
  void* data;
  std::int64_t size;
  const std::int64_t* shape;
  const std::int64_t* strides;
  std::uint64_t scalar[2];  // the bytes of one element
};

struct Function {
  const char* name;
  const Parameter* parameters;
  int parameter_count;
  void (*call)(sycl::queue&, const DeviceInfo&, const Argument*);
  const Function* next;
};

}  // namespace sk::abi

/// The head of a module's list of functions.
extern "C" const sk::abi::Function* sk_module_functions();
