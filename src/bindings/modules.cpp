// Calls the functions of users' compiled modules, after checking the arguments against them.
#include <dlfcn.h>
#include <nanobind/stl/string.h>

#include <cstring>
#include <map>
#include <sycl_kernels/detail/module_abi.hpp>
#include <vector>

#include "bindings/operands.hpp"
#include "core/blocking.hpp"
#include "core/library.hpp"

namespace sk {
namespace {

std::string describe(const abi::Parameter& parameter) {
  const std::string type = name_of(parameter.dtype);
  if (parameter.role == abi::Role::scalar) return type;
  const std::string element = parameter.writes ? type : "const " + type;
  if (parameter.role == abi::Role::span) return concat("Span<", element, ">");
  return concat("View<", element, ", ", parameter.ndim, ">");
}

bool converts_safely(DType from, DType to) {
  if (kind_of(to) == Kind::boolean) return kind_of(from) == Kind::boolean;
  return is_integer(to) ? !is_inexact(from) : kind_of(from) <= kind_of(to);
}

class Exported {
 public:
  /// `version_for(name, device)` gives this function in the library that has the device's code, or
  /// raises. `current()` gives the engine for a call with no array.
  Exported(const abi::Function& entry, nb::object version_for, nb::object current)
      : entry_(entry), version_for_(version_for), current_(current) {}

  /// For the bindings of `fuse`, which call the entry themselves.
  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(&entry_); }

  std::string signature() const {
    std::string parameters;
    for (int i = 0; i < entry_.parameter_count; ++i) {
      parameters += (i ? ", " : "") + describe(entry_.parameters[i]);
    }
    return concat(entry_.name, "(", parameters, ")");
  }

  void call(const nb::args& objects, const nb::kwargs& keywords) {
    if (std::cmp_not_equal(objects.size(), entry_.parameter_count) || keywords.size() > 0) {
      throw TypeError("", signature(), " takes ", entry_.parameter_count,
                      " positional arguments, not ", objects.size(),
                      keywords.size() > 0 ? " and keywords" : "");
    }
    abi::Argument arguments[abi::kMaxParameters];
    std::vector<nb::object> adopted;
    const Array* first = nullptr;
    Uses all;
    bool writes_foreign = false;
    for (int i = 0; i < entry_.parameter_count; ++i) {
      if (entry_.parameters[i].role == abi::Role::scalar) {
        pack_scalar(i, objects[i], arguments[i]);
        continue;
      }
      const Array* array = as_array(objects[i]);
      if (!array) {
        adopted.push_back(from_array(to_array(objects[i], place(i).c_str())));
        array = as_array(adopted.back());
        writes_foreign |= entry_.parameters[i].writes;
      }
      pack_array(i, *array, arguments[i]);
      all = all | uses(*array);
      if (!first) first = array;
      require_same_device(*first, *array, entry_.name);
    }
    Device& device = first ? first->device() : nb::cast<Device&>(call_python(current_));
    run(entry_on(device), device, all, arguments);
    // A CUDA or HIP stream has no link, and may not be one that follows ours.
    if (writes_foreign) device.stream().wait();
  }

 private:
  std::string place(int i) const { return concat(entry_.name, ", argument ", i + 1); }

  template <class Error, class... Parts>
  [[noreturn]] void refuse(int i, const Parts&... parts) const {
    throw Error("", place(i), " (", describe(entry_.parameters[i]), "): ", parts...);
  }

  void pack_scalar(int i, nb::handle object, abi::Argument& argument) const {
    const DType dtype = entry_.parameters[i].dtype;
    const std::optional<Scalar> scalar = to_scalar(object);
    if (!scalar || !converts_safely(scalar->dtype, dtype)) {
      refuse<TypeError>(i, "expected a number of that kind, not ", nb::inst_name(object).c_str());
    }
    if (is_integer(dtype) && !scalar->fits(dtype)) {
      refuse<OverflowError>(i, nb::str(object).c_str(), " does not fit");
    }
    std::memcpy(argument.scalar, encode(*scalar, dtype).data(), sizeof argument.scalar);
  }

  void pack_array(int i, const Array& array, abi::Argument& argument) const {
    const abi::Parameter& parameter = entry_.parameters[i];
    if (array.dtype != parameter.dtype) {
      refuse<TypeError>(i, "the array holds ", array.dtype, "; convert it with astype");
    }
    if (parameter.role == abi::Role::view && array.ndim() != parameter.ndim) {
      refuse<ValueError>(i, "the array has ", array.ndim(), " dimensions, shape ", array.shape);
    }
    if (parameter.role == abi::Role::span && !array.is_contiguous()) {
      refuse<ValueError>(i, "the array is not contiguous; pass a copy, or take an sk::View");
    }
    if (parameter.writes && !array.writable) {
      refuse<ValueError>(i, "the array is read-only; pass a copy, or make the element type const");
    }
    argument.data = array.data;
    argument.size = array.size();
    argument.shape = array.shape.begin();
    argument.strides = array.strides.begin();
  }

  const abi::Function& entry_on(Device& device) {
    if (const auto known = entries_.find(&device); known != entries_.end()) return *known->second;
    const nb::handle owner(static_cast<PyObject*>(device.owner));
    const nb::object version = call_python(version_for_, nb::str(entry_.name), owner);
    for (int i = 0; i < entry_.parameter_count; ++i) {
      const abi::Parameter& parameter = entry_.parameters[i];
      if (parameter.role != abi::Role::scalar) device.require(parameter.dtype, entry_.name);
    }
    return *(entries_[&device] = &nb::cast<const Exported&>(version).entry_);
  }

  static void run(const abi::Function& entry, Device& device, Uses uses,
                  const abi::Argument* arguments) {
    // The function may wait, and its first call compiles the kernel for the device.
    const auto enqueue = [&](sycl::queue& queue) {
      blocking([&] { entry.call(queue, device.info(), arguments); });
    };
    try {
      device.stream().submit(uses, Stream::kLongWork, enqueue);
    } catch (const std::exception&) {
      throw;
    } catch (...) {
      throw std::runtime_error(concat(entry.name, " threw something that is no std::exception"));
    }
  }

  const abi::Function& entry_;
  nb::object version_for_, current_;
  std::map<const Device*, const abi::Function*> entries_;
};

/// A module stays loaded for good: queued kernels and the SYCL runtime's caches point into it.
nb::dict open_module(const nb::bytes& content, nb::object version_for, nb::object current) {
  void* const library = open_in_memory({content.c_str(), content.size()}, "the module");
  void* const symbol = dlsym(library, "sk_module_functions");
  if (!symbol) throw DeviceError("cannot load the module: ", dlerror());
  nb::dict functions;
  const auto list = reinterpret_cast<decltype(&sk_module_functions)>(symbol);
  for (const abi::Function* entry = list(); entry; entry = entry->next) {
    functions[entry->name] = nb::cast(Exported(*entry, version_for, current));
  }
  return functions;
}

}  // namespace

void bind_modules(nb::module_& parent) {
  nb::module_ module = parent.def_submodule("modules");
  nb::class_<Exported>(module, "Function")
      .def("__call__", &Exported::call)
      .def_prop_ro("address", &Exported::address)
      .def("__repr__", &Exported::signature);
  module.def("open", open_module);
}

}  // namespace sk
