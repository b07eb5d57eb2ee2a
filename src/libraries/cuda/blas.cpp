// cuBLAS. The declarations follow cublas_api.h and library_types.h, alike in CUDA 12 and 13.
#include <cstdlib>
#include <string_view>

#include "libraries/stream_backend.hpp"
#include "libraries/vendor_library.hpp"

namespace sk::blas {
namespace {

using Handle = struct cublasContext*;
enum class Status : int { success = 0 };
enum class Operation : int { none = 0, transpose = 1 };
enum class DataType : int { r32f = 0, r64f = 1, r16f = 2, r8i = 3, c32f = 4, c64f = 5, r32i = 10 };
// The types that allow TF32 have other numbers.
enum class ComputeType : int { f32 = 68, f32_pedantic = 69, f64 = 70, f64_pedantic = 71, i32 = 72 };
enum class Math : int { disallow_reduced_precision_reduction = 16 };
enum class Algorithm : int { standard = -1 };

struct {
  Status (*create)(Handle*);
  Status (*destroy)(Handle);
  Status (*set_stream)(Handle, CUstream);
  Status (*set_math_mode)(Handle, Math);
  const char* (*status_string)(Status);
  Status (*gemm)(Handle, Operation, Operation, int m, int n, int k, const void* alpha,
                 const void* a, DataType, int lda, const void* b, DataType, int ldb,
                 const void* beta, void* c, DataType, int ldc, ComputeType, Algorithm);
  Status (*gemm_batched)(Handle, Operation, Operation, int m, int n, int k, const void* alpha,
                         const void* a, DataType, int lda, long long stride_a, const void* b,
                         DataType, int ldb, long long stride_b, const void* beta, void* c, DataType,
                         int ldc, long long stride_c, int batch, ComputeType, Algorithm);
} api;

void check(Status status, const char* call) {
  if (status != Status::success) throw DeviceError(call, ": ", api.status_string(status));
}

Operation operation(bool transpose) { return transpose ? Operation::transpose : Operation::none; }

DataType data_type(DType type) {
  switch (type) {
    case DType::int8:
      return DataType::r8i;
    case DType::int32:
      return DataType::r32i;
    case DType::float16:
      return DataType::r16f;
    case DType::float32:
      return DataType::r32f;
    case DType::float64:
      return DataType::r64f;
    case DType::complex64:
      return DataType::c32f;
    default:
      return DataType::c64f;
  }
}

bool is_switched_on(const char* variable) {
  const char* const value = std::getenv(variable);
  return value && std::string_view(value) != "0";
}

/// Variables that were set for another library lower the precision of all but the pedantic types.
/// Those are slower, so they serve only then.
ComputeType precision(DType type) {
  static const bool lowers_f32 =
      is_switched_on("NVIDIA_TF32_OVERRIDE") || is_switched_on("CUBLAS_EMULATE_SINGLE_PRECISION");
  static const bool lowers_f64 = is_switched_on("CUBLAS_EMULATE_DOUBLE_PRECISION");
  if (type == DType::int32) return ComputeType::i32;
  if (needs_float64(type)) return lowers_f64 ? ComputeType::f64_pedantic : ComputeType::f64;
  return lowers_f32 && type != DType::float16 ? ComputeType::f32_pedantic : ComputeType::f32;
}

struct Cublas {
  static constexpr auto kBackend = sycl::backend::ext_oneapi_cuda;
  using Handle = blas::Handle;

  static void open(const char* path) {
    const VendorLibrary library(path);
    library.bind(api.create, "cublasCreate_v2");
    library.bind(api.destroy, "cublasDestroy_v2");
    library.bind(api.set_stream, "cublasSetStream_v2");
    library.bind(api.set_math_mode, "cublasSetMathMode");
    library.bind(api.status_string, "cublasGetStatusString");
    library.bind(api.gemm, "cublasGemmEx");
    library.bind(api.gemm_batched, "cublasGemmStridedBatchedEx");
  }

  static Handle create(CUstream stream) {
    Handle handle;
    check(api.create(&handle), "cublasCreate");
    std::unique_ptr<cublasContext, decltype(api.destroy)> owner(handle, api.destroy);
    check(api.set_stream(handle, stream), "cublasSetStream");
    // Otherwise a long float16 product may add its partial sums in float16.
    check(api.set_math_mode(handle, Math::disallow_reduced_precision_reduction),
          "cublasSetMathMode");
    return owner.release();
  }

  static void gemm(Handle handle, const ColumnMajor& p, const void* alpha, const void* beta) {
    const Operation op_a = operation(p.transpose_a), op_b = operation(p.transpose_b);
    const DataType in = data_type(p.operand_type), out = data_type(p.result_type);
    const ComputeType compute = precision(p.result_type);
    if (p.batch == 1) {
      check(api.gemm(handle, op_a, op_b, p.m, p.n, p.k, alpha, p.a.data, in, p.lda, p.b.data, in,
                     p.ldb, beta, p.c.data, out, p.ldc, compute, Algorithm::standard),
            "cublasGemmEx");
    } else {
      check(
          api.gemm_batched(handle, op_a, op_b, p.m, p.n, p.k, alpha, p.a.data, in, p.lda,
                           p.a.batch_stride, p.b.data, in, p.ldb, p.b.batch_stride, beta, p.c.data,
                           out, p.ldc, p.c.batch_stride, p.batch, compute, Algorithm::standard),
          "cublasGemmStridedBatchedEx");
    }
  }
};

}  // namespace
}  // namespace sk::blas

const sk::Table* sk_table() { return sk::blas::StreamBackend<sk::blas::Cublas>::table(); }
