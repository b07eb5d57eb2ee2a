// Conversions between Python objects and the core's types.
#include "bindings/operands.hpp"

#include <cmath>
#include <cstring>

namespace sk {
namespace {

constexpr const char* kUsmNames[] = {"device", "shared", "host"};

/// References that last as long as the process.
struct NumPy {
  nb::handle dtype, generic, ndarray, dtypes[kDTypeCount];

  NumPy() {
    const nb::module_ numpy = nb::module_::import_("numpy");
    dtype = nb::getattr(numpy, "dtype").release();
    generic = nb::getattr(numpy, "generic").release();
    ndarray = nb::getattr(numpy, "ndarray").release();
    for (int i = 0; i < kDTypeCount; ++i) dtypes[i] = dtype(kDTypes[i].name).release();
  }
};

const NumPy& numpy() {
  static const NumPy objects;
  return objects;
}

/// Unlike `isinstance`, this runs no Python code.
bool has_type(nb::handle object, nb::handle type) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr()));
}

Scalar from_python_integer(nb::handle object) {
  int overflow;
  const long long value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (!overflow) return Scalar::of(value);
  Scalar scalar{DType::int64, true, std::nullopt, PyLong_AsDouble(object.ptr())};
  if (PyErr_Occurred()) {
    PyErr_Clear();
    scalar.value = overflow * HUGE_VAL;
  }
  const long long high = PyLong_AsLongLongAndOverflow((object >> nb::int_(64)).ptr(), &overflow);
  if (!overflow)
    scalar.integer = __int128{high} << 64 | PyLong_AsUnsignedLongLongMask(object.ptr());
  return scalar;
}

nb::handle array_type;

/// Our view of another library's device array, or None.
nb::object adopt(nb::handle object) { return call_method(array_type, "_adopt", object); }

}  // namespace

DType to_dtype(nb::handle object) {
  for (int i = 0; i < kDTypeCount; ++i) {
    if (object.is(numpy().dtypes[i])) return static_cast<DType>(i);
  }
  if (object.is_none()) throw TypeError("expected a dtype, not None");
  // By kind and size, which are the same for another byte order and for `long long`.
  const nb::object dtype = call_python(numpy().dtype, object);
  const char kind = nb::cast<const char*>(dtype.attr("kind"))[0];
  const int size = nb::cast<int>(dtype.attr("itemsize"));
  for (int i = 0; i < kDTypeCount; ++i) {
    if (kind == "biufc"[static_cast<int>(kDTypes[i].kind)] && size == kDTypes[i].size) {
      return static_cast<DType>(i);
    }
  }
  throw TypeError("arrays cannot hold ", repr_of(dtype).c_str(), "; the types are bool, integers ",
                  "of 8 to 64 bits, float16, float32, float64, complex64 and complex128");
}

DType to_native_dtype(nb::handle object, const char* operation) {
  const DType type = to_dtype(object);
  if (object.is(from_dtype(type))) return type;
  const nb::object dtype = call_python(numpy().dtype, object);
  if (nb::cast<bool>(dtype.attr("isnative"))) return type;
  throw TypeError(operation, ": a device has only the host's byte order, not ",
                  repr_of(dtype).c_str(), "; swap the bytes with NumPy");
}

nb::handle from_dtype(DType dtype) { return numpy().dtypes[static_cast<int>(dtype)]; }

std::int64_t to_integer(nb::handle object) {
  const Py_ssize_t value =
      parking_at_exit([&] { return PyNumber_AsSsize_t(object.ptr(), PyExc_ValueError); });
  if (value == -1 && PyErr_Occurred()) throw nb::python_error();
  return value;
}

Dims to_dims(nb::handle object) {
  if (PyLong_Check(object.ptr()) || !PySequence_Check(object.ptr()) ||
      (!PyTuple_Check(object.ptr()) && has_attribute(object, "ndim") &&
       nb::cast<int>(attribute(object, "ndim")) == 0)) {
    return {to_integer(object)};
  }
  Dims dims;
  const nb::object items = checked([&] { return PySequence_Tuple(object.ptr()); });
  for (const nb::handle item : nb::borrow<nb::tuple>(items)) dims.push_back(to_integer(item));
  return dims;
}

nb::tuple from_dims(const Dims& dims) {
  PyObject* const tuple = PyTuple_New(dims.size());
  if (!tuple) throw nb::python_error();
  for (int i = 0; i < dims.size(); ++i) PyTuple_SET_ITEM(tuple, i, PyLong_FromLongLong(dims[i]));
  return nb::steal<nb::tuple>(tuple);
}

AxisSet to_axes(nb::handle axis, int ndim, const char* operation) {
  return axis.is_none() ? all_axes(ndim) : axis_set(to_dims(axis), ndim, operation);
}

Usm to_usm(nb::handle name) {
  const char* text = "";
  nb::try_cast(name, text);
  for (int i = 0; i < 3; ++i) {
    if (strcasecmp(text, kUsmNames[i]) == 0) return static_cast<Usm>(i);
  }
  throw ValueError("usm_type is 'device', 'shared' or 'host', not ", repr_of(name).c_str());
}

const char* name_of(Usm usm) { return kUsmNames[static_cast<int>(usm)]; }

void set_array_type(nb::type_object type) {
  // The subclass adds no storage, so Python's own deallocator would only slow every result.
  auto* const subclass = reinterpret_cast<PyTypeObject*>(type.ptr());
  if (subclass->tp_basicsize == subclass->tp_base->tp_basicsize && !subclass->tp_dictoffset) {
    subclass->tp_dealloc = subclass->tp_base->tp_dealloc;
  }
  array_type = type.release();
}

Array* as_array(nb::handle object) {
  return object.type().is(array_type) ? nb::inst_ptr<Array>(object) : nullptr;
}

nb::object from_array(Array&& array) {
  nb::object object = nb::inst_alloc(array_type);
  new (nb::inst_ptr<Array>(object)) Array(std::move(array));
  nb::inst_mark_ready(object);
  return object;
}

Array to_array(nb::handle object, const char* operation) {
  if (const Array* const array = as_array(object)) return *array;
  const nb::object adopted = adopt(object);
  if (adopted.is_none()) refuse_operand(object, operation);
  return *as_array(adopted);
}

bool is_traced(nb::handle object) { return nb::hasattr(object.type(), "_record"); }

void refuse_operand(nb::handle object, const char* operation) {
  if (is_traced(object)) {
    throw TypeError("fuse cannot trace ", operation, "; a fused function holds elementwise ",
                    "operations and at most a final sum, prod, max or min");
  }
  throw TypeError(operation, ": expected an array on a device, not ", nb::inst_name(object).c_str(),
                  "; convert it with sycl_kernels.asarray");
}

std::optional<Scalar> to_scalar(nb::handle object) {
  PyObject* const o = object.ptr();
  if (PyBool_Check(o)) return Scalar{DType::bool_, true, o == Py_True, double(o == Py_True)};
  if (PyLong_Check(o)) return from_python_integer(object);
  if (PyUnicode_Check(o) || PyBytes_Check(o)) return std::nullopt;  // NumPy's own are `generic`
  if (!PyFloat_CheckExact(o) &&
      (has_type(object, numpy().generic) ||
       (has_type(object, numpy().ndarray) && nb::cast<int>(attribute(object, "ndim")) == 0))) {
    const DType dtype = to_dtype(attribute(object, "dtype"));
    Scalar scalar = *to_scalar(call_method(object, "item"));
    scalar.dtype = dtype;
    scalar.weak = false;
    return scalar;
  }
  if (PyFloat_Check(o)) return Scalar{DType::float64, true, std::nullopt, PyFloat_AS_DOUBLE(o)};
  if (!PyComplex_Check(o)) return std::nullopt;
  return Scalar{DType::complex128,
                true,
                std::nullopt,
                {PyComplex_RealAsDouble(o), PyComplex_ImagAsDouble(o)}};
}

bool Inputs::add(nb::handle object) {
  if (count_ == kMaxOperands)
    throw ValueError("a kernel takes at most ", kMaxOperands, " operands");
  if (const Array* const array = as_array(object)) {
    inputs_[count_].array = array;
  } else if (const std::optional<Scalar> scalar = to_scalar(object)) {
    inputs_[count_].scalar = *scalar;
  } else {
    if (is_traced(object)) return false;
    adopted_[count_] = adopt(object);
    inputs_[count_].array = as_array(adopted_[count_]);
    if (!inputs_[count_].array) return false;
  }
  ++count_;
  return true;
}

}  // namespace sk
