// The few operations from which Python composes the rest of the array API.
#include <nanobind/stl/optional.h>

#include "bindings/operands.hpp"
#include "core/transfer.hpp"
#include "ops/copy/copy.hpp"
#include "ops/index/index.hpp"
#include "ops/scan/scan.hpp"
#include "ops/sort/sort.hpp"

namespace sk {
namespace {

using namespace nb::literals;

bool is_true(nb::handle object) {
  const int truth = parking_at_exit([&] { return PyObject_IsTrue(object.ptr()); });
  if (truth < 0) throw nb::python_error();
  return truth;
}

/// The memory of a contiguous host array that has as many bytes as `array`.
class HostBytes {
 public:
  HostBytes(nb::handle host, const Array& array, int flags) {
    if (PyObject_GetBuffer(host.ptr(), &view_, PyBUF_C_CONTIGUOUS | flags))
      throw nb::python_error();
    if (view_.len == array.nbytes() && array.is_contiguous()) return;
    PyBuffer_Release(&view_);
    throw ValueError("a transfer needs two contiguous arrays of ", array.nbytes(), " bytes");
  }
  ~HostBytes() { PyBuffer_Release(&view_); }
  void* data() const { return view_.buf; }

 private:
  Py_buffer view_;
};

Scalar require_scalar(nb::handle value) {
  if (const std::optional<Scalar> scalar = to_scalar(value)) return *scalar;
  throw TypeError("expected a number, not ", nb::inst_name(value).c_str());
}

/// Fills in one extent given as -1.
Dims shape_for(const Array& x, const Dims& given) {
  Dims shape = given;
  std::int64_t* const unknown = std::ranges::find(shape, -1);
  if (unknown != shape.end()) *unknown = 1;
  check_shape(shape, x.dtype);
  const std::int64_t known = shape.product();
  if (unknown != shape.end() && known > 0) *unknown = x.size() / known;
  if (shape.product() != x.size() || (unknown != shape.end() && known == 0)) {
    throw ValueError("reshape: an array of shape ", x.shape, " cannot take the shape ", given);
  }
  return shape;
}

Array reshape_as_asked(const Array& x, nb::handle given, std::optional<bool> copies) {
  const Dims shape = shape_for(x, to_dims(given));
  if (copies == true) return reshape(copy(x, x.dtype), shape);
  if (copies == false && !reshaped_view(x, shape)) {
    throw ValueError("reshape: this view cannot take the shape ", shape, " without a copy");
  }
  return reshape(x, shape);
}

void bind_creation(nb::module_& module) {
  module.def(
      "empty",
      [](nb::handle shape, nb::handle dtype, Device& device, nb::handle usm) {
        const DType type = dtype.is_none() ? default_real(device) : to_dtype(dtype);
        return from_array(empty(device, to_dims(shape), type, to_usm(usm)));
      },
      nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("ramp", [](nb::handle count, nb::handle start, nb::handle step, nb::handle dtype,
                        Device& device, nb::handle usm) {
    return ramp(device, to_integer(count), require_scalar(start), require_scalar(step),
                to_dtype(dtype), to_usm(usm));
  });
  module.def("to_dtype", to_dtype, nb::arg().none());
}

void bind_copies(nb::module_& module) {
  module.def("copy", [](nb::handle operand, nb::handle dtype) {
    const Array* const x = as_array(operand);
    return x ? from_array(copy(*x, to_dtype(dtype))) : call_method(operand, "_convert", dtype);
  });
  module.def("contiguous", contiguous);
  module.def("to_device", [](const Array& x, Device& device, nb::handle usm) {
    return to_device(x, device, to_usm(usm));
  });
  module.def("copy_between_devices", [](const Array& source, const Array& target) {
    if (source.dtype != target.dtype || source.shape != target.shape || !target.is_contiguous()) {
      throw ValueError("the target must be a contiguous ", source.dtype, " of shape ",
                       source.shape);
    }
    copy_between_devices(contiguous(source), target);
  });
  module.def(
      "upload",
      [](nb::handle host, const Array& target, const Event* after) {
        const HostBytes bytes(host, target, 0);
        after ? upload(bytes.data(), target, *after) : upload(bytes.data(), target);
      },
      "host"_a, "target"_a, "after"_a = nb::none());
  module.def("download", [](const Array& x, nb::handle host) {
    const Array source = contiguous(x);
    download(source, HostBytes(host, source, PyBUF_WRITABLE).data());
  });
}

void bind_views(nb::module_& module) {
  module.def(
      "to_array",
      [](nb::handle x, const char* operation) {
        return as_array(x) ? nb::borrow(x) : from_array(to_array(x, operation));
      },
      nb::arg().none(), nb::arg());
  module.def(
      "to_operand",
      [](nb::handle x, const char* operation) {
        return as_array(x) || is_traced(x) ? nb::borrow(x) : from_array(to_array(x, operation));
      },
      nb::arg().none(), nb::arg());
  module.def("reshape", reshape_as_asked, nb::arg(), nb::arg(), nb::arg().none());
  module.def("permute", [](const Array& x, nb::handle axes) { return permute(x, to_dims(axes)); });
  module.def("broadcast_to", [](const Array& x, nb::handle shape) {
    return broadcast_to(x, to_dims(shape), "broadcast_to");
  });
  module.def("reinterpret", [](const Array& x, nb::handle dtype) {
    return reinterpret(x, to_native_dtype(dtype, "view"));
  });
  module.def("read_only", [](Array x) {
    x.writable = false;
    return from_array(std::move(x));
  });
  module.def("address", [](const Array& x) { return reinterpret_cast<std::uintptr_t>(x.data); });
  module.def(
      "normalize_axis",
      [](nb::handle axis, int ndim, const char* operation) {
        return normalize_axis(to_integer(axis), ndim, operation);
      },
      nb::arg().none(), nb::arg(), nb::arg());
  module.def("normalize_axes", [](nb::handle axis, int ndim, const char* operation) {
    Dims axes = to_dims(axis);
    axis_set(axes, ndim, operation);
    for (std::int64_t& each : axes) each = normalize_axis(each, ndim, operation);
    return from_dims(axes);
  });
}

void bind_reductions(nb::module_& module) {
  nb::enum_<Reduction>(module, "Reduction")
      .value("sum", Reduction::sum)
      .value("prod", Reduction::prod)
      .value("any", Reduction::any)
      .value("all", Reduction::all)
      .value("max", Reduction::max)
      .value("min", Reduction::min)
      .value("argmax", Reduction::argmax)
      .value("argmin", Reduction::argmin);
  module.def(
      "reduce",
      [](Reduction reduction, nb::handle operand, nb::handle axis, nb::handle keepdims) {
        const Array* const x = as_array(operand);
        if (!x) return call_method(operand, "_reduce", nb::cast(reduction), axis, keepdims);
        return from_array(
            reduce(reduction, *x, to_axes(axis, x->ndim(), name_of(reduction)), is_true(keepdims)));
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def(
      "divided_sum",
      [](const Array& x, nb::handle axis, nb::handle keepdims, Index divisor) {
        return reduce(Reduction::sum, x, to_axes(axis, x.ndim(), "mean"), is_true(keepdims),
                      divisor);
      },
      nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def(
      "squared_deviation",
      [](const Array& x, const Array& centre, nb::handle axis, nb::handle keepdims, Index divisor) {
        return squared_deviation(x, centre, to_axes(axis, x.ndim(), "var"), is_true(keepdims),
                                 divisor);
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("scan", [](const Array& x, std::int64_t axis, bool product) {
    const char* const name = product ? "cumulative_prod" : "cumulative_sum";
    return scan(x, normalize_axis(axis, x.ndim(), name), product);
  });
  module.def("sort", [](const Array& x, bool descending, bool with_positions) {
    Sorted sorted = sort(x, descending, with_positions);
    return nb::make_tuple(std::move(sorted.values), std::move(sorted.positions));
  });
  module.def("search_sorted", search_sorted);
}

void bind_selection(nb::module_& module) {
  module.def("locate", locate, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("gather", nb::overload_cast<const Array&, const Array&>(gather));
  module.def("gather_along",
             nb::overload_cast<const Array&, const Array&, const Array&, int>(gather));
  module.def("scatter", [](const Array& origins, const Array& offsets, nb::handle values,
                           const Array& whole, bool distinct) {
    const Array* const array = as_array(values);
    scatter(origins, offsets, array ? Input(*array) : Input(require_scalar(values)), whole,
            distinct);
  });
  module.def("origins", [](const Array& x, nb::handle axes, int position, int count) {
    return origins(x, to_axes(axes, x.ndim(), "indexing"), position, count);
  });
  module.def("triangle", triangle);
  module.def("flat_nonzero", flat_nonzero);
}

}  // namespace

void bind_primitives(nb::module_& module) {
  bind_creation(module);
  bind_copies(module);
  bind_views(module);
  bind_reductions(module);
  bind_selection(module);
}

}  // namespace sk
