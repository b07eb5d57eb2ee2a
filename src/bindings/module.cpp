// The extension module, and how the core's errors become Python's.
#include "bindings/operands.hpp"

namespace sk {
namespace {

// References that last as long as the process.
PyObject* device_error = PyExc_RuntimeError;
PyObject* axis_error = PyExc_IndexError;

void translate(const std::exception_ptr& error, void*) {
  try {
    std::rethrow_exception(error);
  } catch (const TypeError& e) {
    PyErr_SetString(PyExc_TypeError, e.what());
  } catch (const ValueError& e) {
    PyErr_SetString(PyExc_ValueError, e.what());
  } catch (const AxisError& e) {
    PyErr_SetString(axis_error, e.what());
  } catch (const IndexError& e) {
    PyErr_SetString(PyExc_IndexError, e.what());
  } catch (const OverflowError& e) {
    PyErr_SetString(PyExc_OverflowError, e.what());
  } catch (const MemoryError& e) {
    PyErr_SetString(PyExc_MemoryError, e.what());
  } catch (const BufferError& e) {
    PyErr_SetString(PyExc_BufferError, e.what());
  } catch (const std::exception& e) {
    if (!is_device_fault(e)) throw;
    PyErr_SetString(device_error, e.what());
  }
}

}  // namespace
}  // namespace sk

NB_MODULE(_native, module) {
  using namespace sk;
  nb::set_leak_warnings(false);  // devices, and the arrays in globals, outlive the interpreter
  join_interpreter();
  nb::register_exception_translator(translate);
  axis_error = attribute(nb::module_::import_("numpy.exceptions"), "AxisError").release().ptr();
  module.def("set_device_error", [](nb::type_object type) { device_error = type.release().ptr(); });
  from_dtype(DType::bool_);  // looks NumPy up now, while no other thread can

  bind_devices(module);
  bind_array(module);
  bind_elementwise(module);
  bind_primitives(module);
  bind_fusion(module);
  bind_libraries(module);
  bind_blas(module);
  bind_lapack(module);
  bind_linalg(module);
  bind_fft(module);
  bind_random(module);
  bind_fhe(module);
  bind_exchange(module);
  bind_modules(module);
}
