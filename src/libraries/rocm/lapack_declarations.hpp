// What we call of rocSOLVER, and of the rocBLAS and HIP runtime that it links to. The declarations
// follow rocsolver-functions.h, rocsolver-extra-types.h, rocblas.h and hip_runtime_api.h.
#pragma once

#include "libraries/lapack.hpp"
#include "libraries/vendor_library.hpp"

struct ihipStream_t;
struct _rocblas_handle;

namespace sk::lapack::rocm {

using Blas = _rocblas_handle*;
using Stride = std::int64_t;

enum class Status : int {
  success = 0,
  out_of_memory = 5,
  degraded = 7,
  size_increased = 9,
  size_unchanged = 10
};
enum class RuntimeStatus : int { success = 0 };
enum class Atomics : int { not_allowed = 0 };
enum class Operation : int { none = 111, transpose = 112 };
enum class Fill : int { upper = 121, lower = 122 };
enum class Diagonal : int { non_unit = 131, unit = 132 };
enum class Side : int { left = 141 };
enum class SingularVectors : int { all = 191, thin = 192, none = 194 };
enum class WorkMode : int { out_of_place = 201 };
enum class Eigenvectors : int { original = 211, none = 213 };

struct Api {
  Status (*create)(Blas*);
  Status (*destroy)(Blas);
  Status (*set_stream)(Blas, ihipStream_t*);
  Status (*set_atomics_mode)(Blas, Atomics);
  Status (*start_query)(Blas);
  Status (*stop_query)(Blas, std::size_t* bytes);
  Status (*set_workspace)(Blas, void* address, std::size_t bytes);
  const char* (*status_string)(Status);
  RuntimeStatus (*current_device)(int*);
  RuntimeStatus (*select_device)(int);

  void bind_all(const VendorLibrary& library) {
    library.bind(create, "rocblas_create_handle");
    library.bind(destroy, "rocblas_destroy_handle");
    library.bind(set_stream, "rocblas_set_stream");
    library.bind(set_atomics_mode, "rocblas_set_atomics_mode");
    library.bind(start_query, "rocblas_start_device_memory_size_query");
    library.bind(stop_query, "rocblas_stop_device_memory_size_query");
    library.bind(set_workspace, "rocblas_set_workspace");
    library.bind(status_string, "rocblas_status_to_string");
    library.bind(current_device, "hipGetDevice");
    library.bind(select_device, "hipSetDevice");
  }
};

template <class T>
struct Routines {
  using Real = RealOf<T>;

  Status (*getrf)(Blas, int m, int n, T* a, int lda, Stride, int* pivots, Stride, int* info,
                  int batch);
  Status (*getrs)(Blas, Operation, int n, int k, T* a, int lda, Stride, const int* pivots, Stride,
                  T* b, int ldb, Stride, int batch);
  Status (*potrf)(Blas, Fill, int n, T* a, int lda, Stride, int* info, int batch);
  Status (*trsm)(Blas, Side, Fill, Operation, Diagonal, int n, int k, const T* alpha, const T* a,
                 int lda, Stride, T* b, int ldb, Stride, int batch);
  Status (*geqrf)(Blas, int m, int n, T* a, int lda, Stride, T* tau, Stride, int batch);
  /// It has no form for batches.
  Status (*ungqr)(Blas, int m, int n, int k, T* a, int lda, T* tau);
  Status (*heevd)(Blas, Eigenvectors, Fill, int n, T* a, int lda, Stride, Real* w, Stride,
                  Real* off_diagonal, Stride, int* info, int batch);
  Status (*gesvd)(Blas, SingularVectors left, SingularVectors right, int m, int n, T* a, int lda,
                  Stride, Real* s, Stride, T* u, int ldu, Stride, T* vh, int ldvh, Stride,
                  Real* off_diagonal, Stride, WorkMode, int* info, int batch);

  void bind_all(const VendorLibrary& library) {
    const auto bind = [&](auto& routine, const char* prefix, const char* name) {
      library.bind(routine, concat(prefix, kLetter<T>, name).c_str());
    };
    bind(getrf, "rocsolver_", "getrf_strided_batched");
    bind(getrs, "rocsolver_", "getrs_strided_batched");
    bind(potrf, "rocsolver_", "potrf_strided_batched");
    bind(trsm, "rocblas_", "trsm_strided_batched");
    bind(geqrf, "rocsolver_", "geqrf_strided_batched");
    bind(ungqr, "rocsolver_", kIsReal<T> ? "orgqr" : "ungqr");
    bind(heevd, "rocsolver_", kIsReal<T> ? "syevd_strided_batched" : "heevd_strided_batched");
    bind(gesvd, "rocsolver_", "gesvd_strided_batched");
  }
};

}  // namespace sk::lapack::rocm
