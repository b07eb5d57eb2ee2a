// LAPACK's Fortran interface. The declarations follow lapack.h, with references for the pointers
// to single values. The length of each string comes last.
#pragma once

#include <string>

#include "libraries/lapack.hpp"
#include "libraries/vendor_library.hpp"

namespace sk::lapack::fortran {

using Length = std::size_t;

/// Those whose arguments differ between real and complex types.
template <class T, class Int>
struct Drivers {
  void (*heevd)(const char& job, const char& triangle, const Int& n, T* a, const Int& lda, T* w,
                T* work, const Int& lwork, Int* iwork, const Int& liwork, Int& info, Length,
                Length);
  void (*gesdd)(const char& job, const Int& m, const Int& n, T* a, const Int& lda, T* s, T* u,
                const Int& ldu, T* vh, const Int& ldvh, T* work, const Int& lwork, Int* iwork,
                Int& info, Length);
  void (*geev)(const char& left_job, const char& right_job, const Int& n, T* a, const Int& lda,
               T* w_real, T* w_imaginary, T* left, const Int& ldleft, T* right, const Int& ldright,
               T* work, const Int& lwork, Int& info, Length, Length);
};

template <class Real, class Int>
struct Drivers<std::complex<Real>, Int> {
  using T = std::complex<Real>;
  void (*heevd)(const char& job, const char& triangle, const Int& n, T* a, const Int& lda, Real* w,
                T* work, const Int& lwork, Real* rwork, const Int& lrwork, Int* iwork,
                const Int& liwork, Int& info, Length, Length);
  void (*gesdd)(const char& job, const Int& m, const Int& n, T* a, const Int& lda, Real* s, T* u,
                const Int& ldu, T* vh, const Int& ldvh, T* work, const Int& lwork, Real* rwork,
                Int* iwork, Int& info, Length);
  void (*geev)(const char& left_job, const char& right_job, const Int& n, T* a, const Int& lda,
               T* w, T* left, const Int& ldleft, T* right, const Int& ldright, T* work,
               const Int& lwork, Real* rwork, Int& info, Length, Length);
};

/// `Int` is the library's integer.
template <class T, class Int>
struct Routines : Drivers<T, Int> {
  void (*getrf)(const Int& m, const Int& n, T* a, const Int& lda, Int* pivots, Int& info);
  void (*getrs)(const char& operation, const Int& n, const Int& k, const T* a, const Int& lda,
                const Int* pivots, T* b, const Int& ldb, Int& info, Length);
  void (*potrf)(const char& triangle, const Int& n, T* a, const Int& lda, Int& info, Length);
  void (*trtrs)(const char& triangle, const char& operation, const char& diagonal, const Int& n,
                const Int& k, const T* a, const Int& lda, T* b, const Int& ldb, Int& info, Length,
                Length, Length);
  void (*geqrf)(const Int& m, const Int& n, T* a, const Int& lda, T* tau, T* work, const Int& lwork,
                Int& info);
  void (*ungqr)(const Int& m, const Int& n, const Int& k, T* a, const Int& lda, const T* tau,
                T* work, const Int& lwork, Int& info);

  /// `symbol` gives this library's symbol for a name such as "dgetrf_".
  void bind_all(const VendorLibrary& library, auto symbol) {
    const auto bind = [&](auto& routine, std::string name) {
      library.bind(routine, symbol(kLetter<T> + name + '_').c_str());
    };
    bind(getrf, "getrf");
    bind(getrs, "getrs");
    bind(potrf, "potrf");
    bind(trtrs, "trtrs");
    bind(geqrf, "geqrf");
    bind(ungqr, kIsReal<T> ? "orgqr" : "ungqr");
    bind(this->heevd, kIsReal<T> ? "syevd" : "heevd");
    bind(this->gesdd, "gesdd");
    bind(this->geev, "geev");
  }
};

}  // namespace sk::lapack::fortran
