// The Array class: its attributes, and its conversions to Python numbers.
#include <sycl_kernels/detail/types.hpp>

#include "bindings/operands.hpp"
#include "core/transfer.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

nb::object item(const Array& x) {
  if (x.size() != 1) {
    throw ValueError("an array of shape ", x.shape, " is not one number; ",
                     "use any, all or an index to choose one");
  }
  alignas(16) char bytes[16];
  download(x, bytes);
  nb::object result;
  dispatch_dtype(x.dtype, [&]<DType type>() {
    const Element<type> value = *reinterpret_cast<const InMemory<Element<type>>*>(bytes);
    if constexpr (kind_of(type) == Kind::complex) {
      result = nb::steal(PyComplex_FromDoubles(value.re, value.im));
    } else if constexpr (kind_of(type) == Kind::real) {
      result = nb::float_(convert<double>(value));
    } else {
      result = nb::cast(value);
    }
  });
  return result;
}

nb::object index_value(const Array& x) {
  if (!is_integer(x.dtype) || x.ndim() != 0) {
    throw TypeError("an index is one integer, not a ", x.dtype, " array of shape ", x.shape);
  }
  return item(x);
}

nb::object transposed(const Array& x) {
  Array result = x;
  std::ranges::reverse(result.shape);
  std::ranges::reverse(result.strides);
  return from_array(std::move(result));
}

nb::tuple strides_in_bytes(const Array& x) {
  Dims strides = x.strides;
  for (std::int64_t& stride : strides) stride *= size_of(x.dtype);
  return from_dims(strides);
}

}  // namespace

void bind_array(nb::module_& module) {
  module.def("set_array_type", set_array_type);
  nb::class_<Array> array(module, "Array", nb::is_weak_referenceable(),
                          "The native half of `sycl_kernels.Array`.");
  // An instance without a buffer must not exist.
  array.attr("__new__") =
      nb::module_::import_("builtins")
          .attr("staticmethod")(nb::cpp_function([](nb::args, nb::kwargs) {
            throw TypeError("make an Array with asarray, empty, zeros or the like");
          }));
  array
      .def_prop_ro(
          "shape", [](const Array& x) { return from_dims(x.shape); }, "The extent of each axis.")
      .def_prop_ro("strides", strides_in_bytes, "The step along each axis, in bytes.")
      .def_prop_ro(
          "dtype", [](const Array& x) { return x.dtype; },
          "The type of the elements, as NumPy's object.")
      .def_prop_ro(
          "device",
          [](const Array& x) { return nb::borrow(static_cast<PyObject*>(x.device().owner)); },
          "The `Device` that holds the elements.")
      .def_prop_ro("ndim", &Array::ndim, "The number of axes.")
      .def_prop_ro("size", &Array::size, "The number of elements.")
      .def_prop_ro("nbytes", &Array::nbytes, "`size * itemsize`.")
      .def_prop_ro(
          "itemsize", [](const Array& x) { return size_of(x.dtype); }, "The bytes in one element.")
      .def_prop_ro(
          "usm_type", [](const Array& x) { return name_of(x.usm()); },
          "The kind of memory: 'device', 'shared' or 'host'.")
      .def_prop_ro("T", transposed, "A view with the axes reversed.")
      .def("item", item, "The one element, as a Python number.")
      .def("__bool__", [](const Array& x) { return nb::bool_(item(x)); })
      .def("__int__", [](const Array& x) { return nb::int_(item(x)); })
      .def("__float__", [](const Array& x) { return nb::float_(item(x)); })
      .def("__complex__",
           [](const Array& x) {
             return nb::handle(reinterpret_cast<PyObject*>(&PyComplex_Type))(item(x));
           })
      .def("__index__", index_value)
      .def("__len__", [](const Array& x) {
        if (x.ndim() == 0) throw TypeError("a 0-dimensional array has no length");
        return x.shape[0];
      });
  array.attr("__hash__") = nb::none();
  bind_indexing(array);
  bind_operators(array);
}

}  // namespace sk
