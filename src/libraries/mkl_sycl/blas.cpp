// oneMKL's SYCL interface, which is both "mklcpu" and "mklgpu".
#include <map>
#include <mutex>
#include <vector>

#include "core/array.hpp"
#include "core/blocking.hpp"
#include "core/transfer.hpp"
#include "libraries/column_major.hpp"
#include "libraries/mkl_sycl/declarations.hpp"

namespace sk::blas {
namespace {

namespace mkl = oneapi::mkl;

mkl::transpose operation(bool transpose) {
  return transpose ? mkl::transpose::trans : mkl::transpose::nontrans;
}

template <class T>
T value_of(const Coefficient& x) {
  if constexpr (std::is_floating_point_v<T>) {
    return x.inexact.real();
  } else {
    return T(x.inexact);
  }
}

template <class In, class Out = In, class Scale = Out>
void multiply(sycl::queue& queue, const ColumnMajor& p) {
  // Left unset, an environment variable could choose TF32 or bfloat16.
  constexpr auto kMode = mkl::blas::compute_mode::standard;
  const auto op_a = operation(p.transpose_a), op_b = operation(p.transpose_b);
  const mkl::value_or_pointer<Scale> alpha{value_of<Scale>(p.alpha)}, beta{value_of<Scale>(p.beta)};
  const auto a = static_cast<const In*>(p.a.data), b = static_cast<const In*>(p.b.data);
  const auto c = static_cast<Out*>(p.c.data);
  if (p.batch == 1) {
    mkl::blas::column_major::gemm(queue, op_a, op_b, p.m, p.n, p.k, alpha, a, p.lda, b, p.ldb, beta,
                                  c, p.ldc, kMode);
  } else {
    mkl::blas::column_major::gemm_batch(queue, op_a, op_b, p.m, p.n, p.k, alpha, a, p.lda,
                                        p.a.batch_stride, b, p.ldb, p.b.batch_stride, beta, c,
                                        p.ldc, p.c.batch_stride, p.batch, kMode);
  }
}

void multiply(sycl::queue& queue, const ColumnMajor& p) {
  switch (p.operand_type) {
    case DType::int8:
      return multiply<std::int8_t, std::int32_t, float>(queue, p);
    case DType::float16:
      return multiply<sycl::half, float>(queue, p);
    case DType::float32:
      return multiply<float>(queue, p);
    case DType::float64:
      return multiply<double>(queue, p);
    case DType::complex64:
      return multiply<std::complex<float>>(queue, p);
    default:
      return multiply<std::complex<double>>(queue, p);
  }
}

bool gemm(Device& device, const Gemm& product) {
  const std::optional<ColumnMajor> p = ColumnMajor::of(product);
  // The int8 product would scale its sums as floats.
  if (!p || (p->operand_type == DType::int8 && p->beta != kZero)) return false;
  try {
    device.stream().submit(p->uses, p->cost(),
                           [&](sycl::queue& queue) { blocking([&] { multiply(queue, *p); }); });
  } catch (const mkl::exception& error) {
    throw DeviceError("oneMKL failed on ", device.id(), ": ", error.what());
  }
  return true;
}

// oneMKL does not promise exact int8 products. These sums pass 2^24, where a float rounds, and
// each pair of their terms passes 2^15 once an operand is shifted to unsigned.
bool probe_int8(Device& device) {
  constexpr std::int64_t kSide = 64, kDepth = 4097;
  const Array factor = empty(device, {kSide, kDepth}, DType::int8);
  const Array result = empty(device, {kSide, kSide}, DType::int32);
  upload(std::vector<std::int8_t>(factor.size(), 127).data(), factor);
  const Matrix rows{factor.data, kDepth, 1};
  gemm(device, {DType::int8,
                DType::int32,
                kSide,
                kSide,
                kDepth,
                1,
                rows,
                rows.transposed(),
                {result.data, kSide, 1}});
  std::vector<std::int32_t> sums(result.size());
  download(result, sums.data());
  return std::ranges::count(sums, 127 * 127 * kDepth) == result.size();
}

bool has_exact_int8(Device& device) {
  static std::mutex mutex;
  static auto& known = *new std::map<Device*, bool>;
  std::unique_lock lock(mutex);
  if (known.contains(&device)) return known[&device];
  lock.unlock();  // the probe waits, and other threads must not wait for it holding the GIL
  const bool exact = probe_int8(device);
  lock.lock();
  return known[&device] = exact;
}

bool supports(Device& device, DType operand_type, DType result_type) {
  if (operand_type == DType::int8) return result_type == DType::int32 && has_exact_int8(device);
  // With a float16 result it may sum in float16.
  if (operand_type == DType::float16) return result_type == DType::float32;
  return is_inexact(operand_type);
}

constexpr Backend kTable{{}, /*is_generic=*/false, supports, gemm};

}  // namespace
}  // namespace sk::blas

const sk::Table* sk_table() { return &sk::blas::kTable; }
