#include "linalg/linalg.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "bindings/bindings.hpp"

namespace sk {

void bind_linalg(nb::module_& parent) {
  using namespace linalg;
  nb::module_ module = parent.def_submodule("linalg");
  nb::enum_<Task>(module, "Task")
      .value("solve", Task::solve)
      .value("substitute", Task::substitute)
      .value("substitute_unit", Task::substitute_unit)
      .value("determinant", Task::determinant)
      .value("cholesky", Task::cholesky)
      .value("qr", Task::qr)
      .value("reflectors", Task::reflectors)
      .value("eigh", Task::eigh)
      .value("svd", Task::svd);
  nb::enum_<Outcome>(module, "Outcome")
      .value("done", Outcome::done)
      .value("failed", Outcome::failed)
      .value("too_large", Outcome::too_large);
  module.def("run_small", run_small, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("max_block_height", max_block_height);
  module.def("factor_blocks", factor_blocks, nb::arg(), nb::arg().none(), nb::arg());
  module.def("diagonal", diagonal);
}

}  // namespace sk
