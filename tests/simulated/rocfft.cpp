// A simulated rocFFT. The numbers are those of rocfft.h.
#include <cstdio>

#include "fft.hpp"

namespace {

constexpr int kSuccess = 0, kFailure = 1, kInvalidValue = 2, kInvalidDimensions = 3,
              kInvalidArrayType = 4, kInvalidWorkBuffer = 8;
constexpr int kComplex = 0, kReal = 2, kHermitian = 3;
constexpr int kNotInPlace = 1;
// By type of transform: complex forward and inverse, then real forward and inverse.
constexpr int kInputTypes[] = {kComplex, kComplex, kReal, kHermitian};
constexpr int kOutputTypes[] = {kComplex, kComplex, kHermitian, kReal};

struct Description {
  int input_type, output_type;
  Side input, output;
  double scale = 1;
};

struct Execution {
  void* stream = nullptr;
  void* work = nullptr;
  std::size_t work_bytes = 0;
};

struct DirectedPlan : Plan {
  int sign;
};

int setups = 0;

std::vector<std::int64_t> from_slowest(const std::size_t* values, std::size_t count) {
  return {std::reverse_iterator(values + count), std::reverse_iterator(values)};
}

}  // namespace

extern "C" {

int rocfft_setup() { return ++setups == 1 ? kSuccess : kFailure; }

int rocfft_get_version_string(char* text, std::size_t size) {
  std::snprintf(text, size, "1.0.32.abcdef");
  return kSuccess;
}

int rocfft_plan_description_create(Description** description) {
  *description = new Description;
  return kSuccess;
}

int rocfft_plan_description_destroy(Description* description) {
  delete description;
  return kSuccess;
}

int rocfft_plan_description_set_scale_factor(Description* description, double scale) {
  description->scale = scale;
  return kSuccess;
}

int rocfft_plan_description_set_data_layout(Description* description, int in_type, int out_type,
                                            const std::size_t* in_offsets,
                                            const std::size_t* out_offsets, std::size_t in_rank,
                                            const std::size_t* in_strides, std::size_t in_distance,
                                            std::size_t out_rank, const std::size_t* out_strides,
                                            std::size_t out_distance) {
  if (in_offsets || out_offsets) return kInvalidValue;
  description->input_type = in_type;
  description->output_type = out_type;
  description->input = {in_type == kReal, in_type == kHermitian, from_slowest(in_strides, in_rank),
                        std::int64_t(in_distance)};
  description->output = {out_type == kReal, out_type == kHermitian,
                         from_slowest(out_strides, out_rank), std::int64_t(out_distance)};
  return kSuccess;
}

int rocfft_plan_create(DirectedPlan** plan, int placement, int type, int precision,
                       std::size_t rank, const std::size_t* lengths, std::size_t batch,
                       const Description* d) {
  *plan = new DirectedPlan;
  if (setups == 0 || fails()) return kFailure;
  if (placement != kNotInPlace || precision > 1) return kInvalidValue;
  if (rank < 1 || rank > 3 || d->input.strides.size() != rank || d->output.strides.size() != rank) {
    return kInvalidDimensions;
  }
  if (d->input_type != kInputTypes[type] || d->output_type != kOutputTypes[type]) {
    return kInvalidArrayType;
  }
  (*plan)->sign = type % 2 ? 1 : -1;
  (*plan)->transform = {from_slowest(lengths, rank),
                        std::int64_t(batch),
                        d->input,
                        d->output,
                        precision == 1,
                        d->scale,
                        /*spoils_real_input=*/true};
  return kSuccess;
}

int rocfft_plan_destroy(DirectedPlan* plan) {
  delete plan;
  return kSuccess;
}

int rocfft_plan_get_work_buffer_size(const DirectedPlan* plan, std::size_t* bytes) {
  *bytes = plan->work_bytes();
  return kSuccess;
}

int rocfft_execution_info_create(Execution** execution) {
  *execution = new Execution;
  return kSuccess;
}

int rocfft_execution_info_destroy(Execution* execution) {
  delete execution;
  return kSuccess;
}

int rocfft_execution_info_set_stream(Execution* execution, void* stream) {
  execution->stream = stream;
  return kSuccess;
}

int rocfft_execution_info_set_work_buffer(Execution* execution, void* work, std::size_t bytes) {
  if (!work) return kInvalidWorkBuffer;
  execution->work = work;
  execution->work_bytes = bytes;
  return kSuccess;
}

int rocfft_execute(DirectedPlan* plan, void** inputs, void** outputs, Execution* execution) {
  if (execution->work_bytes < plan->work_bytes()) return kInvalidWorkBuffer;
  const bool queued =
      plan->enqueue(execution->stream, plan->sign, inputs[0], outputs[0], execution->work);
  return queued ? kSuccess : kFailure;
}
}
