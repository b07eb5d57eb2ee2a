// A simulated rocBLAS. The numbers are those of rocblas-types.h. MAJOR is 4 or 5.
#include <cstdio>

#include "blas.hpp"

namespace {

constexpr int kSuccess = 0, kInternalError = 6, kInvalidValue = 11;
constexpr int kNone = 111, kTranspose = 112;

Type type_of(int data_type) {
  switch (data_type) {
    case 150:
      return Type::f16;
    case 151:
      return Type::f32;
    case 152:
      return Type::f64;
    case 154:
      return Type::c32;
    case 155:
      return Type::c64;
    case 160:
      return Type::i8;
    case 162:
      return Type::i32;
    default:
      return Type::unknown;
  }
}

bool is_operation(int value) { return value == kNone || value == kTranspose; }

}  // namespace

extern "C" {

int rocblas_create_handle(Handle** handle) {
  if (simulated_blas_broken) return kInternalError;
  ++simulated_blas_handles;
  *handle = new Handle;
  return kSuccess;
}

int rocblas_destroy_handle(Handle* handle) {
  delete handle;
  return kSuccess;
}

int rocblas_set_stream(Handle* handle, void* stream) {
  handle->stream = stream;
  return kSuccess;
}

int rocblas_set_atomics_mode(Handle* handle, int mode) {
  handle->allows_atomics = mode != 0;
  return kSuccess;
}

int rocblas_get_version_string(char* text, std::size_t size) {
  std::snprintf(text, size, "%d.1.2.abcdef", MAJOR);
  return kSuccess;
}

const char* rocblas_status_to_string(int) { return "the simulated library failed"; }

int rocblas_gemm_strided_batched_ex(Handle* handle, int transa, int transb, int m, int n, int k,
                                    const void* alpha, const void* a, int a_type, int lda,
                                    std::int64_t stride_a, const void* b, int b_type, int ldb,
                                    std::int64_t stride_b, const void* beta, const void* c,
                                    int c_type, int ldc, std::int64_t stride_c, void* d, int d_type,
                                    int ldd, std::int64_t stride_d, int batch, int compute_type,
                                    int algorithm, std::int32_t solution, std::uint32_t flags) {
  if (simulated_blas_broken) return kInternalError;
  const bool in_place = c == d && c_type == d_type && ldc == ldd && stride_c == stride_d;
  if (!is_operation(transa) || !is_operation(transb) || !in_place || algorithm || solution ||
      flags || handle->allows_atomics) {
    return kInvalidValue;
  }
  const Product product{m,
                        n,
                        k,
                        batch,
                        {a, type_of(a_type), transa == kTranspose, lda, stride_a},
                        {b, type_of(b_type), transb == kTranspose, ldb, stride_b},
                        {d, type_of(d_type), false, ldd, stride_d},
                        type_of(compute_type)};
  return product.enqueue(*handle, alpha, beta) ? kSuccess : kInvalidValue;
}
}
