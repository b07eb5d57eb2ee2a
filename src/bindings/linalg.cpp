#include "bindings/bindings.hpp"

namespace sk {

void bind_linalg(nb::module_& module) { module.def_submodule("linalg"); }

}  // namespace sk
