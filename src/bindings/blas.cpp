#include "libraries/gemm.hpp"

#include "bindings/operands.hpp"
#include "ops/matmul/gemm.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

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
  nb::module_ blas = module.def_submodule("blas");

  blas.def(
      "matmul",
      [](nb::handle a, nb::handle b, nb::handle out) {
        return into(out, "matmul", [&](const std::optional<Array>& target) {
          return matmul(to_array(a, "matmul"), to_array(b, "matmul"), target);
        });
      },
      nb::arg().none(), nb::arg().none(), nb::arg().none());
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
