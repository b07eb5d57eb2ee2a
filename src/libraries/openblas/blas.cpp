// OpenBLAS, on the CPU device's memory, which is the host's. The declarations follow cblas.h.
// Its builds differ in their symbols' names and in the width of their integers.
#include <cstring>

#include "core/blocking.hpp"
#include "core/device.hpp"
#include "libraries/column_major.hpp"
#include "libraries/vendor_library.hpp"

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

/// What a build puts around the name of each symbol.
struct Naming {
  const char *prefix, *suffix;

  std::string of(const auto&... name) const { return concat(prefix, name..., suffix); }
};

// NumPy's wheels and scipy-openblas64; conda-forge's libopenblas-ilp64; most others.
constexpr Naming kNamings[] = {{"scipy_", "64_"}, {"", "64_"}, {"", ""}};

/// `Size` is the library's integer.
template <class T, class Size>
class Routines {
 public:
  void bind(const VendorLibrary& library, Naming naming, char type) {
    library.bind(gemm_, naming.of("cblas_", type, "gemm").c_str());
    library.bind(gemv_, naming.of("cblas_", type, "gemv").c_str());
    library.bind(syrk_, naming.of("cblas_", type, "syrk").c_str());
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
void bind(const VendorLibrary& library, Naming naming) {
  routines<float, Size>.bind(library, naming, 's');
  routines<double, Size>.bind(library, naming, 'd');
  routines<std::complex<float>, Size>.bind(library, naming, 'c');
  routines<std::complex<double>, Size>.bind(library, naming, 'z');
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
  for (const Naming naming : kNamings) {
    const std::string symbol = naming.of("openblas_get_config");
    if (!library.has(symbol.c_str())) continue;
    // The names do not tell the width: Debian's 64-bit build has the plain ones.
    const char* (*configuration)();
    library.bind(configuration, symbol.c_str());
    has_wide_sizes = std::strstr(configuration(), "USE64BITINT");
    return has_wide_sizes ? bind<Int>(library, naming) : bind<int>(library, naming);
  }
  throw DeviceError(path, " is not OpenBLAS: it has no openblas_get_config");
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
