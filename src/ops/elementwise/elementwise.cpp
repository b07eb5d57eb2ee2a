#include "ops/elementwise/elementwise.hpp"

#include <numeric>
#include <utility>

#include "core/library.hpp"
#include "ops/copy/copy.hpp"
#include "ops/elementwise/kernels.hpp"

namespace sk {
namespace {

auto entry_for(const Device& device, Family family) {
  using enum Family;
  if (family == basic || family == arithmetic || family == division) {
    return SK_ENTRY(device, "arithmetic", sk_apply);
  }
  if (family < exponential) return SK_ENTRY(device, "comparison", sk_apply);
  return SK_ENTRY(device, "transcendental", sk_apply);
}

bool is_logical(Function function) {
  return function >= Function::logical_and && function <= Function::logical_xor;
}

bool is_integer_outside(const Input& input, DType type) {
  return !input.array && is_integer(input.dtype()) && is_integer(type) && !input.scalar.fits(type);
}

/// Whether `common` cannot hold both of two integers, so that comparing them needs care.
bool are_incomparable(std::span<const Input> pair, DType common) {
  if (is_inexact(pair[0].dtype()) || is_inexact(pair[1].dtype())) return false;
  return is_inexact(common) || is_integer_outside(pair[0], common) ||
         is_integer_outside(pair[1], common);
}

/// The result of comparing two numbers that are known to differ.
Scalar verdict(Function function, bool first_is_smaller) {
  using enum Function;
  const bool holds = function == not_equal ||
                     (first_is_smaller ? function == less || function == less_equal
                                       : function == greater || function == greater_equal);
  return {DType::bool_, true, holds, double(holds)};
}

/// Exact for any two integers, of which one at least is an array.
Array compare_integers(Function function, std::span<const Input> pair) {
  Input operands[] = {pair[0], pair[1]};
  for (const int i : {0, 1}) {
    if (pair[i].array) continue;
    if (pair[i].scalar.fits(pair[1 - i].dtype())) {
      operands[i].scalar.weak = true;
      return apply(function, operands);
    }
    const bool is_below_all = pair[i].scalar.value.real() < 0;
    Array result = Broadcast(pair, info_of(function).name).allocate(DType::bool_);
    fill(result, verdict(function, is_below_all == (i == 0)));
    return result;
  }
  // One array is uint64 and the other signed, which decides where it is negative.
  const int with_sign = pair[0].dtype() == DType::uint64;
  const Array wrapped = reinterpret(cast(*pair[with_sign].array, DType::int64), DType::uint64);
  operands[with_sign] = wrapped;
  return apply(Function::where, {apply(Function::less, {pair[with_sign], Scalar::of(0)}),
                                 verdict(function, with_sign == 0), apply(function, operands)});
}

/// The function of the base alone that a number as exponent stands for, which is much faster.
std::optional<Function> simple_power(const Scalar& exponent, DType type) {
  const Encoded given = encode(exponent, type);
  const auto is = [&](double value) {
    return std::ranges::any_of(std::array{0.0, -0.0}, [&](double imaginary) {
      return given == encode({DType::float64, true, std::nullopt, {value, imaginary}}, type);
    });
  };
  if (is(2)) return Function::square;
  if (is(1)) return Function::positive;
  if (is_inexact(type) && is(0.5)) return Function::sqrt;
  if (is_inexact(type) && is(-1)) return Function::reciprocal;
  return std::nullopt;
}

/// Runs the function in `type`. `result` has the right type, and is the caller's if `may_overlap`.
void run(Function function, DType type, std::span<const Input> inputs, const Array& result,
         bool may_overlap) {
  const FunctionInfo& info = info_of(function);
  std::optional<Array> copies[3];
  Source sources[4];
  DType loaded[3];
  bool is_mixed = false;
  for (int i = 0; i < info.arity; ++i) {
    loaded[i] = i == 0 && info.family == Family::selection ? DType::bool_ : type;
    const Array* x = inputs[i].array;
    if (!x) {
      // The array's type might not hold the number, or might round it to zero.
      const Scalar& number = inputs[i].scalar;
      sources[i] =
          Source(is_logical(function) ? Scalar::of(number.value != 0.0) : number, loaded[i]);
      continue;
    }
    const bool is_readable = x->dtype == loaded[i] || converts_on_load(info.family, x->dtype, type);
    if (!is_readable || (may_overlap && would_clobber(result, *x))) {
      copies[i] = Broadcast(inputs.subspan(i, 1), info.name).allocate(loaded[i]);
      assign(*copies[i], *x);
      x = &*copies[i];
    }
    sources[i] = *x;
    is_mixed |= std::exchange(loaded[i], x->dtype) != x->dtype;
  }
  sources[info.arity] = result;
  const Device& device = result.device();
  map(std::span(sources, info.arity + 1), 1, [&](sycl::queue& queue, const Plan& plan) {
    entry_for(device, info.family)(queue, device.info(), plan, function, type,
                                   is_mixed ? loaded : nullptr);
  });
}

}  // namespace

void check_out(const Array& out, const Dims& shape, DType dtype, const char* operation) {
  require_writable(out, operation);
  if (out.shape != shape) {
    throw ValueError(operation, ": the result has shape ", shape, " but its target ", out.shape);
  }
  const bool both_integers = kind_of(dtype) == Kind::unsigned_integer && is_integer(out.dtype);
  const bool loses_sign = is_integer(dtype) && kind_of(out.dtype) == Kind::unsigned_integer;
  if (!both_integers && (kind_of(dtype) > kind_of(out.dtype) || loses_sign)) {
    throw TypeError(operation, ": cannot store a result of type ", dtype, " in an array of ",
                    out.dtype, "; convert with astype");
  }
}

DType result_type(std::span<const Input> inputs, DType default_real) {
  DType type = DType::bool_;
  // Floats go first: float16 holds both int8 and uint8, but not the int16 that those two make.
  for (const bool inexact : {true, false}) {
    for (const Input& input : inputs) {
      if (input.is_weak() || is_inexact(input.dtype()) != inexact) continue;
      if (type != input.dtype()) type = promote(type, input.dtype());
    }
  }
  for (const Input& input : inputs) {
    if (input.is_weak()) type = promote_weak(type, input.dtype(), default_real);
  }
  return type;
}

DType operand_type(Function function, std::span<const Input> inputs, DType default_real) {
  const FunctionInfo& info = info_of(function);
  const DType type = result_type(inputs.subspan(info.family == Family::selection), default_real);
  if (info.takes(type)) return type;
  if (!is_inexact(type) && !info.takes(DType::int64)) return default_real;
  throw TypeError(info.name, " is not defined for ", type, "; convert with astype");
}

Broadcast::Broadcast(std::span<const Input> inputs, const char* operation) : inputs_(inputs) {
  for (const Input& input : inputs) {
    if (!input.array) continue;
    if (!first_) {
      first_ = input.array;
      shape_ = first_->shape;
    }
    require_same_device(*first_, *input.array, operation);
    if (input.array->shape != shape_)
      shape_ = broadcast_shapes(shape_, input.array->shape, operation);
  }
  if (!first_) throw TypeError(operation, ": an operand must be an array; make one with asarray");
}

Array Broadcast::allocate(DType dtype) const {
  Array result = empty(device(), shape_, dtype, first_->usm());
  if (shape_.size() < 2) return result;
  const Array* model = nullptr;
  for (const Input& input : inputs_) {
    if (!input.array || input.array->shape != shape_) continue;
    if (input.array->is_contiguous()) return result;
    if (!model && std::ranges::count(input.array->strides, 0) == 0) model = input.array;
  }
  if (!model) return result;
  Dims order = shape_;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::int64_t axis) { return std::abs(model->strides[axis]); });
  std::int64_t stride = 1;
  for (int i = order.size() - 1; i >= 0; stride *= shape_[order[i--]]) {
    result.strides[order[i]] = stride;
  }
  return result;
}

Array apply(Function function, std::span<const Input> inputs, const Array* out) {
  const FunctionInfo& info = info_of(function);
  const Broadcast operands(inputs, info.name);
  Device& device = operands.device();
  const DType type = operand_type(function, inputs, default_real(device));
  const DType result_dtype = info.result_for(type);
  const Dims shape = out ? broadcast_shapes(operands.shape(), out->shape, info.name) : Dims();
  if (out) {
    for (const Input& input : inputs) {
      if (input.array) require_same_device(*input.array, *out, info.name);
    }
    check_out(*out, shape, result_dtype, info.name);
  }
  if (info.family == Family::comparison && !is_logical(function) &&
      are_incomparable(inputs, type)) {
    const Array result = compare_integers(function, inputs);
    if (out) assign(*out, result);
    return out ? *out : result;
  }
  if (out && out->dtype != result_dtype) {
    assign(*out, apply(function, inputs));
    return *out;
  }
  if (function == Function::pow && !inputs[1].array) {
    if (is_integer(type) && inputs[1].scalar.value.real() < 0) {
      throw ValueError("pow: an integer has no negative power; convert to a float with astype");
    }
    function = simple_power(inputs[1].scalar, type).value_or(function);
  }
  Array result = out ? *out : operands.allocate(result_dtype);
  run(function, type, inputs, result, out != nullptr);
  return result;
}

Array triangle(const Array& x, std::int64_t diagonal, bool lower) {
  // The mask depends on column - row alone, so one line of it serves every row.
  const Index rows = x.shape[x.ndim() - 2], columns = x.shape.back();
  if (x.size() == 0) return copy(x, x.dtype);
  const Array line = empty(x.device(), {rows + columns}, DType::bool_);
  const Index cut = rows + std::clamp(diagonal, -rows, columns - lower) + lower;
  fill(view(line, {cut}, {1}), Scalar::of(lower));
  fill(view(line, {rows + columns - cut}, {1}, cut), Scalar::of(!lower));
  Array result = empty(x.device(), x.shape, x.dtype, x.usm());
  const Array mask = view(line, {rows, columns}, {-1, 1}, rows);
  const Input inputs[] = {mask, x, Scalar{DType::bool_, true, 0}};
  return apply(Function::where, inputs, &result);
}

Array store(const Array& result, const Array& out, const char* operation) {
  require_same_device(result, out, operation);
  check_out(out, result.shape, result.dtype, operation);
  assign(out, result);
  return out;
}

}  // namespace sk
