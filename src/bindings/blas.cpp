#include "libraries/gemm.hpp"

#include <nanobind/stl/string.h>

#include "bindings/operands.hpp"
#include "ops/matmul/gemm.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

using blas::Backend;

// From sycl_kernels.blas, and kept for good: a ContextVar that holds a name or None, and a function
// of a device and that value.
nb::handle requested_name, attached_backend;

const Backend& attached(Device& device, nb::handle name) {
  const nb::handle owner(static_cast<PyObject*>(device.owner));
  return *nb::cast<const Backend*>(attached_backend(owner, name));
}

const Backend* requested(Device& device) {
  const nb::gil_scoped_acquire gil;
  PyObject* value;
  if (PyContextVar_Get(requested_name.ptr(), Py_None, &value) < 0) throw nb::python_error();
  const nb::object name = nb::steal(value);
  return name.is_none() ? nullptr : &attached(device, name);
}

const Backend& preferred(Device& device) {
  const nb::gil_scoped_acquire gil;
  return attached(device, nb::none());
}

Scalar to_coefficient(nb::handle object, const char* name) {
  if (const std::optional<Scalar> scalar = to_scalar(object)) return *scalar;
  throw TypeError("gemm: ", name, " must be a number, not ", nb::inst_name(object).c_str());
}

/// Calls `product(out)` and returns the caller's own `out` if there is one.
nb::object into(nb::handle out, const char* operation, auto product) {
  if (out.is_none()) return from_array(product(std::nullopt));
  product(to_array(out, operation));
  return nb::borrow(out);
}

}  // namespace

void bind_blas(nb::module_& module) {
  using namespace nb::literals;
  nb::module_ blas = module.def_submodule("blas");

  nb::class_<Backend>(blas, "Backend").def("attach", [](const Backend& backend, Device& device) {
    backend.attach(device);
  });
  blas.def("load", blas::load, nb::rv_policy::reference);
  blas.def("set_policy", [](nb::object variable, nb::object function) {
    requested_name = variable.release();
    attached_backend = function.release();
    blas::set_policy({requested, preferred});
  });

  blas.def(
      "matmul",
      [](nb::handle a, nb::handle b, nb::handle out) {
        return into(out, "matmul", [&](const std::optional<Array>& target) {
          return matmul(to_array(a, "matmul"), to_array(b, "matmul"), target);
        });
      },
      nb::arg().none(), nb::arg().none(), "out"_a = nb::none(),
      nb::sig("def matmul(x1, x2, /, out=None) -> Array"),
      "The matrix product, as in NumPy: for vectors, matrices and stacks of matrices.");
  blas.def(
      "gemm",
      [](nb::handle a, nb::handle b, nb::handle alpha, nb::handle beta, nb::handle out) {
        return into(out, "gemm", [&](const std::optional<Array>& target) {
          return gemm(to_array(a, "gemm"), to_array(b, "gemm"), to_coefficient(alpha, "alpha"),
                      to_coefficient(beta, "beta"), target);
        });
      },
      nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none());
  blas.def("gemm_int8", blas::gemm_int8);
}

}  // namespace sk
