// Indexing by integers, slices, None and `...`. Index arrays are left to Python.
#include "bindings/operands.hpp"
#include "core/transfer.hpp"
#include "ops/copy/copy.hpp"

namespace sk {
namespace {

bool is_integer_index(PyObject* item) {
  if (PyLong_CheckExact(item)) return true;
  return PyIndex_Check(item) && !PyBool_Check(item) && !PySequence_Check(item);
}

std::span<PyObject*> items_of(PyObject*& key) {
  return PyTuple_Check(key) ? std::span(PySequence_Fast_ITEMS(key), PyTuple_GET_SIZE(key))
                            : std::span(&key, 1);
}

/// Nothing if the key holds an index array.
std::optional<Array> basic_view(const Array& x, std::span<PyObject*> items) {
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
      Py_ssize_t start, stop, step;
      if (parking_at_exit([&] { return PySlice_Unpack(item, &start, &stop, &step); }) != 0) {
        throw nb::python_error();
      }
      const Py_ssize_t length = PySlice_AdjustIndices(x.shape[axis], &start, &stop, step);
      if (length > 0) offset += start * x.strides[axis];
      keep(length, x.strides[axis++] * (length > 1 ? step : 1));
    } else {
      const Py_ssize_t index =
          parking_at_exit([&] { return PyNumber_AsSsize_t(item, PyExc_IndexError); });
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
  PyObject* whole_key = key.ptr();
  const std::span<PyObject*> items = items_of(whole_key);
  std::optional<Array> selected = basic_view(*as_array(self), items);
  if (!selected) return call_method(self, "_select", key);
  // NumPy gives a scalar here, which later writes to the array leave alone.
  const bool is_element = selected->ndim() == 0 && std::ranges::count(items, Py_Ellipsis) == 0;
  return from_array(is_element ? copy_element(*selected) : std::move(*selected));
}

void set_item(nb::handle_t<Array> self, nb::handle key, nb::handle value) {
  PyObject* whole_key = key.ptr();
  const std::optional<Array> target = basic_view(*as_array(self), items_of(whole_key));
  if (!target) {
    call_method(self, "_replace", key, value);
    return;
  }
  const Array* source = as_array(value);
  if (const std::optional<Scalar> scalar = source ? std::nullopt : to_scalar(value)) {
    return fill(*target, *scalar);
  }
  nb::object converted;
  if (!source || source->ndim() > target->ndim() || kind_of(source->dtype) == Kind::complex) {
    converted = call_method(self, "_as_assigned", value, nb::int_(target->ndim()));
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
