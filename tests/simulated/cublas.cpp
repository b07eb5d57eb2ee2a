// A simulated cuBLAS. The numbers are those of cublas_api.h and library_types.h. MAJOR is 12 or 13.
#include "blas.hpp"

namespace {

constexpr int kSuccess = 0, kNotInitialized = 1, kInvalidValue = 7, kExecutionFailed = 13,
              kNotSupported = 15;

Type type_of(int data_type) {
  switch (data_type) {
    case 0:
      return Type::f32;
    case 1:
      return Type::f64;
    case 2:
      return Type::f16;
    case 3:
      return Type::i8;
    case 4:
      return Type::c32;
    case 5:
      return Type::c64;
    case 10:
      return Type::i32;
    default:
      return Type::unknown;
  }
}

Type compute_type_of(int compute_type, Type result) {
  if (compute_type == 68 || compute_type == 69) return result == Type::c32 ? Type::c32 : Type::f32;
  if (compute_type == 70 || compute_type == 71) return result == Type::c64 ? Type::c64 : Type::f64;
  return compute_type == 72 ? Type::i32 : Type::unknown;
}

}  // namespace

extern "C" {

int cuDriverGetVersion(int* version);

int cublasGetProperty(int which, int* value) {
  *value = which == 0 ? MAJOR : which;
  return kSuccess;
}

int cublasCreate_v2(Handle** handle) {
  if (simulated_blas_broken) return kNotInitialized;
  int driver = 0;
  cuDriverGetVersion(&driver);
  if (driver / 1000 < MAJOR) return kNotInitialized;
  ++simulated_blas_handles;
  *handle = new Handle;
  return kSuccess;
}

int cublasDestroy_v2(Handle* handle) {
  delete handle;
  return kSuccess;
}

int cublasSetStream_v2(Handle* handle, void* stream) {
  handle->stream = stream;
  return kSuccess;
}

int cublasSetMathMode(Handle* handle, int mode) {
  handle->reduces_in_full_precision = mode == 16;
  return kSuccess;
}

const char* cublasGetStatusString(int) { return "the simulated library failed"; }

int cublasGemmStridedBatchedEx(Handle* handle, int transa, int transb, int m, int n, int k,
                               const void* alpha, const void* a, int a_type, int lda,
                               long long stride_a, const void* b, int b_type, int ldb,
                               long long stride_b, const void* beta, void* c, int c_type, int ldc,
                               long long stride_c, int batch, int compute_type, int algorithm) {
  if (simulated_blas_broken) return kExecutionFailed;
  if ((transa | transb) & ~1 || algorithm != -1 || !handle->reduces_in_full_precision)
    return kInvalidValue;
  const auto addresses = reinterpret_cast<std::intptr_t>(a) | reinterpret_cast<std::intptr_t>(b);
  if (type_of(a_type) == Type::i8 && (addresses | lda | ldb) % 4 != 0) return kNotSupported;
  simulated_blas_compute_type = compute_type;
  const Product product{m,
                        n,
                        k,
                        batch,
                        {a, type_of(a_type), transa == 1, lda, stride_a},
                        {b, type_of(b_type), transb == 1, ldb, stride_b},
                        {c, type_of(c_type), false, ldc, stride_c},
                        compute_type_of(compute_type, type_of(c_type))};
  return product.enqueue(*handle, alpha, beta) ? kSuccess : kInvalidValue;
}

int cublasGemmEx(Handle* handle, int transa, int transb, int m, int n, int k, const void* alpha,
                 const void* a, int a_type, int lda, const void* b, int b_type, int ldb,
                 const void* beta, void* c, int c_type, int ldc, int compute_type, int algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, a_type, lda, 0, b,
                                    b_type, ldb, 0, beta, c, c_type, ldc, 0, 1, compute_type,
                                    algorithm);
}
}
