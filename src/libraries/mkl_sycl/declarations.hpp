// What we call of libmkl_sycl_blas.so.5, so that building needs none of oneMKL's packages. The
// names are those of oneapi/mkl/blas.hpp, so the loader refuses a signature that differs.
#pragma once

#include <complex>
#include <cstdint>
#include <exception>
#include <sycl/sycl.hpp>
#include <vector>

namespace oneapi::mkl {

/// Only ever caught, by reference.
class exception : public std::exception {};

enum class transpose : char { nontrans = 0, trans = 1 };

template <class T>
struct value_or_pointer {
  T value;
  const T* pointer = nullptr;
};

namespace blas {

enum class compute_mode : std::uint64_t { standard = 1ull << 61 };

namespace column_major {

using Int = std::int64_t;

// Overloads, since a template would have another symbol.
#define SK_DECLARE_PRODUCTS(In, Out, Scale)                                                        \
  sycl::event gemm(sycl::queue&, transpose, transpose, Int m, Int n, Int k,                        \
                   value_or_pointer<Scale> alpha, const In* a, Int lda, const In* b, Int ldb,      \
                   value_or_pointer<Scale> beta, Out* c, Int ldc, compute_mode,                    \
                   const std::vector<sycl::event>& after = {});                                    \
  sycl::event gemm_batch(sycl::queue&, transpose, transpose, Int m, Int n, Int k,                  \
                         value_or_pointer<Scale> alpha, const In* a, Int lda, Int stride_a,        \
                         const In* b, Int ldb, Int stride_b, value_or_pointer<Scale> beta, Out* c, \
                         Int ldc, Int stride_c, Int batch, compute_mode,                           \
                         const std::vector<sycl::event>& after = {})

SK_DECLARE_PRODUCTS(std::int8_t, std::int32_t, float);
SK_DECLARE_PRODUCTS(sycl::half, float, float);
SK_DECLARE_PRODUCTS(float, float, float);
SK_DECLARE_PRODUCTS(double, double, double);
SK_DECLARE_PRODUCTS(std::complex<float>, std::complex<float>, std::complex<float>);
SK_DECLARE_PRODUCTS(std::complex<double>, std::complex<double>, std::complex<double>);

#undef SK_DECLARE_PRODUCTS

}  // namespace column_major
}  // namespace blas
}  // namespace oneapi::mkl
