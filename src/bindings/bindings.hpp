// What the binding files share. `Array`, `Device` and `Event` are bound classes.
#pragma once

#include "bindings/interpreter.hpp"
#include "core/array.hpp"

namespace sk {

/// Anything that `numpy.dtype` takes. Throws TypeError for a type that we lack.
DType to_dtype(nb::handle object);
/// The same where bytes are read as they lie, so another byte order is refused too.
DType to_native_dtype(nb::handle object, const char* operation);
/// NumPy's dtype object.
nb::handle from_dtype(DType dtype);
/// An integer or a sequence of integers.
Dims to_dims(nb::handle object);
nb::tuple from_dims(const Dims& dims);
Usm to_usm(nb::handle name);
const char* name_of(Usm usm);

/// Results are made as `type`, a subclass of the bound class. It supplies what is written in
/// Python: `_adopt`, `_equality`, `_select`, `_replace` and `_as_assigned`.
void set_array_type(nb::type_object type);
/// Null unless `object` is one of our arrays.
Array* as_array(nb::handle object);
/// Our array, or another library's device array without a copy. Throws TypeError otherwise.
Array to_array(nb::handle object, const char* operation);
nb::object from_array(Array&& array);

void bind_devices(nb::module_& module);
void bind_array(nb::module_& module);
void bind_elementwise(nb::module_& module);
void bind_primitives(nb::module_& module);
void bind_libraries(nb::module_& module);
void bind_blas(nb::module_& module);
void bind_lapack(nb::module_& module);
void bind_linalg(nb::module_& module);
void bind_fft(nb::module_& module);
void bind_random(nb::module_& module);
void bind_fhe(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_modules(nb::module_& module);

}  // namespace sk

namespace nanobind::detail {

template <>
struct type_caster<sk::Array> : type_caster_base<sk::Array> {
  static handle from_cpp(sk::Array array, rv_policy, cleanup_list*) noexcept {
    return sk::from_array(std::move(array)).release();
  }
};

template <>
struct type_caster<sk::DType> {
  NB_TYPE_CASTER(sk::DType, const_name("numpy.dtype"))
  bool from_python(handle object, uint32_t, cleanup_list*) noexcept {
    try {
      value = sk::to_dtype(object);
      return true;
    } catch (...) {
      return false;
    }
  }
  static handle from_cpp(sk::DType dtype, rv_policy, cleanup_list*) noexcept {
    return sk::from_dtype(dtype).inc_ref();
  }
};

}  // namespace nanobind::detail
