// Lets sycl_kernels._libraries load back ends, and choose among them.
#include <nanobind/stl/string.h>

#include "bindings/bindings.hpp"
#include "core/library.hpp"
#include "libraries/loader.hpp"

namespace sk {
namespace {

// Kept for good: a ContextVar that holds None or a dict of names by domain, and a function of a
// domain, a device and a name or None.
nb::handle requests, attached_table;

const Table& attached(const char* domain, Device& device, nb::handle name) {
  const nb::handle owner(static_cast<PyObject*>(device.owner));
  return *nb::cast<const Table*>(call_python(attached_table, nb::str(domain), owner, name));
}

const Table* requested(const char* domain, Device& device) {
  PyObject* value;
  if (PyContextVar_Get(requests.ptr(), Py_None, &value) < 0) throw nb::python_error();
  const nb::object names = nb::steal(value);
  const nb::handle name = names.is_none() ? nullptr : PyDict_GetItemString(value, domain);
  return name ? &attached(domain, device, name) : nullptr;
}

const Table& preferred(const char* domain, Device& device) {
  return attached(domain, device, nb::none());
}

}  // namespace

void bind_libraries(nb::module_& parent) {
  nb::module_ module = parent.def_submodule("libraries");
  nb::class_<Table>(module, "Table").def("attach", [](const Table& table, Device& device) {
    table.attach(device);
  });
  module.def("load", libraries::load, nb::rv_policy::reference);
  module.def("load_generic", libraries::load_generic, nb::arg("domain"), nb::arg("engine"),
             nb::arg("as_gpu") = false, nb::rv_policy::reference);
  module.def("open_in_memory", [](const nb::bytes& content, const char* what) {
    open_in_memory({content.c_str(), content.size()}, what);
  });
  module.def("set_policy", [](nb::object variable, nb::object function) {
    requests = variable.release();
    attached_table = function.release();
    libraries::set_policy({requested, preferred});
  });
}

}  // namespace sk
