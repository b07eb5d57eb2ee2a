// Living with the interpreter: its lock, its signals, and its exit.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>

namespace sk {

namespace nb = nanobind;

/// Has the core's waits release the lock, and the process's exit wait for the core.
void join_interpreter();

[[noreturn]] void park();

/// While Python exits, it ends a daemon thread that wants the lock by unwinding it, and our
/// destructors would then run without the lock. The thread stops here instead. So whatever may run
/// Python code goes through this, and `call` holds no object of its own.
auto parking_at_exit(auto call) {
  try {
    return call();
  } catch (__cxxabiv1::__forced_unwind&) {
    park();
  }
}

/// Takes a new reference from the C API, or raises its error.
nb::object checked(auto call) {
  PyObject* const result = parking_at_exit(call);
  if (!result) throw nb::python_error();
  return nb::steal(result);
}

template <class... Handles>
nb::object call_python(nb::handle function, const Handles&... arguments) {
  PyObject* const stack[] = {arguments.ptr()..., nullptr};
  return checked(
      [&] { return PyObject_Vectorcall(function.ptr(), stack, sizeof...(arguments), nullptr); });
}

inline nb::object attribute(nb::handle object, const char* name) {
  return checked([&] { return PyObject_GetAttrString(object.ptr(), name); });
}

nb::object call_method(nb::handle object, const char* name, const auto&... arguments) {
  return call_python(attribute(object, name), arguments...);
}

inline bool has_attribute(nb::handle object, const char* name) {
  return parking_at_exit([&] { return PyObject_HasAttrString(object.ptr(), name); });
}

inline nb::str repr_of(nb::handle object) {
  return nb::borrow<nb::str>(checked([&] { return PyObject_Repr(object.ptr()); }));
}

/// Drops a reference from any thread.
void drop(PyObject* object) noexcept;

}  // namespace sk
