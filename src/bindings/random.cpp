#include "bindings/bindings.hpp"

namespace sk {

void bind_random(nb::module_& module) { module.def_submodule("random"); }

}  // namespace sk
