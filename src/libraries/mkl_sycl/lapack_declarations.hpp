// What we call of libmkl_sycl_lapack.so.5. The names are those of oneapi/mkl/lapack.hpp, so the
// loader refuses a signature that differs.
#pragma once

#include "libraries/mkl_sycl/declarations.hpp"

namespace oneapi::mkl {

/// Only ever caught, by reference.
class computation_error : public exception {};

enum class uplo : char { upper = 0, lower = 1 };
enum class diag : char { nonunit = 0, unit = 1 };
enum class job : char { novec = 0, vec = 1 };
enum class jobsvd : char { novec = 0, vectors = 1, somevec = 3 };

namespace lapack {

using Int = std::int64_t;
using Events = std::vector<sycl::event>;

// The second parameter is part of the symbols.
#define SK_DECLARE_QUERY(name, ...)   \
  template <class T, void* = nullptr> \
  Int name##_scratchpad_size(sycl::queue&, __VA_ARGS__)

SK_DECLARE_QUERY(getrf, Int m, Int n, Int lda);
SK_DECLARE_QUERY(getrs, transpose, Int n, Int k, Int lda, Int ldb);
SK_DECLARE_QUERY(potrf, uplo, Int n, Int lda);
SK_DECLARE_QUERY(trtrs, uplo, transpose, diag, Int n, Int k, Int lda, Int ldb);
SK_DECLARE_QUERY(geqrf, Int m, Int n, Int lda);
SK_DECLARE_QUERY(orgqr, Int m, Int n, Int k, Int lda);
SK_DECLARE_QUERY(ungqr, Int m, Int n, Int k, Int lda);
SK_DECLARE_QUERY(syevd, job, uplo, Int n, Int lda);
SK_DECLARE_QUERY(heevd, job, uplo, Int n, Int lda);
SK_DECLARE_QUERY(gesvd, jobsvd left, jobsvd right, Int m, Int n, Int lda, Int ldu, Int ldvh);

// Overloads, since a template would have another symbol.
#define SK_DECLARE_ROUTINE(T, name, ...) \
  sycl::event name(sycl::queue&, __VA_ARGS__, T* work, Int length, const Events& after = {})

#define SK_DECLARE_ROUTINES(T, Real, ungqr, heevd)                                              \
  SK_DECLARE_ROUTINE(T, getrf, Int m, Int n, T* a, Int lda, Int* pivots);                       \
  SK_DECLARE_ROUTINE(T, getrs, transpose, Int n, Int k, const T* a, Int lda, const Int* pivots, \
                     T* b, Int ldb);                                                            \
  SK_DECLARE_ROUTINE(T, potrf, uplo, Int n, T* a, Int lda);                                     \
  SK_DECLARE_ROUTINE(T, trtrs, uplo, transpose, diag, Int n, Int k, const T* a, Int lda, T* b,  \
                     Int ldb);                                                                  \
  SK_DECLARE_ROUTINE(T, geqrf, Int m, Int n, T* a, Int lda, T* tau);                            \
  SK_DECLARE_ROUTINE(T, ungqr, Int m, Int n, Int k, T* a, Int lda, const T* tau);               \
  SK_DECLARE_ROUTINE(T, heevd, job, uplo, Int n, T* a, Int lda, Real* w);                       \
  SK_DECLARE_ROUTINE(T, gesvd, jobsvd left, jobsvd right, Int m, Int n, T* a, Int lda, Real* s, \
                     T* u, Int ldu, T* vh, Int ldvh)

SK_DECLARE_ROUTINES(float, float, orgqr, syevd);
SK_DECLARE_ROUTINES(double, double, orgqr, syevd);
SK_DECLARE_ROUTINES(std::complex<float>, float, ungqr, heevd);
SK_DECLARE_ROUTINES(std::complex<double>, double, ungqr, heevd);

#undef SK_DECLARE_ROUTINES
#undef SK_DECLARE_ROUTINE
#undef SK_DECLARE_QUERY

}  // namespace lapack
}  // namespace oneapi::mkl
