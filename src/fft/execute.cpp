#include "fft/execute.hpp"

#include <bit>

#include "fft/kernels.hpp"
#include "fft/plans.hpp"
#include "libraries/loader.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/ops.hpp"

namespace sk::fft {
namespace {

/// In complex numbers.
std::uint64_t row_length(const Problem& p) { return p.lengths[p.rank - 1] / (p.is_real() ? 2 : 1); }

/// One launch that scales as well, where a library takes a dearer call and perhaps a second pass.
/// A matrix costs a call for its columns too, which only a large one repays.
bool suits_own_kernel(Device& device, const Problem& p) {
  constexpr std::int64_t kLargeMatrix = 1 << 20;
  if (!works_in_groups(device) || p.is_double || p.is_interleaved) return false;
  if (p.operation == Operation::to_real) return false;
  const bool is_large_matrix =
      p.rank == 2 && p.batch == 1 && p.lengths[0] * p.lengths[1] >= kLargeMatrix;
  const int most_bits = kMostRowBits - (is_large_matrix && p.is_real());
  return (p.rank == 1 || is_large_matrix) &&
         std::has_single_bit<std::uint64_t>(p.lengths[p.rank - 1]) &&
         row_length(p) >= 1u << kFewestRowBits && row_length(p) <= 1u << most_bits;
}

void transform_rows(const Problem& p, const Array& input, const Array& output) {
  const Rows::Data real = p.rank == 1 ? Rows::real : Rows::real_matrix;
  const Rows rows{.input = input.data,
                  .output = output.data,
                  .count = p.rank == 1 ? p.batch : p.lengths[0],
                  .data = p.is_real() ? real : Rows::complex,
                  .is_inverse = !p.is_forward(),
                  .scale = static_cast<float>(p.scale)};
  Device& device = input.device();
  device.stream().submit(uses(input, output), 2 * output.nbytes(), [&](sycl::queue& queue) {
    SK_ENTRY(device, "fft", sk_transform_rows)(queue, rows, std::countr_zero(row_length(p)));
  });
}

/// The library takes the columns of a matrix. Those of real data go in pairs, as complex numbers.
void run_own_kernel(const Problem& p, const Array& input, const Array& output) {
  if (p.rank == 1) return transform_rows(p, input, output);
  const Problem columns{.operation = p.is_real() ? Operation::forward : p.operation,
                        .is_double = false,
                        .rank = 1,
                        .lengths = {p.lengths[0]},
                        .batch = static_cast<std::int64_t>(row_length(p)),
                        .is_interleaved = true};
  const Array halfway =
      p.is_real() ? empty(input.device(), {input.size() / 2}, output.dtype) : output;
  execute(columns, input, /*is_scratch=*/false, halfway);
  transform_rows(p, halfway, output);
}

void make_hermitian(const Problem& p, const Array& spectra) {
  const Spacing spacing = p.spectrum();
  const int last = p.rank - 1;
  const auto length = [&](int axis) { return axis < 0 ? 1 : p.lengths[axis]; };
  const auto stride = [&](int axis) { return axis < 0 ? 0 : spacing.strides[axis]; };
  const HalfSpectra half{
      .data = spectra.data,
      .count = p.batch,
      .distance = spacing.distance,
      .planes = length(last - 2),
      .plane_stride = stride(last - 2),
      .rows = length(last - 1),
      .row_stride = stride(last - 1),
      .nyquist_offset = length(last) % 2 ? 0 : length(last) / 2 * stride(last),
  };
  Device& device = spectra.device();
  device.stream().submit({}, spectra.nbytes() / length(last), [&](sycl::queue& queue) {
    SK_ENTRY(device, "fft", sk_make_hermitian)(queue, half, p.is_double);
  });
}

/// The elements of an array without gaps, in the order of memory.
Array flat(const Array& x) { return view(x, {x.size()}, {1}); }

/// Takes real and imaginary parts one by one, since a complex product would turn infinities to NaN.
void scale_into(const Array& target, const Array& source, const Problem& p, double scale) {
  const DType real = p.is_double ? DType::float64 : DType::float32;
  const Array from = reinterpret(flat(source), real), to = reinterpret(flat(target), real);
  const Input operands[] = {from, Scalar{.dtype = DType::float64, .value = scale}};
  apply(Function::multiply, operands, &to);
}

}  // namespace

void execute(Problem problem, const Array& input, bool is_scratch, const Array& output) {
  Device& device = input.device();
  const Backend* backend = libraries::requested<Backend>(device);
  if (!backend && suits_own_kernel(device, problem)) return run_own_kernel(problem, input, output);
  if (!backend) backend = &libraries::preferred<Backend>(device);

  double scale_left = backend->scales ? 1 : std::exchange(problem.scale, 1);
  const std::shared_ptr<Plan> plan = plan_for(device, *backend, problem);
  if (problem.operation != Operation::to_real) {
    plan->run(input, output);
  } else {
    const Array spectra = is_scratch ? input : empty(device, {input.size()}, input.dtype);
    if (!is_scratch) scale_into(spectra, input, problem, std::exchange(scale_left, 1));
    make_hermitian(problem, spectra);
    plan->run(spectra, output);
  }
  if (scale_left != 1) scale_into(output, output, problem, scale_left);
}

}  // namespace sk::fft
