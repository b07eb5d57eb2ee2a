// A simulated rocSOLVER, with what it takes from rocBLAS for triangular systems and work space.
// It checks what the real one checks or relies on, and computes with NumPy's OpenBLAS when its
// stream runs. The numbers are those of rocblas-types.h and rocsolver-extra-types.h.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "blas.hpp"

extern "C" {
int simulated_solver_calls = 0;
/// A routine sets it to 2 on finding 1, and then blocks its caller until it is 0.
volatile int simulated_solver_gate = 0;
}

namespace {

using Int = std::int64_t;
constexpr int kSuccess = 0, kInvalidPointer = 3, kInvalidSize = 4, kMemoryError = 5,
              kInternalError = 6, kQueryMismatch = 8, kSizeIncreased = 9, kInvalidValue = 11;
constexpr int kLeft = 141, kOutOfPlace = 201, kInPlace = 202;

/// LAPACK's letter for one of rocBLAS's constants, if it is among those allowed. Otherwise zero.
char letter(int value, int first, const std::string& letters) {
  return value >= first && value < first + int(letters.size()) ? letters[value - first] : 0;
}
char operation(int value) { return letter(value, 111, "NTC"); }
char fill(int value) { return letter(value, 121, "UL"); }

/// Calls LAPACKE on matrices that are packed by columns, and returns its status.
template <class T>
int lapack(const char* real_name, const char* complex_name, auto... arguments) {
  constexpr bool kReal = std::is_floating_point_v<T>;
  constexpr char kType = kReal ? "sd"[sizeof(T) / 8] : "cz"[sizeof(T) / 16];
  static void* const openblas = dlopen(OPENBLAS, RTLD_LAZY);
  const auto name = std::string("scipy_LAPACKE_") + kType + (kReal ? real_name : complex_name);
  using Function = Int(
      int,
      std::conditional_t<std::is_same_v<decltype(arguments), int>, Int, decltype(arguments)>...);
  return reinterpret_cast<Function*>(dlsym(openblas, (name + "64_").c_str()))(102, arguments...);
}

struct Workspace {
  bool is_queried = false;
  void* address = nullptr;
  std::size_t bytes = 0;
};
std::map<Handle*, Workspace> workspaces;

/// Answers a query, or else queues `compute(index)` for each matrix.
int run(Handle* handle, bool is_valid, int side, int batch, std::vector<const void*> arrays,
        std::function<void(Int)> compute) {
  if (simulated_blas_broken) return kInternalError;
  if (!is_valid || handle->allows_atomics) return kInvalidValue;
  if (batch > 65535) return kInvalidSize;
  Workspace& workspace = workspaces[handle];
  const std::size_t needed = 1000 * side + 8 * batch;
  if (workspace.is_queried) return workspace.bytes = needed, kSizeIncreased;
  if (!workspace.address || workspace.bytes < needed) return kMemoryError;
  arrays.push_back(std::exchange(workspace.address, nullptr));  // The caller may free it next.
  for (const void* array : arrays) {
    if (simulated_pointer_device(array) != handle->device) return kInvalidPointer;
  }
  if (simulated_current_device() != handle->device) return kInternalError;
  if (simulated_solver_gate == 1) simulated_solver_gate = 2;
  while (simulated_solver_gate) usleep(1000);
  ++simulated_solver_calls;
  using Job = std::function<void()>;
  Job* const job = new Job([=] {
    for (Int i = 0; i < batch; ++i) compute(i);
  });
  const auto run_job = [](void* job) { (*std::unique_ptr<Job>(static_cast<Job*>(job)))(); };
  return simulated_enqueue(handle->stream, run_job, job) ? kInternalError : kSuccess;
}

}  // namespace

#define SIMULATE(t, T, Real, ungqr, heevd)                                                         \
  int rocsolver_##t##getrf_strided_batched(Handle* handle, int m, int n, T* a, int lda,            \
                                           Int a_stride, int* pivots, Int pivot_stride, int* info, \
                                           int batch) {                                            \
    return run(handle, lda >= m, m, batch, {a, pivots, info}, [=](Int i) {                         \
      std::vector<Int> wide(std::min(m, n));                                                       \
      info[i] = lapack<T>("getrf", "getrf", m, n, a + i * a_stride, lda, wide.data());             \
      std::ranges::copy(wide, pivots + i * pivot_stride);                                          \
    });                                                                                            \
  }                                                                                                \
  int rocsolver_##t##getrs_strided_batched(Handle* handle, int trans, int n, int k, T* a, int lda, \
                                           Int a_stride, const int* pivots, Int pivot_stride,      \
                                           T* b, int ldb, Int b_stride, int batch) {               \
    return run(                                                                                    \
        handle, operation(trans) && lda >= n && ldb >= n, n, batch, {a, pivots, b}, [=](Int i) {   \
          const std::vector<Int> wide(pivots + i * pivot_stride, pivots + i * pivot_stride + n);   \
          lapack<T>("getrs", "getrs", operation(trans), n, k, a + i * a_stride, lda, wide.data(),  \
                    b + i * b_stride, ldb);                                                        \
        });                                                                                        \
  }                                                                                                \
  int rocsolver_##t##potrf_strided_batched(Handle* handle, int uplo, int n, T* a, int lda,         \
                                           Int a_stride, int* info, int batch) {                   \
    return run(handle, fill(uplo) && lda >= n, n, batch, {a, info}, [=](Int i) {                   \
      info[i] = lapack<T>("potrf", "potrf", fill(uplo), n, a + i * a_stride, lda);                 \
    });                                                                                            \
  }                                                                                                \
  int rocblas_##t##trsm_strided_batched(Handle* handle, int side, int uplo, int trans, int diag,   \
                                        int n, int k, const T* alpha, const T* a, int lda,         \
                                        Int a_stride, T* b, int ldb, Int b_stride, int batch) {    \
    const char diagonal = letter(diag, 131, "NU");                                                 \
    const bool is_valid = side == kLeft && fill(uplo) && operation(trans) && diagonal &&           \
                          *alpha == T(1) && lda >= n && ldb >= n;                                  \
    return run(handle, is_valid, n, batch, {a, b}, [=](Int i) {                                    \
      lapack<T>("trtrs", "trtrs", fill(uplo), operation(trans), diagonal, n, k, a + i * a_stride,  \
                lda, b + i * b_stride, ldb);                                                       \
    });                                                                                            \
  }                                                                                                \
  int rocsolver_##t##geqrf_strided_batched(Handle* handle, int m, int n, T* a, int lda,            \
                                           Int a_stride, T* tau, Int tau_stride, int batch) {      \
    return run(handle, lda >= m, n, batch, {a, tau}, [=](Int i) {                                  \
      lapack<T>("geqrf", "geqrf", m, n, a + i * a_stride, lda, tau + i * tau_stride);              \
    });                                                                                            \
  }                                                                                                \
  int rocsolver_##t##ungqr(Handle* handle, int m, int n, int k, T* a, int lda, T* tau) {           \
    return run(handle, k <= n && n <= m && m <= lda, n, 1, {a, tau},                               \
               [=](Int) { lapack<T>("orgqr", "ungqr", m, n, k, a, lda, tau); });                   \
  }                                                                                                \
  int rocsolver_##t##heevd##_strided_batched(Handle* handle, int evect, int uplo, int n, T* a,     \
                                             int lda, Int a_stride, Real* w, Int w_stride,         \
                                             Real* e, Int e_stride, int* info, int batch) {        \
    const char job = evect == 211 ? 'V' : evect == 213 ? 'N' : 0;                                  \
    return run(handle, job && fill(uplo) && lda >= n, n, batch, {a, w, e, info}, [=](Int i) {      \
      info[i] = lapack<T>("syevd", "heevd", job, fill(uplo), n, a + i * a_stride, lda,             \
                          w + i * w_stride);                                                       \
      std::fill_n(e + i * e_stride, n, 0);                                                         \
    });                                                                                            \
  }                                                                                                \
  int rocsolver_##t##gesvd_strided_batched(                                                        \
      Handle* handle, int left, int right, int m, int n, T* a, int lda, Int a_stride, Real* s,     \
      Int s_stride, T* u, int ldu, Int u_stride, T* v, int ldv, Int v_stride, Real* e,             \
      Int e_stride, int mode, int* info, int batch) {                                              \
    const char u_job = letter(left, 191, "ASON"), v_job = letter(right, 191, "ASON");              \
    const bool is_valid = u_job && v_job && lda >= m && (mode == kOutOfPlace || mode == kInPlace); \
    return run(handle, is_valid, n, batch,                                                         \
               {a, s, e, info, u_job == 'N' ? a : u, v_job == 'N' ? a : v}, [=](Int i) {           \
                 info[i] = lapack<T>("gesvd", "gesvd", u_job, v_job, m, n, a + i * a_stride, lda,  \
                                     s + i * s_stride, u + i * u_stride, ldu, v + i * v_stride,    \
                                     ldv, e + i * e_stride);                                       \
               });                                                                                 \
  }

extern "C" {

SIMULATE(s, float, float, orgqr, syevd)
SIMULATE(d, double, double, orgqr, syevd)
SIMULATE(c, std::complex<float>, float, ungqr, heevd)
SIMULATE(z, std::complex<double>, double, ungqr, heevd)

int rocblas_start_device_memory_size_query(Handle* handle) {
  return std::exchange(workspaces[handle].is_queried, true) ? kQueryMismatch : kSuccess;
}

int rocblas_stop_device_memory_size_query(Handle* handle, std::size_t* bytes) {
  const Workspace workspace = std::exchange(workspaces[handle], {});
  *bytes = workspace.bytes;
  return workspace.is_queried ? kSuccess : kQueryMismatch;
}

int rocblas_set_workspace(Handle* handle, void* address, std::size_t bytes) {
  workspaces[handle] = {false, address, bytes};
  return kSuccess;
}

int rocsolver_get_version_string(char* text, std::size_t size) {
  std::snprintf(text, size, "3.30.0.abcdef");
  return kSuccess;
}
}
