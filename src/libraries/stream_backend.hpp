// The table of a library that queues its work on the device's native stream: cuBLAS or rocBLAS.
#pragma once

#include <cstring>

#include "libraries/column_major.hpp"
#include "libraries/sessions.hpp"

namespace sk::blas {

/// A coefficient as an element of the compute type.
class EncodedCoefficient {
 public:
  EncodedCoefficient(const Coefficient& value, DType type) {
    if (type == DType::int32) {
      store(static_cast<std::int32_t>(value.wrapped));
    } else if (needs_float64(type)) {
      store(value.inexact);
    } else {
      store(std::complex<float>(value.inexact));
    }
  }
  const void* address() const { return bytes_; }

 private:
  void store(const auto& value) { std::memcpy(bytes_, &value, sizeof value); }

  alignas(16) char bytes_[16];
};

/// `Library` gives `kBackend`, `Handle`, `open(path)`, `create(stream)` and
/// `gemm(handle, product, alpha, beta)`.
template <class Library>
class StreamBackend {
 public:
  static const Backend* table() {
    static constexpr Backend kTable{
        {.open = Library::open, .attach = Sessions::attach}, /*is_generic=*/false, supports, gemm};
    return &kTable;
  }

 private:
  using Sessions = libraries::Sessions<Library>;

  static bool supports(Device&, DType operand_type, DType result_type) {
    return operand_type == DType::int8 ? result_type == DType::int32
                                       : is_inexact(operand_type) && result_type == operand_type;
  }

  static bool suits_int8_kernels(const ColumnMajor& p) {
    const auto address = [](const Matrix& x) { return reinterpret_cast<std::intptr_t>(x.data); };
    const std::int64_t sizes = p.m | p.k | p.lda | p.ldb | p.ldc;
    const std::int64_t offsets = address(p.a) | address(p.b) | p.a.batch_stride | p.b.batch_stride;
    return p.transpose_a && !p.transpose_b && (sizes | offsets) % 4 == 0;
  }

  static bool gemm(Device& device, const Gemm& product) {
    const std::optional<ColumnMajor> p = ColumnMajor::of(product);
    if (!p || !p->fits_int32()) return false;
    if (p->operand_type == DType::int8 && !suits_int8_kernels(*p)) return false;
    Sessions::enqueue(device, p->uses, p->cost(), [p = *p](typename Library::Handle handle) {
      const EncodedCoefficient alpha(p.alpha, compute_type(p)), beta(p.beta, compute_type(p));
      Library::gemm(handle, p, alpha.address(), beta.address());
    });
    return true;
  }
};

}  // namespace sk::blas
