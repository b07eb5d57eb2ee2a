// The elementwise functions, and the operators that stand for them.
#include <vector>

#include "bindings/operands.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

nb::object apply_to(Function function, const Inputs& inputs, nb::handle out) {
  if (out.is_none()) return from_array(apply(function, inputs.all()));
  const Array target = to_array(out, info_of(function).name);
  apply(function, inputs.all(), &target);
  return nb::borrow(out);
}

template <class... Objects>
nb::object call(int index, nb::handle out, Objects... objects) {
  const auto function = static_cast<Function>(index);
  const FunctionInfo& info = info_of(function);
  Inputs inputs;
  for (const nb::handle object : {objects...}) {
    if (inputs.add(object)) continue;
    if (!is_traced(object)) refuse_operand(object, info.name);
    return call_method(object, "_record", nb::str(info.name), nb::make_tuple(objects...), out);
  }
  return apply_to(function, inputs, out);
}

/// Other types get their turn, but for host containers, where Python's own message, or its
/// fallback to identity for `==`, would mislead.
nb::object decline(nb::handle other, const char* operation) {
  if (PyList_Check(other.ptr()) || PyTuple_Check(other.ptr())) refuse_operand(other, operation);
  return nb::not_implemented();
}

enum class Form { direct, reflected, in_place };

template <Form form>
void bind_operator(nb::class_<Array>& array, const std::string& name, Function function) {
  const auto method = [function](nb::handle_t<Array> self, nb::handle other) {
    Inputs inputs;
    const bool known = form == Form::reflected ? inputs.add(other) && inputs.add(self)
                                               : inputs.add(self) && inputs.add(other);
    if (!known) return decline(other, info_of(function).name);
    return apply_to(function, inputs, form == Form::in_place ? self : nb::handle(Py_None));
  };
  array.def(name.c_str(), method, nb::arg().none());
}

/// Types given as dtypes count as arrays; Python numbers are weak.
std::vector<Input> as_types(const nb::tuple& items) {
  std::vector<Input> inputs;
  for (const nb::handle item : items) {
    const std::optional<Scalar> scalar = to_scalar(item);
    inputs.emplace_back(scalar ? *scalar : Scalar{to_dtype(item), false});
  }
  return inputs;
}

}  // namespace

void bind_operators(nb::class_<Array>& array) {
  using enum Function;
  using Row = std::pair<std::string, Function>;
  for (const auto& [name, function] : std::initializer_list<Row>{{"add", add},
                                                                 {"sub", subtract},
                                                                 {"mul", multiply},
                                                                 {"truediv", divide},
                                                                 {"floordiv", floor_divide},
                                                                 {"mod", remainder},
                                                                 {"pow", pow},
                                                                 {"and", bitwise_and},
                                                                 {"or", bitwise_or},
                                                                 {"xor", bitwise_xor},
                                                                 {"lshift", bitwise_left_shift},
                                                                 {"rshift", bitwise_right_shift}}) {
    bind_operator<Form::direct>(array, "__" + name + "__", function);
    bind_operator<Form::reflected>(array, "__r" + name + "__", function);
    bind_operator<Form::in_place>(array, "__i" + name + "__", function);
  }
  for (const auto& [name, function] : std::initializer_list<Row>{{"__eq__", equal},
                                                                 {"__ne__", not_equal},
                                                                 {"__lt__", less},
                                                                 {"__le__", less_equal},
                                                                 {"__gt__", greater},
                                                                 {"__ge__", greater_equal}}) {
    bind_operator<Form::direct>(array, name, function);
  }
  for (const auto& [name, function] : std::initializer_list<Row>{{"__neg__", negative},
                                                                 {"__pos__", positive},
                                                                 {"__abs__", abs},
                                                                 {"__invert__", bitwise_invert}}) {
    array.def(name.c_str(),
              [function](const Array& x) { return from_array(apply(function, {x})); });
  }

  array.def("__matmul__", [](const Array& a, nb::handle b) {
    return from_array(matmul(a, to_array(b, "matmul")));
  });
  array.def("__rmatmul__", [](const Array& b, nb::handle a) {
    return from_array(matmul(to_array(a, "matmul"), b));
  });
  array.def("__imatmul__", [](nb::handle_t<Array> a, nb::handle b) {
    matmul(*as_array(a), to_array(b, "matmul"), *as_array(a));
    return nb::borrow(a);
  });
}

void bind_elementwise(nb::module_& module) {
  nb::list table;
  for (const FunctionInfo& info : kFunctions)
    table.append(nb::make_tuple(info.name, info.arity, info.doc));
  module.attr("FUNCTIONS") = nb::tuple(table);

  using Object = nb::handle;
  const auto any = nb::arg().none();
  module.def("apply_unary", call<Object>, nb::arg(), any, any);
  module.def("apply_binary", call<Object, Object>, nb::arg(), any, any, any);
  module.def("apply_ternary", call<Object, Object, Object>, nb::arg(), any, any, any, any);

  module.def("result_type", [](const nb::tuple& items, DType default_real) {
    return result_type(as_types(items), default_real);
  });
  module.def("function_types", [](int index, const nb::tuple& items, DType default_real) {
    const auto function = static_cast<Function>(index);
    const DType type = operand_type(function, as_types(items), default_real);
    return nb::make_tuple(type, info_of(function).result_for(type));
  });
  module.def("store", [](const Array& result, nb::handle out, const char* operation) {
    store(result, to_array(out, operation), operation);
    return nb::borrow(out);
  });
}

}  // namespace sk
