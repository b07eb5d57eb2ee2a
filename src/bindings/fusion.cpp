// Runs the kernels that `fuse` has compiled, through the planners of the built-in operations.
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <cstring>
#include <sycl_kernels/detail/module_abi.hpp>

#include "bindings/operands.hpp"

namespace sk {
namespace {

constexpr int kMaxScalars = 32;

/// A subclass may have arithmetic of its own.
bool has_exact_type(nb::handle number, const Scalar& scalar) {
  PyObject* const o = number.ptr();
  if (scalar.weak) return PyLong_CheckExact(o) || PyFloat_CheckExact(o) || PyComplex_CheckExact(o);
  return number.type().is(nb::getattr(from_dtype(scalar.dtype), "type"));
}

/// What selects a kernel: the device, and each argument's types. None if no kernel takes these.
nb::object key_of(const nb::tuple& args) {
  std::string key(sizeof(Device*), '\0');
  const Device* device = nullptr;
  for (const nb::handle arg : args) {
    if (const Array* const array = as_array(arg)) {
      if (device && device != &array->device()) return nb::none();
      device = &array->device();
      std::memcpy(key.data(), &device, sizeof device);
      key += {char(array->dtype), char(array->usm())};
    } else if (arg.is_none() || PyBool_Check(arg.ptr())) {
      key += arg.is_none() ? 'n' : arg.is(Py_True) ? 't' : 'f';
    } else if (const std::optional<Scalar> scalar = to_scalar(arg)) {
      if (!has_exact_type(arg, *scalar)) return nb::none();
      key += char(kDTypeCount * (1 + scalar->weak) + int(scalar->dtype));
    } else {
      return nb::none();
    }
  }
  return nb::bytes(key.data(), key.size());
}

class Kernel {
 public:
  using Places = std::vector<int>;

  Kernel(std::uintptr_t entry, Places arrays, std::vector<std::pair<int, DType>> scalars,
         std::vector<std::pair<DType, Places>> outputs, bool returns_tuple)
      : entry_(*reinterpret_cast<const abi::Function*>(entry)),
        arrays_(std::move(arrays)),
        scalars_(std::move(scalars)),
        outputs_(std::move(outputs)),
        returns_tuple_(returns_tuple) {}

  void end_with(Reduction reduction, int width, nb::object axis, bool keepdims) {
    ending_ = {reduction, width, std::move(axis), keepdims};
  }

  /// None if the separate operations must decide what these arguments give.
  nb::object run(const nb::tuple& args) const {
    Encoded scalars[kMaxScalars];
    for (std::size_t i = 0; i < scalars_.size(); ++i) {
      const auto [place, dtype] = scalars_[i];
      const Scalar scalar = to_scalar(args[place]).value();
      // A number that the host worked out may have left the kind that it was traced with.
      const bool fits = is_integer(dtype)
                            ? scalar.integer && scalar.fits(dtype)
                            : kind_of(scalar.dtype) <= std::max(kind_of(dtype), Kind::real);
      if (!fits) return nb::none();
      scalars[i] = encode(scalar, dtype);
    }
    Input inputs[kMaxOperands];
    Source sources[kMaxOperands];
    const std::size_t count = arrays_.size();
    for (std::size_t i = 0; i < count; ++i) {
      inputs[i].array = as_array(args[arrays_[i]]);
      sources[i] = *inputs[i].array;
    }
    if (!every_output_spans_all(args, inputs)) return nb::none();
    const Broadcast operands(std::span(inputs, count), "fuse");

    const auto launch = [&](sycl::queue& queue, const Plan& plan, const Fold* fold) {
      const FusedCall call{&plan, fold, scalars};
      abi::Argument argument{};
      argument.scalar[0] = reinterpret_cast<std::uintptr_t>(&call);
      entry_.call(queue, operands.device().info(), &argument);
    };
    if (ending_) {
      const FirstPass pass{ending_->reduction, outputs_[0].first, ending_->width,
                           [&](sycl::queue& queue, const Plan& plan, const Fold& fold) {
                             launch(queue, plan, &fold);
                           }};
      const AxisSet axes = to_axes(ending_->axis, operands.shape().size(), name_of(pass.reduction));
      const nb::object result = from_array(
          reduce(pass, std::span(sources, count), operands.shape(), axes, ending_->keepdims));
      return returns_tuple_ ? nb::make_tuple(result) : result;
    }
    nb::object results[kMaxOperands];
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      results[i] = from_array(operands.allocate(outputs_[i].first));
      sources[count + i] = *as_array(results[i]);
    }
    map(std::span(sources, count + outputs_.size()), outputs_.size(),
        [&](sycl::queue& queue, const Plan& plan) { launch(queue, plan, nullptr); });
    if (!returns_tuple_) return results[0];
    nb::list all;
    for (std::size_t i = 0; i < outputs_.size(); ++i) all.append(results[i]);
    return nb::tuple(all);
  }

 private:
  struct Ending {
    Reduction reduction;
    int width;
    nb::object axis;
    bool keepdims;
  };

  /// One kernel has one shape, but a result that reads only some arguments may have another.
  bool every_output_spans_all(const nb::tuple& args, const Input* inputs) const {
    for (const auto& [dtype, places] : outputs_) {
      if (places.size() == arrays_.size()) continue;
      Dims shape;
      for (const int place : places)
        shape = broadcast_shapes(shape, as_array(args[place])->shape, "fuse");
      for (const Input& input : std::span(inputs, arrays_.size())) {
        const Dims& other = input.array->shape;
        const auto fits = [](std::int64_t own, std::int64_t all) { return own == 1 || own == all; };
        if (other.size() > shape.size() ||
            !std::equal(other.begin(), other.end(), shape.end() - other.size(), fits)) {
          return false;
        }
      }
    }
    return true;
  }

  const abi::Function& entry_;
  Places arrays_;
  std::vector<std::pair<int, DType>> scalars_;
  std::vector<std::pair<DType, Places>> outputs_;
  bool returns_tuple_;
  std::optional<Ending> ending_;
};

}  // namespace

void bind_fusion(nb::module_& parent) {
  nb::module_ module = parent.def_submodule("fusion");
  nb::class_<Kernel>(module, "Kernel")
      .def(nb::init<std::uintptr_t, Kernel::Places, std::vector<std::pair<int, DType>>,
                    std::vector<std::pair<DType, Kernel::Places>>, bool>())
      .def("end_with", &Kernel::end_with, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("run", &Kernel::run);
  module.def("key_of", key_of);
  module.def("accumulator_of", accumulator_of);
  module.def("can_hold", [](int arrays, int scalars) {
    return arrays <= kMaxOperands && scalars <= kMaxScalars;
  });
  module.def("encode",
             [](nb::handle value, DType dtype) { return encode(to_scalar(value).value(), dtype); });
}

}  // namespace sk
