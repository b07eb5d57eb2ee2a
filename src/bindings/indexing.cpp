// Indexing by integers, slices, None and `...`. Index arrays are left to Python.
#include "bindings/operands.hpp"
#include "ops/copy/copy.hpp"

namespace sk {
namespace {

constexpr const char* kAdvanced = "sycl_kernels._array.indexing";

bool is_integer_index(PyObject* item) {
  if (PyLong_CheckExact(item)) return true;
  return PyIndex_Check(item) && !PyBool_Check(item) && !PySequence_Check(item);
}

/// Nothing if the key holds an index array.
std::optional<Array> basic_view(const Array& x, nb::handle key) {
  PyObject* single = key.ptr();
  const std::span<PyObject*> items =
      PyTuple_Check(single) ? std::span(PySequence_Fast_ITEMS(single), PyTuple_GET_SIZE(single))
                            : std::span(&single, 1);
  int consumed = 0, ellipses = 0;
  for (PyObject* const item : items) {
    if (item == Py_None) continue;
    if (item != Py_Ellipsis && !PySlice_Check(item) && !is_integer_index(item)) return std::nullopt;
    ++(item == Py_Ellipsis ? ellipses : consumed);
  }
  if (ellipses > 1) throw IndexError("an index holds at most one ellipsis");
  if (consumed > x.ndim())
    throw IndexError("too many indices, ", consumed, ", for shape ", x.shape);

  Dims shape, strides;
  std::int64_t offset = 0;
  int axis = 0;
  const auto keep = [&](std::int64_t extent, std::int64_t stride) {
    shape.push_back(extent);
    strides.push_back(stride);
  };
  const auto keep_until = [&](int end) {
    for (; axis < end; ++axis) keep(x.shape[axis], x.strides[axis]);
  };
  for (PyObject* const item : items) {
    if (item == Py_None) {
      keep(1, 0);
    } else if (item == Py_Ellipsis) {
      keep_until(axis + x.ndim() - consumed);
    } else if (PySlice_Check(item)) {
      const auto [start, stop, step, length] = nb::borrow<nb::slice>(item).compute(x.shape[axis]);
      if (length > 0) offset += start * x.strides[axis];
      keep(length, x.strides[axis++] * (length > 1 ? step : 1));
    } else {
      const Py_ssize_t index = PyNumber_AsSsize_t(item, PyExc_IndexError);
      if (index == -1 && PyErr_Occurred()) throw nb::python_error();
      if (index < -x.shape[axis] || index >= x.shape[axis]) {
        throw IndexError("index ", index, " is out of range for axis ", axis, " of size ",
                         x.shape[axis]);
      }
      offset += (index < 0 ? index + x.shape[axis] : index) * x.strides[axis];
      ++axis;
    }
  }
  keep_until(x.ndim());
  return view(x, shape, strides, offset);
}

nb::object get_item(nb::handle_t<Array> self, nb::handle key) {
  std::optional<Array> selected = basic_view(*as_array(self), key);
  return selected ? from_array(std::move(*selected))
                  : python_function(kAdvanced, "select")(self, key);
}

void set_item(nb::handle_t<Array> self, nb::handle key, nb::handle value) {
  const std::optional<Array> target = basic_view(*as_array(self), key);
  if (!target) {
    python_function(kAdvanced, "replace")(self, key, value);
    return;
  }
  const Array* source = as_array(value);
  if (const std::optional<Scalar> scalar = source ? std::nullopt : to_scalar(value)) {
    return fill(*target, *scalar);
  }
  nb::object converted;
  if (!source || source->ndim() > target->ndim() || kind_of(source->dtype) == Kind::complex) {
    converted = python_function(kAdvanced, "as_assigned")(self, value, target->ndim());
    source = as_array(converted);
  }
  assign(*target, *source);
}

}  // namespace

void bind_indexing(nb::class_<Array>& array) {
  array.def("__getitem__", get_item, nb::arg().none());
  array.def("__setitem__", set_item, nb::arg().none(), nb::arg().none());
}

}  // namespace sk
