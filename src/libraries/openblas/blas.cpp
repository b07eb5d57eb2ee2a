// OpenBLAS, on the CPU device's memory, which is the host's. The declarations follow cblas.h.
#include "core/blocking.hpp"
#include "core/device.hpp"
#include "libraries/column_major.hpp"
#include "libraries/openblas/build.hpp"

namespace sk::blas {
namespace {

using Int = std::int64_t;
enum class Order : int { column_major = 102 };
enum class Operation : int { none = 111, transpose = 112 };
enum class Triangle : int { upper = 121 };

// Longer products go in bands of about this many multiply-adds, so that Ctrl-C can end them.
constexpr double kBandWork = 0x1p36;
// Every band packs one operand again, which this many columns make up for.
constexpr Int kNarrowestBand = 1024;

Operation operation(bool transpose) { return transpose ? Operation::transpose : Operation::none; }

template <class T>
void mirror_upper_triangle(T* c, Int n, Int ldc) {
  constexpr Int kTile = 16;
  for (Int first = 0; first < n; first += kTile) {
    for (Int i = first + 1; i < n; ++i) {
      for (Int j = first; j < std::min(i, first + kTile); ++j) c[i + j * ldc] = c[j + i * ldc];
    }
  }
}

/// `Size` is the library's integer.
template <class T, class Size>
class Routines {
 public:
  void bind(const VendorLibrary& library, openblas::Build build, char type) {
    library.bind(gemm_, build.symbol("cblas_", type, "gemm").c_str());
    library.bind(gemv_, build.symbol("cblas_", type, "gemv").c_str());
    library.bind(syrk_, build.symbol("cblas_", type, "syrk").c_str());
  }

  void multiply(const ColumnMajor& p) const {
    const Int band = std::max(kNarrowestBand, static_cast<Int>(kBandWork / p.m / p.k));
    double unchecked = 0;
    for (Int i = 0; i < p.batch; ++i) {
      for (Int j = 0; j < p.n; j += band) {
        const Int columns = std::min(band, p.n - j);
        multiply(p, columns, at(p.a, i, 0), at(p.b, i, j), at(p.c, i, j));
        if ((unchecked += 1.0 * p.m * columns * p.k) < kBandWork / 64) continue;
        check_interrupt();
        unchecked = 0;
      }
    }
  }

 private:
  // Complex coefficients are passed by address.
  static constexpr bool kReal = std::is_floating_point_v<T>;
  using Scale = std::conditional_t<kReal, T, const T*>;

  static T* at(const Matrix& x, Int member, Int column) {
    return static_cast<T*>(x.data) + member * x.batch_stride + column * x.column_stride;
  }

  void multiply(const ColumnMajor& p, Int n, const T* a, const T* b, T* c) const {
    if constexpr (kReal) {
      multiply(p, n, p.alpha.inexact.real(), a, b, p.beta.inexact.real(), c);
    } else {
      const T alpha(p.alpha.inexact), beta(p.beta.inexact);
      multiply(p, n, &alpha, a, b, &beta, c);
    }
  }

  void multiply(const ColumnMajor& p, Int n, Scale alpha, const T* a, const T* b, Scale beta,
                T* c) const {
    const Operation op_a = operation(p.transpose_a), op_b = operation(p.transpose_b);
    if (n == 1) {
      const auto [rows, columns] = p.transpose_a ? std::pair(p.k, p.m) : std::pair(p.m, p.k);
      gemv_(Order::column_major, op_a, rows, columns, alpha, a, p.lda, b, p.transpose_b ? p.ldb : 1,
            beta, c, 1);
    } else if (a == b && p.lda == p.ldb && op_a != op_b && p.m == n && p.beta == kZero) {
      // A matrix times its own transpose is symmetric, and so half the work.
      syrk_(Order::column_major, Triangle::upper, op_a, n, p.k, alpha, a, p.lda, beta, c, p.ldc);
      mirror_upper_triangle(c, n, p.ldc);
    } else {
      gemm_(Order::column_major, op_a, op_b, p.m, n, p.k, alpha, a, p.lda, b, p.ldb, beta, c,
            p.ldc);
    }
  }

  void (*gemm_)(Order, Operation, Operation, Size m, Size n, Size k, Scale alpha, const T* a,
                Size lda, const T* b, Size ldb, Scale beta, T* c, Size ldc);
  void (*gemv_)(Order, Operation, Size rows, Size columns, Scale alpha, const T* a, Size lda,
                const T* x, Size x_stride, Scale beta, T* y, Size y_stride);
  void (*syrk_)(Order, Triangle, Operation, Size n, Size k, Scale alpha, const T* a, Size lda,
                Scale beta, T* c, Size ldc);
};

template <class T, class Size>
Routines<T, Size> routines;

template <class Size>
void bind(const VendorLibrary& library, openblas::Build build) {
  routines<float, Size>.bind(library, build, 's');
  routines<double, Size>.bind(library, build, 'd');
  routines<std::complex<float>, Size>.bind(library, build, 'c');
  routines<std::complex<double>, Size>.bind(library, build, 'z');
}

template <class Size>
void multiply(const ColumnMajor& p) {
  switch (p.operand_type) {
    case DType::float32:
      return routines<float, Size>.multiply(p);
    case DType::float64:
      return routines<double, Size>.multiply(p);
    case DType::complex64:
      return routines<std::complex<float>, Size>.multiply(p);
    default:
      return routines<std::complex<double>, Size>.multiply(p);
  }
}

bool has_wide_sizes;

void open(const char* path) {
  const VendorLibrary library(path);
  const openblas::Build build = openblas::build_of(library, path);
  has_wide_sizes = build.has_wide_integers;
  has_wide_sizes ? bind<Int>(library, build) : bind<int>(library, build);
}

bool supports(Device&, DType operand_type, DType) {
  return is_inexact(operand_type) && operand_type != DType::float16;
}

// In the calling thread, not a host task: OpenBLAS stops its workers at a fork and at exit, and
// hangs if a product is under way then.
bool gemm(Device& device, const Gemm& product) {
  const std::optional<ColumnMajor> p = ColumnMajor::of(product);
  if (!p || !(has_wide_sizes || p->fits_int32())) return false;
  device.stream().run_on_host(p->uses,
                              [&] { has_wide_sizes ? multiply<Int>(*p) : multiply<int>(*p); });
  return true;
}

constexpr Backend kTable{{.open = open}, /*is_generic=*/false, supports, gemm};

}  // namespace
}  // namespace sk::blas

const sk::Table* sk_table() { return &sk::blas::kTable; }
