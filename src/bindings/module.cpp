// The extension module, and how the core's waits and errors meet Python's.
#include <unistd.h>

#include "bindings/operands.hpp"
#include "core/blocking.hpp"

namespace sk {
namespace {

void retake_lock(PyThreadState* state) {
  // At exit Python ends a daemon thread that asks for the lock, by unwinding it. That would abort
  // in C++ frames, so the thread stops here instead.
  struct Park {
    bool unwinding = true;
    ~Park() {
      while (unwinding) pause();
    }
  } park;
  PyEval_RestoreThread(state);
  park.unwinding = false;
}

void run_unlocked(const std::function<void()>& work) {
  if (!PyGILState_Check()) return work();
  PyThreadState* const state = PyEval_SaveThread();
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  retake_lock(state);
  if (error) std::rethrow_exception(error);
}

void raise_pending_signal() {
  const nb::gil_scoped_acquire lock;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void translate(const std::exception_ptr& error, void* device_error) {
  try {
    std::rethrow_exception(error);
  } catch (const TypeError& e) {
    PyErr_SetString(PyExc_TypeError, e.what());
  } catch (const ValueError& e) {
    PyErr_SetString(PyExc_ValueError, e.what());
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
    PyErr_SetString(static_cast<PyObject*>(device_error), e.what());
  }
}

}  // namespace
}  // namespace sk

NB_MODULE(_native, module) {
  using namespace sk;
  nb::set_leak_warnings(false);  // devices, and the arrays in globals, outlive the interpreter
  set_blocking_hooks({run_unlocked, raise_pending_signal});
  nb::register_exception_translator(
      translate, python_function("sycl_kernels._errors", "DeviceError").release().ptr());
  from_dtype(DType::bool_);  // looks NumPy up now, while no other thread can

  bind_devices(module);
  bind_array(module);
  bind_elementwise(module);
  bind_primitives(module);
  bind_fusion(module);
  bind_blas(module);
  bind_fhe(module);
  bind_exchange(module);
  bind_modules(module);
}
