// What we call of cuSOLVER, and of the cuBLAS that it links to. The declarations follow
// cusolverDn.h, cusolver_common.h, cublas_api.h and cuda.h, alike in CUDA 12 and 13.
#pragma once

#include <string>

#include "libraries/lapack.hpp"
#include "libraries/vendor_library.hpp"

struct CUstream_st;
struct CUctx_st;
struct cublasContext;
struct cusolverDnContext;
struct cusolverDnParams;

namespace sk::lapack::cuda {

using Solver = cusolverDnContext*;
using Options = cusolverDnParams*;
using Blas = cublasContext*;
using Int = std::int64_t;
using Bytes = std::size_t;

enum class Status : int { success = 0, out_of_memory = 2 };
enum class BlasStatus : int { success = 0 };
enum class DriverStatus : int { success = 0 };
enum class Type : int { r32f = 0, r64f = 1, c32f = 4, c64f = 5 };
enum class Operation : int { none = 0, transpose = 1 };
enum class Fill : int { lower = 0, upper = 1 };
enum class Diagonal : int { non_unit = 0, unit = 1 };
enum class Side : int { left = 0 };
enum class Job : int { values = 0, vectors = 1 };

/// A routine that takes work space on the device and the host, and the query for their sizes.
template <class... Operands>
struct WithWork {
  Status (*query)(Solver, Options, Operands..., Bytes* on_device, Bytes* on_host);
  Status (*run)(Solver, Options, Operands..., void* on_device, Bytes, void* on_host, Bytes,
                int* info);
};

/// Those that take their types as arguments.
struct Api {
  Status (*create)(Solver*);
  Status (*destroy)(Solver);
  Status (*set_stream)(Solver, CUstream_st*);
  Status (*create_options)(Options*);
  BlasStatus (*create_blas)(Blas*);
  BlasStatus (*destroy_blas)(Blas);
  BlasStatus (*set_blas_stream)(Blas, CUstream_st*);
  const char* (*blas_status_string)(BlasStatus);
  DriverStatus (*current_context)(CUctx_st**);
  DriverStatus (*select_context)(CUctx_st*);

  Status (*getrf_query)(Solver, Options, Int m, Int n, Type, const void* a, Int lda, Type, Bytes*,
                        Bytes*);
  Status (*getrf)(Solver, Options, Int m, Int n, Type, void* a, Int lda, Int* pivots, Type, void*,
                  Bytes, void*, Bytes, int* info);
  // Each array is a type, an address and, for a matrix, its leading dimension.
  WithWork<Fill, Int, Type, void*, Int, Type> potrf;
  WithWork<Int, Int, Type, void*, Int, Type, void*, Type> geqrf;
  WithWork<Job, Fill, Int, Type, void*, Int, Type, void*, Type> heevd;
  WithWork<signed char, signed char, Int, Int, Type, void*, Int, Type, void*, Type, void*, Int,
           Type, void*, Int, Type>
      gesvd;

  // Null before CUDA 12.6.2.
  WithWork<Job, Job, Int, Type, void*, Int, Type, void*, Type, void*, Int, Type, void*, Int, Type>
      geev;
  Status (*heev_batched_query)(Solver, Options, Job, Fill, Int n, Type, const void* a, Int lda,
                               Type, const void* w, Type, Bytes*, Bytes*, Int batch);
  Status (*heev_batched)(Solver, Options, Job, Fill, Int n, Type, void* a, Int lda, Type, void* w,
                         Type, void*, Bytes, void*, Bytes, int* info, Int batch);

  void bind_all(const VendorLibrary& library, const VendorLibrary& driver) {
    library.bind(create, "cusolverDnCreate");
    library.bind(destroy, "cusolverDnDestroy");
    library.bind(set_stream, "cusolverDnSetStream");
    library.bind(create_options, "cusolverDnCreateParams");
    library.bind(create_blas, "cublasCreate_v2");
    library.bind(destroy_blas, "cublasDestroy_v2");
    library.bind(set_blas_stream, "cublasSetStream_v2");
    library.bind(blas_status_string, "cublasGetStatusString");
    driver.bind(current_context, "cuCtxGetCurrent");
    driver.bind(select_context, "cuCtxSetCurrent");
    library.bind(getrf_query, "cusolverDnXgetrf_bufferSize");
    library.bind(getrf, "cusolverDnXgetrf");
    library.bind(potrf.query, "cusolverDnXpotrf_bufferSize");
    library.bind(potrf.run, "cusolverDnXpotrf");
    library.bind(geqrf.query, "cusolverDnXgeqrf_bufferSize");
    library.bind(geqrf.run, "cusolverDnXgeqrf");
    library.bind(heevd.query, "cusolverDnXsyevd_bufferSize");
    library.bind(heevd.run, "cusolverDnXsyevd");
    library.bind(gesvd.query, "cusolverDnXgesvd_bufferSize");
    library.bind(gesvd.run, "cusolverDnXgesvd");
    if (library.has("cusolverDnXgeev")) {
      library.bind(geev.query, "cusolverDnXgeev_bufferSize");
      library.bind(geev.run, "cusolverDnXgeev");
    }
    if (library.has("cusolverDnXsyevBatched")) {
      library.bind(heev_batched_query, "cusolverDnXsyevBatched_bufferSize");
      library.bind(heev_batched, "cusolverDnXsyevBatched");
    }
  }
};

/// Those with a name for each type.
template <class T>
struct Routines {
  Status (*ungqr_query)(Solver, int m, int n, int k, const T* a, int lda, const T* tau, int* lwork);
  Status (*ungqr)(Solver, int m, int n, int k, T* a, int lda, const T* tau, T* work, int lwork,
                  int* info);
  Status (*potrf_batched)(Solver, Fill, int n, T** a, int lda, int* info, int batch);
  BlasStatus (*getrf_batched)(Blas, int n, T* const* a, int lda, int* pivots, int* info, int batch);
  BlasStatus (*geqrf_batched)(Blas, int m, int n, T* const* a, int lda, T* const* tau,
                              int* host_info, int batch);
  BlasStatus (*trsm)(Blas, Side, Fill, Operation, Diagonal, int n, int k, const T* alpha,
                     const T* a, int lda, T* b, int ldb);
  BlasStatus (*trsm_batched)(Blas, Side, Fill, Operation, Diagonal, int n, int k, const T* alpha,
                             const T* const* a, int lda, T* const* b, int ldb, int batch);

  void bind_all(const VendorLibrary& library) {
    const auto bind = [&](auto& routine, const char* prefix, const char* name) {
      library.bind(routine, concat(prefix, char(kLetter<T> - 'a' + 'A'), name).c_str());
    };
    bind(ungqr_query, "cusolverDn", kIsReal<T> ? "orgqr_bufferSize" : "ungqr_bufferSize");
    bind(ungqr, "cusolverDn", kIsReal<T> ? "orgqr" : "ungqr");
    bind(potrf_batched, "cusolverDn", "potrfBatched");
    bind(getrf_batched, "cublas", "getrfBatched");
    bind(geqrf_batched, "cublas", "geqrfBatched");
    bind(trsm, "cublas", "trsm_v2");
    bind(trsm_batched, "cublas", "trsmBatched");
  }
};

}  // namespace sk::lapack::cuda
