// LAPACK's routines, as src/libraries/lapack.hpp describes them. Those that can fail return `info`.
#include "libraries/lapack.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "bindings/bindings.hpp"
#include "libraries/loader.hpp"

namespace sk {
namespace {

const lapack::Backend& backend(const Array& a) {
  return libraries::chosen<lapack::Backend>(a.device());
}

Array info_for(const Array& a) { return empty(a.device(), {lapack::batch(a)}, DType::int32); }

}  // namespace

void bind_lapack(nb::module_& parent) {
  nb::module_ module = parent.def_submodule("lapack");

  module.def("getrf", [](const Array& a) {
    const Array info = info_for(a);
    return std::pair(backend(a).getrf(a, info), info);
  });
  module.def("getrs", [](const Array& lu, const Array& pivots, const Array& b) {
    backend(lu).getrs(lu, pivots, b);
  });
  module.def("potrf", [](const Array& a) {
    const Array info = info_for(a);
    backend(a).potrf(a, info);
    return info;
  });
  module.def("trtrs", [](const Array& a, const Array& b, bool lower, bool transposed, bool unit) {
    backend(a).trtrs(a, {lower, transposed, unit}, b);
  });
  module.def("geqrf", [](const Array& a, const Array& tau) { backend(a).geqrf(a, tau); });
  module.def("ungqr", [](const Array& a, const Array& tau) { backend(a).ungqr(a, tau); });
  module.def("heevd", [](const Array& a, const Array& w, bool vectors) {
    const Array info = info_for(a);
    backend(a).heevd(a, w, vectors, info);
    return info;
  });
  module.def(
      "gesvd",
      [](const Array& a, const Array& s, const Array* u, const Array* vh) {
        const Array info = info_for(a);
        backend(a).gesvd(a, s, u, vh, info);
        return info;
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
  module.def(
      "geev",
      [](const Array& a, const Array& w, const Array* v) {
        const Array info = info_for(a);
        return backend(a).geev(a, w, v, info) ? std::optional(info) : std::nullopt;
      },
      nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace sk
