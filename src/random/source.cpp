#include "random/source.hpp"

#include "core/library.hpp"
#include "ops/ops.hpp"
#include "ops/sort/sort.hpp"

namespace sk::random {
namespace {

/// The elements that one counter gives.
int width_of(int word_size) { return kBlockBytes / word_size; }

/// A new array with room after it for the rest of its last counter, so that no kernel need check.
Array padded(Device& device, const Dims& shape, DType dtype, int width) {
  check_shape(shape, dtype);
  const Array flat = empty(device, {round_up(shape.product(), width)}, dtype);
  return view(flat, shape, contiguous_strides(shape));
}

/// Calls one of the library's entries.
void submit(Device& device, Uses uses, const Draw& draw, auto entry, auto... arguments) {
  if (draw.counters == 0) return;
  // A counter takes about as long as moving a few blocks does.
  device.stream().submit(uses, 4 * kBlockBytes * draw.counters, [&](sycl::queue& queue) {
    entry(queue, device.info(), draw, arguments...);
  });
}

/// A parameter as a kernel reads it, and the array that this points into.
struct Prepared {
  std::optional<Array> array;
  Parameter parameter;

  Prepared() = default;
  Prepared(const Input& input, DType type, const Array& out) {
    if (!input.array) {
      parameter.value = encode(input.scalar, type)[0];
      return;
    }
    require_same_device(*input.array, out, "random");
    array = broadcast_to(*input.array, out.shape, "random");
    if (array->dtype != type || !array->is_contiguous()) array = copy(*array, type);
    parameter.data = array->data;
  }
  Uses used() const { return array ? uses(*array) : Uses{}; }
};

/// The narrowest keys, and so the fewest passes of the sort, that leave ties in short runs.
DType key_type(Index length) {
  return length <= 1 << 8 ? DType::uint8 : length <= 1 << 16 ? DType::uint16 : DType::uint32;
}

}  // namespace

Draw Source::reserve(const Array& out, int width) {
  const Index counters = ceil_div(out.size(), width);
  return {{key_, stream_, position_.fetch_add(counters)}, counters, out.data, out.dtype};
}

Array Source::standard(Device& device, const Dims& shape, DType dtype, Standard kind, double offset,
                       double scale) {
  const int width = width_of(size_of(dtype));
  Array out = padded(device, shape, dtype, width);
  submit(device, {}, reserve(out, width), SK_ENTRY(device, "random", sk_standard), kind, offset,
         scale);
  return out;
}

void Source::standard_into(const Array& out, Standard kind) {
  Device& device = out.device();
  if (!out.is_contiguous() || reinterpret_cast<std::uintptr_t>(out.data) % kAlignment != 0) {
    return assign(out, standard(device, out.shape, out.dtype, kind, 0.0, 1.0));
  }
  require_writable(out, "random");
  const int width = width_of(size_of(out.dtype));
  Draw draw = reserve(out, width);
  draw.counters = out.size() / width;
  submit(device, uses(out), draw, SK_ENTRY(device, "random", sk_standard), kind, 0.0, 1.0);
  if (const Index ragged = out.size() % width) {
    Source last({key_, stream_, draw.state.position + draw.counters});
    assign(view(out, {ragged}, {1}, out.size() - ragged),
           last.standard(device, {ragged}, out.dtype, kind, 0.0, 1.0));
  }
}

Array Source::integers(Device& device, const Dims& shape, DType dtype, std::uint64_t low,
                       std::uint64_t reach) {
  // Past this, so many 32-bit words are rejected that wider ones are cheaper.
  constexpr std::uint64_t kNarrowReach = 1 << 24;
  const int word_size = size_of(dtype) == 8 && reach >= kNarrowReach ? 8 : 4;
  Array out = padded(device, shape, dtype, width_of(word_size));
  submit(device, {}, reserve(out, width_of(word_size)), SK_ENTRY(device, "random", sk_integers),
         low, reach, word_size);
  return out;
}

Array Source::distribution(Device& device, const Dims& shape, DType dtype,
                           Distribution distribution, std::span<const Input> parameters) {
  Array out = empty(device, shape, dtype);
  const DType real = is_inexact(dtype) ? dtype : default_real(device);
  const Prepared first(parameters[0], distribution == Distribution::integer ? dtype : real, out);
  const Prepared second = parameters.size() > 1 ? Prepared(parameters[1], dtype, out) : Prepared();
  submit(device, first.used() | second.used(), reserve(out, 1),
         SK_ENTRY(device, "random", sk_distribution), distribution, real, first.parameter,
         second.parameter);
  return out;
}

Array Source::permutations(Device& device, const Dims& shape) {
  const DType type = key_type(shape.back());
  const std::uint64_t largest = (std::uint64_t{1} << 8 * size_of(type)) - 1;
  const Sorted sorted = sort(integers(device, shape, type, 0, largest), false, true);
  // The sort alone would favour the order that equal keys came in.
  submit(device, {}, reserve(*sorted.positions, 1), SK_ENTRY(device, "random", sk_shuffle_ties),
         sorted.values.data, size_of(type), shape.back());
  return *sorted.positions;
}

}  // namespace sk::random
