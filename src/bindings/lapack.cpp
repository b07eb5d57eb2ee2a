#include "bindings/bindings.hpp"

namespace sk {

void bind_lapack(nb::module_& module) { module.def_submodule("lapack"); }

}  // namespace sk
