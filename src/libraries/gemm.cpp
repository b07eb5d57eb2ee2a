#include "libraries/gemm.hpp"

#include "libraries/loader.hpp"

namespace sk::blas {
namespace {

const Backend& generic(Device& device) { return libraries::generic<Backend>(device); }

// OpenBLAS shares neither a batch nor the depth among cores.
bool generic_is_faster_on_cpu(const Gemm& p) {
  const bool is_many_small = p.batch > 16 && std::max({p.m, p.n, p.k}) <= 64;
  const bool is_long_dot = p.m == 1 && p.n == 1 && p.work() > 1 << 16;
  const bool is_deep = std::min(p.m, p.n) >= 16 && std::max(p.m, p.n) <= 64 && p.k > 1 << 12;
  return p.operand_type == DType::float16 || is_many_small || is_long_dot || is_deep;
}

// A call to a library costs two or three launches, and its tiles are wasted on a few rows.
bool generic_is_faster_on_gpu(const Gemm& p) {
  const double each = p.work() / p.batch;
  const bool is_small = p.work() <= 1 << 22 && p.k <= 1024;
  return is_small || each <= 1024 || each <= 16.0 * std::max({p.m, p.n, p.k});
}

Matrix matrix_of(const Array& x) { return {x.data, x.strides[0], x.strides[1]}; }

}  // namespace

const Backend& choose(Device& device, const Gemm& product) {
  if (product.k == 0) return generic(device);
  if (const Backend* const requested = libraries::requested<Backend>(device)) return *requested;
  const bool is_integral =
      !is_inexact(product.operand_type) && product.result_type == product.operand_type;
  const auto is_faster = device.info().is_cpu ? generic_is_faster_on_cpu : generic_is_faster_on_gpu;
  return is_integral || is_faster(product) ? generic(device)
                                           : libraries::preferred<Backend>(device);
}

void gemm(Device& device, const Gemm& product, const Backend& backend) {
  const bool done = backend.supports(device, product.operand_type, product.result_type) &&
                    backend.gemm(device, product);
  if (!done) generic(device).gemm(device, product);
}

bool has_int8_library(Device& device) {
  const Backend& backend = libraries::chosen<Backend>(device);
  return !backend.is_generic && backend.supports(device, DType::int8, DType::int32);
}

void gemm_int8(const Array& a, const Array& b, const Array& c, bool accumulate) {
  if (c.size() == 0) return;
  const Gemm product{.operand_type = DType::int8,
                     .result_type = DType::int32,
                     .m = a.shape[0],
                     .n = b.shape[0],
                     .k = a.shape[1],
                     .a = matrix_of(a),
                     .b = matrix_of(b).transposed(),
                     .c = matrix_of(c),
                     .beta = accumulate ? kOne : kZero,
                     .uses = uses(a, b, c)};
  gemm(c.device(), product, choose(c.device(), product));
}

}  // namespace sk::blas
