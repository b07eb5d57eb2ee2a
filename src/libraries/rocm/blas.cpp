// rocBLAS. The declarations follow rocblas-types.h, rocblas-auxiliary.h and rocblas-functions.h.
#include "libraries/stream_backend.hpp"
#include "libraries/vendor_library.hpp"

namespace sk::blas {
namespace {

using Handle = struct _rocblas_handle*;
enum class Status : int { success = 0 };
enum class Operation : int { none = 111, transpose = 112 };
enum class DataType : int {
  f16_r = 150,
  f32_r = 151,
  f64_r = 152,
  f32_c = 154,
  f64_c = 155,
  i8_r = 160,
  i32_r = 162
};
enum class Algorithm : int { standard = 0 };
enum class Atomics : int { not_allowed = 0 };

struct {
  Status (*create)(Handle*);
  Status (*destroy)(Handle);
  Status (*set_stream)(Handle, HIPstream);
  Status (*set_atomics_mode)(Handle, Atomics);
  const char* (*status_string)(Status);
  Status (*gemm_batched)(Handle, Operation, Operation, int m, int n, int k, const void* alpha,
                         const void* a, DataType, int lda, std::int64_t stride_a, const void* b,
                         DataType, int ldb, std::int64_t stride_b, const void* beta, const void* c,
                         DataType, int ldc, std::int64_t stride_c, void* d, DataType, int ldd,
                         std::int64_t stride_d, int batch, DataType compute, Algorithm,
                         std::int32_t solution, std::uint32_t flags);
} api;

void check(Status status, const char* call) {
  if (status != Status::success) throw DeviceError(call, ": ", api.status_string(status));
}

Operation operation(bool transpose) { return transpose ? Operation::transpose : Operation::none; }

DataType data_type(DType type) {
  switch (type) {
    case DType::int8:
      return DataType::i8_r;
    case DType::int32:
      return DataType::i32_r;
    case DType::float16:
      return DataType::f16_r;
    case DType::float32:
      return DataType::f32_r;
    case DType::float64:
      return DataType::f64_r;
    case DType::complex64:
      return DataType::f32_c;
    default:
      return DataType::f64_c;
  }
}

struct Rocblas {
  static constexpr auto kBackend = sycl::backend::ext_oneapi_hip;
  using Handle = blas::Handle;

  static void open(const char* path) {
    const VendorLibrary library(path);
    library.bind(api.create, "rocblas_create_handle");
    library.bind(api.destroy, "rocblas_destroy_handle");
    library.bind(api.set_stream, "rocblas_set_stream");
    library.bind(api.set_atomics_mode, "rocblas_set_atomics_mode");
    library.bind(api.status_string, "rocblas_status_to_string");
    library.bind(api.gemm_batched, "rocblas_gemm_strided_batched_ex");
  }

  static Handle create(HIPstream stream) {
    Handle handle;
    check(api.create(&handle), "rocblas_create_handle");
    std::unique_ptr<_rocblas_handle, decltype(api.destroy)> owner(handle, api.destroy);
    check(api.set_stream(handle, stream), "rocblas_set_stream");
    // Otherwise partial sums meet in any order, and a product differs from run to run.
    check(api.set_atomics_mode(handle, Atomics::not_allowed), "rocblas_set_atomics_mode");
    return owner.release();
  }

  // It computes d = alpha * a * b + beta * c, and allows d to be c.
  static void gemm(Handle handle, const ColumnMajor& p, const void* alpha, const void* beta) {
    const DataType in = data_type(p.operand_type), out = data_type(p.result_type);
    check(api.gemm_batched(handle, operation(p.transpose_a), operation(p.transpose_b), p.m, p.n,
                           p.k, alpha, p.a.data, in, p.lda, p.a.batch_stride, p.b.data, in, p.ldb,
                           p.b.batch_stride, beta, p.c.data, out, p.ldc, p.c.batch_stride, p.c.data,
                           out, p.ldc, p.c.batch_stride, p.batch, data_type(compute_type(p)),
                           Algorithm::standard, 0, 0),
          "rocblas_gemm_strided_batched_ex");
  }
};

}  // namespace
}  // namespace sk::blas

const sk::Table* sk_table() { return sk::blas::StreamBackend<sk::blas::Rocblas>::table(); }
