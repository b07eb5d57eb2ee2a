// The elementwise functions, and the operators that stand for them.
#include <vector>

#include "bindings/operands.hpp"
#include "ops/ops.hpp"

namespace sk {
namespace {

/// By the stem of the method's name. `fuse` reads this table too, as OPERATORS.
constexpr std::pair<const char*, Function> kOperators[] = {
    {"add", Function::add},
    {"sub", Function::subtract},
    {"mul", Function::multiply},
    {"truediv", Function::divide},
    {"floordiv", Function::floor_divide},
    {"mod", Function::remainder},
    {"pow", Function::pow},
    {"and", Function::bitwise_and},
    {"or", Function::bitwise_or},
    {"xor", Function::bitwise_xor},
    {"lshift", Function::bitwise_left_shift},
    {"rshift", Function::bitwise_right_shift},
    {"eq", Function::equal},
    {"ne", Function::not_equal},
    {"lt", Function::less},
    {"le", Function::less_equal},
    {"gt", Function::greater},
    {"ge", Function::greater_equal},
    {"neg", Function::negative},
    {"pos", Function::positive},
    {"abs", Function::abs},
    {"invert", Function::bitwise_invert},
};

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
nb::object decline(nb::handle self, nb::handle other, Function function) {
  if (PyList_Check(other.ptr()) || PyTuple_Check(other.ptr())) {
    refuse_operand(other, info_of(function).name);
  }
  if (function != Function::equal && function != Function::not_equal) return nb::not_implemented();
  return call_method(self, "_equality", other, nb::bool_(function == Function::equal));
}

/// The kinds that a function takes, as NumPy's letters, and the name of its `Result`.
nb::tuple traits_of(int index) {
  const FunctionInfo& info = info_of(static_cast<Function>(index));
  std::string kinds;
  for (int kind = 0; kind <= static_cast<int>(Kind::complex); ++kind) {
    if (info.kinds & bit(static_cast<Kind>(kind))) kinds += "biufc"[kind];
  }
  constexpr const char* kResults[] = {"same", "boolean", "magnitude"};
  return nb::make_tuple(kinds.c_str(), kResults[static_cast<int>(info.result)]);
}

enum class Form { direct, reflected, in_place };

template <Form form>
void bind_operator(nb::class_<Array>& array, const std::string& name, Function function) {
  const auto method = [function](nb::handle_t<Array> self, nb::handle other) {
    Inputs inputs;
    const bool known = form == Form::reflected ? inputs.add(other) && inputs.add(self)
                                               : inputs.add(self) && inputs.add(other);
    if (!known) return decline(self, other, function);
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
  for (const auto& [stem, function] : kOperators) {
    const std::string name = std::string(stem) + "__";
    if (info_of(function).arity == 1) {
      array.def(("__" + name).c_str(),
                [function](const Array& x) { return from_array(apply(function, {x})); });
      continue;
    }
    bind_operator<Form::direct>(array, "__" + name, function);
    if (info_of(function).result == Result::boolean) continue;  // Python swaps comparisons itself
    bind_operator<Form::reflected>(array, "__r" + name, function);
    bind_operator<Form::in_place>(array, "__i" + name, function);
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
  nb::dict operators;
  for (const auto& [stem, function] : kOperators) operators[stem] = info_of(function).name;
  module.attr("OPERATORS") = operators;
  module.def("function_traits", traits_of);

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
