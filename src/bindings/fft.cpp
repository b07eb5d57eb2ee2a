#include "bindings/bindings.hpp"

namespace sk {

void bind_fft(nb::module_& module) { module.def_submodule("fft"); }

}  // namespace sk
