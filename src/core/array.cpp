#include "core/array.hpp"

namespace sk {
namespace {

struct ByteRange {
  const char *first, *last;
};

ByteRange bytes_of(const Array& x) {
  ByteRange range{x.data, x.data + size_of(x.dtype)};
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const std::int64_t reach = (x.shape[axis] - 1) * x.strides[axis] * size_of(x.dtype);
    (reach < 0 ? range.first : range.last) += reach;
  }
  return range;
}

std::optional<DType> smallest(Kind kind, int size) {
  for (int i = 0; i < kDTypeCount; ++i) {
    if (kDTypes[i].kind == kind && kDTypes[i].size >= size) return static_cast<DType>(i);
  }
  return std::nullopt;
}

}  // namespace

bool Array::is_contiguous() const {
  std::int64_t expected = 1;
  bool contiguous = true;
  for (int axis = ndim() - 1; axis >= 0; --axis) {
    contiguous &= shape[axis] == 1 || strides[axis] == expected;
    expected *= shape[axis];
  }
  return contiguous || expected == 0;
}

void check_shape(const Dims& shape, DType dtype) {
  std::int64_t bytes = size_of(dtype);
  for (const std::int64_t extent : shape) {
    if (extent < 0) throw ValueError("the shape ", shape, " has a negative extent");
    if (__builtin_mul_overflow(bytes, std::max<std::int64_t>(extent, 1), &bytes)) {
      throw ValueError("a ", dtype, " array of shape ", shape, " would exceed 2**63 bytes");
    }
  }
}

Dims contiguous_strides(const Dims& shape) {
  Dims strides = shape;
  std::int64_t stride = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return strides;
}

Array empty(Device& device, const Dims& shape, DType dtype, Usm usm) {
  check_shape(shape, dtype);
  device.require(dtype, "creating an array");
  auto buffer = std::make_shared<Buffer>(device, shape.product() * size_of(dtype), usm);
  char* const data = static_cast<char*>(buffer->data);
  return {std::move(buffer), data, dtype, true, shape, contiguous_strides(shape)};
}

Dims broadcast_shapes(const Dims& a, const Dims& b, const char* operation) {
  Dims result = a.size() >= b.size() ? a : b;
  const Dims& shorter = a.size() >= b.size() ? b : a;
  for (int axis = 0; axis < shorter.size(); ++axis) {
    std::int64_t& extent = result[axis + result.size() - shorter.size()];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != extent) {
      throw ValueError(operation, ": the shapes ", a, " and ", b, " do not broadcast together");
    }
  }
  return result;
}

int normalize_axis(std::int64_t axis, int ndim, const char* operation) {
  if (axis < -ndim || axis >= ndim) {
    throw AxisError(operation, ": axis ", axis, " is out of range for ", ndim, " dimensions");
  }
  return axis < 0 ? axis + ndim : axis;
}

Array view(const Array& x, const Dims& shape, const Dims& strides, std::int64_t offset) {
  return {x.buffer, x.data + offset * size_of(x.dtype), x.dtype, x.writable, shape, strides};
}

Array broadcast_to(const Array& x, const Dims& shape, const char* operation) {
  const int added = shape.size() - x.ndim();
  bool fits = added >= 0;
  Dims strides = Dims::filled(shape.size(), 0);
  for (int axis = 0; fits && axis < x.ndim(); ++axis) {
    if (x.shape[axis] == shape[axis + added]) strides[axis + added] = x.strides[axis];
    fits = x.shape[axis] == shape[axis + added] || x.shape[axis] == 1;
  }
  if (!fits) {
    throw ValueError(operation, ": the shape ", x.shape, " does not broadcast to ", shape);
  }
  check_shape(shape, x.dtype);
  Array result = view(x, shape, strides);
  result.writable &= result.size() <= x.size();
  return result;
}

Array permute(const Array& x, const Dims& axes) {
  Dims shape, strides;
  std::uint64_t seen = 0;
  for (const std::int64_t given : axes) {
    const int axis = normalize_axis(given, x.ndim(), "permute_dims");
    seen |= std::uint64_t{1} << axis;
    shape.push_back(x.shape[axis]);
    strides.push_back(x.strides[axis]);
  }
  if (axes.size() != x.ndim() || __builtin_popcountll(seen) != x.ndim()) {
    throw ValueError("permute_dims: ", axes, " is not an order of ", x.ndim(), " axes");
  }
  return view(x, shape, strides);
}

std::optional<Array> reshaped_view(const Array& x, const Dims& shape) {
  if (x.is_contiguous()) return view(x, shape, contiguous_strides(shape));
  // From the last axis, take each run of axes that x steps through evenly, and cut it anew.
  Dims strides = Dims::filled(shape.size(), 1);
  int target = shape.size() - 1;
  for (int axis = x.ndim() - 1; axis >= 0;) {
    std::int64_t run = 1, step = 0;
    for (; axis >= 0; --axis) {
      if (run == 1) step = x.strides[axis];
      if (x.shape[axis] != 1 && x.strides[axis] != step * run) break;
      run *= x.shape[axis];
    }
    std::int64_t taken = 1;
    for (; target >= 0 && taken < run; taken *= shape[target--]) strides[target] = step * taken;
    if (taken != run) return std::nullopt;
  }
  return view(x, shape, strides);
}

Array reinterpret(const Array& x, DType dtype) {
  x.device().require(dtype, "view");
  Array result = x;
  result.dtype = dtype;
  const int from = size_of(x.dtype), to = size_of(dtype), last = x.ndim() - 1;
  if (from == to) return result;
  bool fits = last >= 0 && (x.strides[last] == 1 || x.shape[last] <= 1 || x.size() == 0) &&
              x.shape[last] * from % to == 0 && reinterpret_cast<std::uintptr_t>(x.data) % to == 0;
  for (int axis = 0; fits && axis < last; ++axis) {
    fits = x.shape[axis] <= 1 || x.strides[axis] * from % to == 0;
    result.strides[axis] = x.strides[axis] * from / to;
  }
  if (!fits) {
    throw ValueError("view: ", x.dtype, " of shape ", x.shape, " cannot be seen as ", dtype,
                     "; the last axis must be contiguous, aligned and a whole number of elements");
  }
  result.shape[last] = x.shape[last] * from / to;
  result.strides[last] = 1;
  return result;
}

bool may_overlap(const Array& a, const Array& b) {
  if (a.size() == 0 || b.size() == 0) return false;
  const ByteRange first = bytes_of(a), second = bytes_of(b);
  return first.first < second.last && second.first < first.last;
}

void require_same_device(const Array& a, const Array& b, const char* operation) {
  if (&a.device() != &b.device()) {
    throw ValueError(operation, ": the arrays are on different devices, ", a.device().id(), " and ",
                     b.device().id(), "; move one with to_device");
  }
}

void require_writable(const Array& x, const char* operation) {
  if (!x.writable) throw ValueError(operation, ": the array is read-only; write to a copy");
}

DType promote(DType a, DType b) {
  if (kind_of(a) > kind_of(b)) std::swap(a, b);
  const Kind low = kind_of(a), high = kind_of(b);
  if (low == high) return size_of(a) > size_of(b) ? a : b;
  if (low == Kind::boolean) return b;
  if (high == Kind::unsigned_integer) {
    return smallest(low, std::max(size_of(a), 2 * size_of(b))).value_or(DType::float64);
  }
  // A float holds an integer of half its size.
  const int real_size = low == Kind::real ? size_of(a) : std::min(2 * size_of(a), 8);
  return *smallest(high, std::max(size_of(b), high == Kind::complex ? 2 * real_size : real_size));
}

}  // namespace sk
