#include <nanobind/stl/optional.h>

#include "bindings/bindings.hpp"
#include "fhe/keyswitch.hpp"

namespace sk {
namespace {

using exact::Key;
using exact::Route;

void bind_key(nb::module_& fhe) {
  nb::class_<Key>(fhe, "Key")
      .def("__init__",
           [](Key* self, const Array& words, std::int64_t base_log, bool is_packing) {
             new (self) Key(is_packing ? exact::KeyKind::packing : exact::KeyKind::keyswitch, words,
                            base_log);
           })
      .def("result_shape",
           [](const Key& key, nb::handle shape, nb::handle dtype, std::int64_t lwes_per_glwe) {
             return from_dims(key.result_shape(to_dims(shape), to_dtype(dtype), lwes_per_glwe));
           })
      .def("apply",
           [](const Key& key, const Array& lwes, std::int64_t lwes_per_glwe, bool preround) {
             return from_array(key.apply(lwes, lwes_per_glwe, preround, std::nullopt));
           })
      .def("apply_into",
           [](const Key& key, const Array& lwes, std::int64_t lwes_per_glwe, bool preround,
              const Array& out) { key.apply(lwes, lwes_per_glwe, preround, out); })
      .def("words", [](const Key& key) { return from_array(key.words()); })
      .def_prop_ro("nbytes", &Key::nbytes);
}

void bind_routes(nb::module_& fhe) {
  nb::enum_<Route>(fhe, "Route")
      .value("hopper", Route::hopper)
      .value("avx512", Route::avx512)
      .value("avx2", Route::avx2)
      .value("library", Route::library);
  fhe.def("has_route", exact::has_route);
  fhe.def("force_route", exact::force_route, nb::arg("route").none());
}

}  // namespace

void bind_fhe(nb::module_& module) {
  nb::module_ fhe = module.def_submodule("fhe");
  fhe.def("decompose",
          [](const Array& x, std::int64_t base_log, std::int64_t levels, bool preround) {
            return from_array(exact::decompose(x, base_log, levels, preround));
          });
  bind_key(fhe);
  bind_routes(fhe);
}

}  // namespace sk
